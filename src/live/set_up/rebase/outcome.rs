//! Works out how a stretch that an edit affects ends on the new text, and how much of that is set-up.

use std::rc::Rc;

use foldhash::HashSet;

use super::Rebased;
use super::resets::has_moved_out;
use super::start::{EventKind, NewStart, PastEvent};
use crate::basic::{Cue, Location, VariableName, Vm};
use crate::live::Refusal;
use crate::live::patcher::Patcher;
use crate::live::revision::Revisions;
use crate::live::set_up::events::EventLines;
use crate::live::set_up::observation::Observation;
use crate::live::set_up::places::patch_paused;
use crate::live::set_up::regions::location;
use crate::live::set_up::rerun::{Course, Rerun, rerun};
use crate::live::set_up::run::Inputs;
use crate::live::set_up::scenes::{Passage, Scenes};
use crate::live::set_up::shortcut::{NewNumber, new_numbers};
use crate::live::set_up::stretch::{End, SharedMachine, Stretch};
use crate::live::set_up::tallies::{self, OldRun};
use crate::live::text::landmarks::loads;
use crate::machine::Machine;
use crate::merge::Part;

impl Rebased {
    /// How an affected stretch ends on the new text. `plan` has its new start.
    pub(super) async fn run_again(
        &mut self,
        start: &NewStart<'_>,
        end: &End,
        base: &Observation,
        plan: Observation,
        patcher: &mut Patcher,
        inputs: &Inputs,
    ) -> Result<Option<Rerun>, Refusal> {
        let revisions = patcher.revisions(&base.end.machine)?;
        let is_whole = std::ptr::eq(start.base, base);
        if is_whole
            && !patcher.changes_data([&base.start.machine, &base.end.machine])
            && let Some(numbers) =
                new_numbers(base, &start.changed, &revisions, start.has_other_code)
            && let Some(theirs) = self.carry_across(base, &plan, &numbers, patcher)?
        {
            return Ok(Some(theirs));
        }
        let old_end = revisions.with_new_names(&base.end.machine.vm);
        // The way back into a loop that the run has come from is play, and may never reach the end.
        let wrong_loop = start.loop_left(patcher)?.filter(|it| !it.encloses(end.region()));
        let course = Course { end, wrong_loop: wrong_loop.as_ref() };
        let theirs =
            match rerun(&plan, course, base, &old_end, inputs).await {
                // On the new text a past death may end the game, as with fewer lives. The game has
                // survived that death, so the edit is not refused for it.
                Err(
                    Refusal::SetUpWaits(_) | Refusal::SetUpStops(_) | Refusal::SetUpEndsProgram,
                ) if start.role.is_way_back => None,
                theirs => theirs?,
            };
        if let Some(mut theirs) = theirs
            && (start.stretch.route.is_start_up
                || self.reserve_play(start, end, base, &old_end, &mut theirs, patcher)?)
        {
            return Ok(Some(theirs));
        }
        self.missed.get_or_insert_with(|| location(&base.start.machine.vm));
        self.carry_across(base, &plan, &[], patcher)
    }

    /// Keeps the edit from the play inside a later stretch. Returns false if the new run is of no use.
    fn reserve_play(
        &mut self,
        start: &NewStart,
        end: &End,
        base: &Observation,
        old_end: &Vm,
        theirs: &mut Rerun,
        patcher: &mut Patcher,
    ) -> Result<bool, Refusal> {
        let new_run = &theirs.observation;
        let revisions = patcher.revisions(&base.end.machine)?;
        if tallies::reads_withheld(new_run, &revisions) || has_moved_out(base, new_run, &revisions)
        {
            return Ok(false);
        }
        if start.role.is_way_back
            && let Some(lines) = start.lines_after_loop(&new_run.end.machine.vm, patcher)?
            && lines.leads_elsewhere(old_end, &base.coverage, new_run)
        {
            return Ok(false);
        }
        let Stretch { route, is_repeat, .. } = start.stretch;
        let is_loading = end.is_branch() && !route.is_call() && base.has_run(loads);
        let is_rearmed = route.cue == Some(Cue::Latch) && *is_repeat;
        let mut deferred = Vec::new();
        if (is_loading || is_rearmed) && start.role.passage != Passage::Onward {
            let lines = EventLines::of_branch(&new_run.end.machine.vm, end.region());
            let added = lines.and_then(|it| it.new_assignments(old_end, &base.coverage, new_run));
            deferred = self.defer(added.map(|it| it.of_play()));
        }
        if (start.role.is_way_back || route.is_call()) && start.role.passage != Passage::Onward {
            for reset in self.edited_resets(start, old_end, new_run, &revisions) {
                self.not_run = self.not_run.take().or(reset.place);
                deferred.push(reset.variable);
            }
        }
        let old_run = OldRun {
            changed_before: &start.changed,
            start: &start.base.start.machine,
            end: &base.end.machine,
            renamed_end: old_end,
            coverage: &base.coverage,
            is_loading,
            is_repeat: *is_repeat,
            is_way_back: start.role.is_way_back,
            wound_back: &start.wound_back,
            overridden: patcher.overridden(),
        };
        Ok(tallies::reserve(old_run, &deferred, theirs)?)
    }

    /// The variables of assignments that count when they next run. The user is told of the first.
    fn defer(&mut self, assignments: Option<Vec<(VariableName, Location)>>) -> Vec<VariableName> {
        let (names, places): (_, Vec<_>) = assignments.into_iter().flatten().unzip();
        self.not_run = self.not_run.take().or(places.into_iter().next());
        names
    }

    /// Brings `held_back` up to date after a new run. What a past event puts aside, as in `OLD=SPEED`,
    /// is not held back.
    pub(super) fn hold_back_variables(
        &mut self,
        start: &NewStart,
        event: Option<&PastEvent>,
        theirs: &Observation,
        revisions: &Revisions,
    ) {
        if !self.held_back.is_empty() {
            let assigned = theirs.end.machine.vm.differences_from(&start.machine.vm);
            self.held_back.retain(|it| !assigned.contains(it));
        }
        if let Some(event) = event {
            let old_end = revisions.with_new_names(&start.base.end.machine.vm);
            let added = event.lines.new_assignments(&old_end, &start.base.coverage, theirs);
            let is_play = event.kind == EventKind::Play;
            let later = added.map(|it| if is_play { it.effects() } else { it.flags() });
            let names = self.defer(later);
            self.held_back.extend(names);
        }
    }

    /// The end of a new run, as far as it is to reach the game. Lines that have only been added to a
    /// past event, such as `SPHIDE 0`, do not reach the hardware.
    pub(super) fn end_to_merge(
        &mut self,
        start: &NewStart,
        event: Option<&PastEvent>,
        theirs: &Observation,
        patcher: &mut Patcher,
    ) -> Result<Rc<SharedMachine>, Refusal> {
        if let Some(event) = event
            && event.kind != EventKind::ToOtherLevel
            && !start.base.has_run(loads)
            && let Some(first) = event.lines.added_command(&start.base.coverage, theirs)
            && let Some(carried) = self.carry_across(start.base, theirs, &[], patcher)?
        {
            self.not_run.get_or_insert(first);
            let vm = theirs.end.machine.vm.clone();
            let hardware = carried.observation.end.machine.hardware.clone();
            return Ok(SharedMachine::new(Machine { vm, hardware }));
        }
        Ok(theirs.end.clone())
    }

    /// Keeps the game in its scene, as it is kept in its loop, where edited code leads to another.
    /// That is refused if the scenes may have been given other numbers too.
    pub(super) fn keep_scene(
        &mut self,
        start: &NewStart,
        scenes: &Scenes,
        theirs: &mut Rerun,
    ) -> Result<(), Refusal> {
        let [old_end, new_end] = [start.base, &theirs.observation].map(|it| &it.end.machine.vm);
        for variable in scenes.differing(old_end, new_end) {
            if start.changed.iter().any(|part| matches!(part, Part::Variable(_))) {
                return Err(Refusal::AnotherScene(variable.name));
            }
            self.not_run.get_or_insert_with(|| location(&start.machine.vm));
            theirs.reserved.insert(variable);
        }
        Ok(())
    }

    /// The old end of a stretch, on the new text, with what the edit has changed before the stretch
    /// and with these numbers.
    fn carry_across(
        &self,
        base: &Observation,
        plan: &Observation,
        numbers: &[NewNumber],
        patcher: &mut Patcher,
    ) -> Result<Option<Rerun>, Refusal> {
        let old_end = &base.end.machine;
        let revisions = patcher.revisions(old_end)?;
        let Some(mut machine) = patch_paused(old_end, &revisions, patcher) else { return Ok(None) };
        let mut differences = self.merge_into(old_end, &mut machine, patcher)?.changed;
        let mut observation = plan.clone();
        for number in numbers {
            if machine.vm.assign_global(number.slot, number.global, number.value).is_err() {
                return Ok(None);
            }
            observation.coverage.insert(number.fingerprint);
            differences.push(Part::Variable(number.name.clone()));
        }
        observation.end = SharedMachine::new(machine);
        Ok(Some(Rerun {
            observation,
            reserved: HashSet::default(),
            differences: Some(differences),
        }))
    }
}
