//! Puts off carrying an edit through a stretch that would only hand it on.
//!
//! Only a later edit needs such a stretch's machines on the new text. For most steps of a drag none
//! ever comes, since the next step takes their place.

use std::rc::Rc;

use super::start::has_other_code;
use super::{Ends, Rebased};
use crate::footprint::Footprint;
use crate::live::Refusal;
use crate::live::patcher::Patcher;
use crate::live::set_up::observation::Observation;
use crate::live::set_up::places::{find_route, find_start, patch_paused};
use crate::live::set_up::shortcut::is_unread;
use crate::live::set_up::stretch::{End, Route, SharedMachine, Stretch};

/// A stretch on the old text, with all that it takes to move it to the new.
pub struct Postponed {
    route: Route,
    old: Observation,
    /// What the edit has changed before it.
    ends: Option<Ends>,
    patcher: Patcher,
}

impl Rebased {
    /// Whether a stretch runs no edited code, and has no use for what the edit has changed so far.
    pub(super) fn is_only_handed_on(
        &self,
        base: &Observation,
        patcher: &mut Patcher,
    ) -> Result<bool, Refusal> {
        let is_unused =
            |ends: &Ends| ends.differences.as_ref().is_some_and(|it| is_unread(base, it));
        Ok(self.kept.is_empty()
            && !has_other_code(base, patcher)?
            && self.ends.as_ref().is_none_or(is_unused))
    }

    pub(super) fn postpone(
        &mut self,
        stretch: &Stretch,
        base: &Observation,
        end: End,
        patcher: &mut Patcher,
    ) -> Result<(), Refusal> {
        let route = find_route(&stretch.route, end, &patcher.revisions(&base.start.machine)?);
        let postponed = Postponed {
            route: stretch.route.clone(),
            old: base.clone(),
            ends: self.ends.clone(),
            patcher: patcher.clone(),
        };
        self.stretches.push(Rc::new(stretch.postponed(route, postponed)));
        Ok(())
    }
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
            patcher.hand_on(old_start, &mut start, ends.change()).ok()?;
            patcher.hand_on(old_end, &mut end, ends.change()).ok()?;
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
