//! Puts off carrying an edit through a stretch that would only hand it on.
//!
//! Only a later edit needs such a stretch's machines on the new text. For most steps of a drag none
//! ever comes, since the next step takes their place.

use super::Ends;
use crate::footprint::Footprint;
use crate::live::patcher::Patcher;
use crate::live::set_up::observation::Observation;
use crate::live::set_up::places::{find_start, patch_paused};
use crate::live::set_up::stretch::{Route, SharedMachine};

/// A stretch on the old text, with all that it takes to move it to the new.
pub struct Postponed {
    pub(super) route: Route,
    pub(super) old: Observation,
    /// What the edit has changed before it.
    pub(super) ends: Option<Ends>,
    pub(super) patcher: Patcher,
}

impl Postponed {
    /// Gives `None` if the new text has no place for it.
    pub fn observe(&self) -> Option<Observation> {
        let mut patcher = self.patcher.clone();
        let [old_start, old_end] = [&self.old.start.machine, &self.old.end.machine];
        let revisions = patcher.revisions(old_start).ok()?;
        let mut start = find_start(&self.route, old_start, &revisions, &mut patcher)?;
        let revisions = patcher.revisions(old_end).ok()?;
        let mut end = patch_paused(old_end, &revisions, &mut patcher)?;
        if let Some(ends) = &self.ends {
            patcher.merge(old_start, &mut start, ends.change()).ok()?;
            patcher.merge(old_end, &mut end, ends.change()).ok()?;
        }
        Some(Observation { end: SharedMachine::new(end), ..self.old.moved(start, &revisions) })
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        self.old.measure(footprint);
        if let Some(ends) = &self.ends {
            ends.base.measure(footprint);
            ends.theirs.measure(footprint);
        }
    }
}
