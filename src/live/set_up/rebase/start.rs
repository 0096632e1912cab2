//! Finds how a stretch starts on the new text, and what part it has had in the game.

use super::Rebased;
use crate::basic::{Cue, Region, Vm};
use crate::live::Refusal;
use crate::live::patcher::Patcher;
use crate::live::set_up::events::EventLines;
use crate::live::set_up::observation::Observation;
use crate::live::set_up::places::find_start;
use crate::live::set_up::scenes::Passage;
use crate::live::set_up::stretch::{End, Stretch};
use crate::live::set_up::tallies;
use crate::live::text::landmarks::loads;
use crate::machine::Machine;
use crate::merge::{Part, Report};

/// The start of a stretch, on the new text.
pub struct NewStart<'a> {
    pub machine: Machine,
    /// What the edit has changed in its state.
    pub changed: Vec<Part>,
    /// Whether the edit may have changed the code that it is about to run.
    pub has_other_code: bool,
    pub role: Role,
    pub stretch: &'a Stretch,
    pub base: &'a Observation,
}

/// The part that a stretch has had in the game's way from scene to scene.
#[derive(Clone, Copy)]
pub struct Role {
    pub passage: Passage,
    /// See [`Scenes::is_way_back`].
    pub is_way_back: bool,
}

impl NewStart<'_> {
    /// The new version of the loop that the game was in before the stretch.
    pub fn loop_left(&self, patcher: &mut Patcher) -> Result<Option<Region>, Refusal> {
        let revisions = patcher.revisions(&self.base.start.machine)?;
        Ok(self.stretch.route.from.as_ref().and_then(|from| revisions.find_loop(from)))
    }

    /// Whether the stretch leaves a loop and comes straight back to it.
    pub fn is_circular(&self) -> bool {
        let route = &self.stretch.route;
        route.from.as_ref() == Some(route.end.region())
    }

    /// The lines that leaving its loop has led to. `new_vm` has the new text.
    pub fn lines_after_loop(
        &self,
        new_vm: &Vm,
        patcher: &mut Patcher,
    ) -> Result<Option<EventLines>, Refusal> {
        Ok(self.loop_left(patcher)?.and_then(|left| EventLines::after_loop(new_vm, &left)))
    }

    /// The stretch's own lines, if it is a *past event*: the start of a death or a pause that is now
    /// over. The scenes since may have undone its work. `new_vm` has the new text.
    pub fn past_event(
        &self,
        end: &End,
        new_vm: &Vm,
        patcher: &mut Patcher,
    ) -> Result<Option<EventLines>, Refusal> {
        if self.role.passage != Passage::RoundTrip {
            return Ok(None);
        }
        if only_changes_scene(self.stretch, self.base) {
            return Ok(EventLines::of_branch(new_vm, end.region()));
        }
        // If it comes straight back and costs no life, it may be the set-up of the present level.
        let is_event = |lines: &EventLines| {
            !self.is_circular() || lines.has_counted_down(&self.base.coverage, new_vm)
        };
        Ok(self.lines_after_loop(new_vm, patcher)?.filter(is_event))
    }
}

pub fn only_changes_scene(stretch: &Stretch, base: &Observation) -> bool {
    stretch.route.cue == Some(Cue::SceneChange) && !base.has_run(loads)
}

impl Rebased {
    /// Gives `None` if the stretch cannot be run again, as when the new text has no such place.
    pub(super) fn new_start<'a>(
        &mut self,
        stretch: &'a Stretch,
        base: &'a Observation,
        role: Role,
        patcher: &mut Patcher,
    ) -> Result<Option<NewStart<'a>>, Refusal> {
        let old = &base.start.machine;
        let revisions = patcher.revisions(old)?;
        let Some(mut machine) = find_start(&stretch.route, old, &revisions, patcher) else {
            return Ok(None);
        };
        let has_other_code = has_other_code(base, patcher)?;
        let Report { mut changed, kept, .. } = match self.merge_into(old, &mut machine, patcher) {
            // Such a call is made in the middle of a pass, where locals hold numbers for a moment.
            Err(Refusal::Clash(_)) if stretch.route.is_call() => return Ok(None),
            merged => merged?,
        };
        self.kept.extend(kept);
        if !self.kept.is_empty() {
            let remade = base.remade_parts();
            self.kept.retain(|part| remade.as_ref().is_some_and(|it| !it.contains(part)));
        }
        let is_in_play = role.is_way_back
            || role.passage == Passage::RoundTrip
            || stretch.route.cue == Some(Cue::Loading);
        if is_in_play {
            let counts = tallies::keep(base, patcher.overridden(), &mut changed, &mut machine.vm);
            self.kept.extend(counts);
        }
        Ok(Some(NewStart { machine, changed, has_other_code, role, stretch, base }))
    }
}

/// Whether the edit may have changed the code that a stretch runs, or a file that it reads.
pub fn has_other_code(stretch: &Observation, patcher: &mut Patcher) -> Result<bool, Refusal> {
    let ends = [&stretch.start.machine, &stretch.end.machine];
    Ok(patcher.changes_code(ends, &stretch.coverage)? || patcher.changes_data(ends))
}
