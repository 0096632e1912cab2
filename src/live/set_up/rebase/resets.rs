//! Keeps an edit to the resets of a respawn or a new level from rewriting what play had led to.
//!
//! A new `POWER=0` would take away the power that the player has won. A deleted `HP=2` would bring back
//! the 0 that he died of.

use foldhash::HashSet;

use super::Rebased;
use super::start::NewStart;
use crate::basic::tree::{Action, Program};
use crate::basic::{Coverage, Location, StatementId, VariableName, Vm};
use crate::live::revision::Revisions;
use crate::live::set_up::observation::Observation;
use crate::live::text::flow::{Place, action_in, count_of, fingerprint, location_of};
use crate::live::text::roles::for_counters;
use crate::live::text::variables::{Variable, assigned, mentioned, read_by, statements};

/// A global that play had changed before a stretch, and that only one of its two runs resets.
pub struct EditedReset {
    pub variable: VariableName,
    /// The line of the new run, if the reset has been added.
    pub place: Option<Location>,
}

impl Rebased {
    /// `old_end` is the end of the old run, with any new names.
    pub(super) fn edited_resets(
        &self,
        start: &NewStart,
        old_end: &Vm,
        new_run: &Observation,
        revisions: &Revisions,
    ) -> Vec<EditedReset> {
        let slot = old_end.running_slot();
        let (Some(last), Some(revision)) =
            (self.stretches.iter().rev().find_map(|it| it.observed()), &revisions.0[slot])
        else {
            return Vec::new();
        };
        let (old, new) = (&revision.matching.old, &revision.matching.new);
        let new_start = &start.machine.vm;
        let by_old_run =
            old_end.differences_from(&revisions.with_new_names(&start.base.start.machine.vm));
        let by_new_run = new_run.end.machine.vm.differences_from(new_start);
        let by_play = new_start.differences_from(&last.end.machine.vm);

        let mut resets = Vec::new();
        for name in by_old_run.symmetric_difference(&by_new_run).filter(|it| by_play.contains(it)) {
            let Some(variable) = global(new, slot, name) else { continue };
            // One run may only happen to give it the value that it had.
            let is_assigned_by_both = is_assigned(new, &new_run.coverage, variable)
                && global(old, slot, name)
                    .is_some_and(|it| is_assigned(old, &start.base.coverage, it));
            if is_assigned_by_both || is_scratch(new, &revision.changes.written, variable) {
                continue;
            }
            let is_added = by_new_run.contains(name);
            let line = if is_added {
                last_mention(new, revision.changes.new_places(), &new_run.coverage, name)
            } else {
                last_mention(old, revision.changes.old_places(), &start.base.coverage, name)
            };
            // Without an edited line it is no reset, but the work of other DATA.
            let Some(line) = line else { continue };
            let place = is_added.then(|| location_of(new, slot, line));
            resets.push(EditedReset { variable: name.clone(), place });
        }
        resets.sort_by_key(|it| it.place.as_ref().map(|place| place.offset));
        resets
    }
}

/// Whether the edit has moved a statement of the old run out of the stretch, as from a routine to its
/// caller. The game would have run it all the same, so the new run shows nothing.
pub fn has_moved_out(old_run: &Observation, new_run: &Observation, revisions: &Revisions) -> bool {
    revisions.each().any(|(slot, revision)| {
        let (old, new) = (&revision.matching.old, &revision.matching.new);
        revision.changes.old_places().any(|place @ (routine, statement)| {
            let text = fingerprint(old, place);
            let is_in_place = || {
                let found = revisions.find_statement(StatementId { slot, routine, statement });
                found.is_some_and(|it| fingerprint(new, (it.routine, it.statement)) == text)
            };
            matches!(
                action_in(old, place),
                Action::Assign(..) | Action::Call(..) | Action::Gosub(_)
            ) && old_run.coverage.may_contain(text)
                && !new_run.coverage.may_contain(text)
                && !is_in_place()
                && count_of(new, text) >= count_of(old, text)
        })
    })
}

fn global(program: &Program, slot: usize, name: &VariableName) -> Option<Variable> {
    let index = program.globals.by_name.get(&name.name)?;
    (name.slot == slot && name.routine.is_none()).then_some(Variable::Global(*index))
}

/// The last of some statements that has run and that mentions a global.
fn last_mention(
    program: &Program,
    places: impl Iterator<Item = Place>,
    coverage: &Coverage,
    name: &VariableName,
) -> Option<Place> {
    let variable = global(program, name.slot, name)?;
    let run = places.filter(|&place| coverage.may_contain(fingerprint(program, place)));
    let mentions = |&place: &Place| {
        mentioned(place.0, action_in(program, place).expressions()).any(|it| it == variable)
    };
    run.filter(mentions).max()
}

fn is_assigned(program: &Program, coverage: &Coverage, variable: Variable) -> bool {
    let mut run =
        statements(program).filter(|&(it, _)| coverage.may_contain(fingerprint(program, it)));
    run.any(|((routine, _), action)| assigned(routine, action).any(|it| it == variable))
}

/// Whether the new lines only use a variable for their own work.
fn is_scratch(program: &Program, written: &HashSet<Place>, variable: Variable) -> bool {
    let is_read =
        |&place: &Place| read_by(place.0, action_in(program, place)).any(|it| it == variable);
    let is_array = variable.declaration(program).ty.element().is_some();
    !is_array && (written.iter().any(is_read) || for_counters(program).contains(&variable))
}
