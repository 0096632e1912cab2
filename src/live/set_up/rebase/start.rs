//! Finds how a stretch starts on the new text, and what part it has had in the game.

use super::Rebased;
use crate::basic::{Cue, Region, VariableName, Vm};
use crate::live::Refusal;
use crate::live::patcher::Patcher;
use crate::live::rules::Overridden;
use crate::live::set_up::events::EventLines;
use crate::live::set_up::observation::Observation;
use crate::live::set_up::places::{find_loop_left, find_start};
use crate::live::set_up::scenes::Passage;
use crate::live::set_up::stretch::{End, Stretch};
use crate::live::set_up::tallies::SteppedCount;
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
    /// The counts that have been [wound back](SteppedCount::wind_back) in `machine`.
    pub wound_back: Vec<VariableName>,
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

/// The start of a death, a pause or a level, after which the game has come back to the scene that it
/// left. The scenes since may have undone its work.
pub struct PastEvent {
    pub lines: EventLines,
    pub kind: EventKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    /// It is nothing but play.
    Play,
    /// It is also the set-up of another loop, such as a game-over screen.
    ToOtherLoop,
    /// It is also the set-up of the loop that it has left, for another level.
    ToOtherLevel,
}

impl NewStart<'_> {
    /// The new version of the loop that the game was in before the stretch.
    pub fn loop_left(&self, patcher: &mut Patcher) -> Result<Option<Region>, Refusal> {
        let revisions = patcher.revisions(&self.base.start.machine)?;
        Ok(find_loop_left(&self.stretch.route, &revisions))
    }

    /// The lines that leaving its loop has led to. `new_vm` has the new text.
    pub fn lines_after_loop(
        &self,
        new_vm: &Vm,
        patcher: &mut Patcher,
    ) -> Result<Option<EventLines>, Refusal> {
        Ok(self.loop_left(patcher)?.and_then(|left| EventLines::after_loop(new_vm, &left)))
    }

    /// The past event that the stretch is, if it is one. `new_vm` has the new text.
    pub fn past_event(
        &self,
        end: &End,
        new_vm: &Vm,
        patcher: &mut Patcher,
    ) -> Result<Option<PastEvent>, Refusal> {
        if self.role.passage != Passage::RoundTrip {
            return Ok(None);
        }
        if only_changes_scene(self.stretch, self.base) {
            let lines = EventLines::of_branch(new_vm, end.region());
            return Ok(lines.map(|lines| PastEvent { lines, kind: EventKind::Play }));
        }
        let Some(lines) = self.lines_after_loop(new_vm, patcher)? else { return Ok(None) };
        let route = &self.stretch.route;
        let kind = if route.from.as_ref() != Some(route.end.region()) {
            EventKind::ToOtherLoop
        } else if lines.look_like_level(&self.base.coverage, new_vm) {
            EventKind::ToOtherLevel
        } else {
            EventKind::Play
        };
        Ok(Some(PastEvent { lines, kind }))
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
        let Report { changed, kept, .. } = match self.merge_into(old, &mut machine, patcher) {
            // Such a call is made in the middle of a pass, where locals hold numbers for a moment.
            Err(Refusal::Clash(_)) if stretch.route.is_call() => return Ok(None),
            merged => merged?,
        };
        self.kept.extend(kept);
        if !self.kept.is_empty() {
            let remade = base.remade_parts();
            self.kept.retain(|part| remade.as_ref().is_some_and(|it| !it.contains(part)));
        }
        let wound_back = Vec::new();
        let mut start =
            NewStart { machine, changed, has_other_code, wound_back, role, stretch, base };
        let is_in_play = role.is_way_back
            || role.passage == Passage::RoundTrip
            || stretch.route.cue == Some(Cue::Loading);
        if is_in_play {
            self.stay_on_record(&mut start, &revisions)?;
            self.settle_counts(&mut start, patcher.overridden());
        }
        Ok(Some(start))
    }

    /// The steps of a stretch's counts are play. So the game has changed those, and keeps them unless
    /// the edit sets them outright.
    fn settle_counts(&mut self, start: &mut NewStart, overridden: &Overridden) {
        let vm = &mut start.machine.vm;
        for part in start.changed.clone() {
            let Some(count) = SteppedCount::of(&part, start.base, vm) else { continue };
            if !overridden.contains(&count.variable) {
                count.restore(vm);
                start.changed.retain(|it| *it != part);
                self.kept.push(part);
            } else if start.role.is_way_back {
                count.wind_back(vm);
                start.wound_back.push(count.variable);
            }
        }
    }
}

/// Whether the edit may have changed the code that a stretch runs, or a file that it reads.
pub fn has_other_code(stretch: &Observation, patcher: &mut Patcher) -> Result<bool, Refusal> {
    let ends = [&stretch.start.machine, &stretch.end.machine];
    Ok(patcher.changes_code(ends, &stretch.coverage)? || patcher.changes_data(ends))
}
