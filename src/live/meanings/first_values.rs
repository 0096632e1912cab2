//! Gives a new count its first value, where the branch of play that would have done so has run.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::new_counts::number_in;
use crate::basic::tree::{self, Action, Expr, Program, Term};
use crate::basic::{Location, Vm};
use crate::live::Refusal;
use crate::live::matching::Matching;
use crate::live::revision::{Revision, Revisions};
use crate::live::text::flow::{Place, action_in, location_of};
use crate::live::text::roles::{
    all_assigned, all_counted_down, all_stepped, global_names, runs_timer, stores_into,
};
use crate::live::text::structure::branch_around;
use crate::live::text::variables::{Variable, assigned, counts_down, number_of, statements, steps};
use crate::merge::{Effect, Part, Report};

/// Starts the new counts of branches that have run, as `HP=10` in `IF SCORE>9 THEN BOSS=1:HP=10` while
/// BOSS is 1. At 0 they would have run out already. Gives the first other new variable of such a branch.
pub fn start_counts(
    merged: &mut Vm,
    revisions: &Revisions,
    report: &mut Report,
) -> Result<Option<Location>, Refusal> {
    let mut not_run = None;
    for (slot, revision) in revisions.each() {
        let program = &revision.matching.new;
        let mut waiting = newly_stored(revision, |it| number_in(merged, program, slot, it) == 0.0);
        if waiting.is_empty() {
            continue;
        }
        let counted_down = all_counted_down(program);
        for (place, action) in statements(program) {
            let Some((variable, value)) = first_value(place.0, action) else { continue };
            if !waiting.contains(&variable) || !has_run(merged, revision, slot, place) {
                continue;
            }
            waiting.remove(&variable);
            let is_timer = statements(program).any(|(it, _)| runs_timer(program, it, variable));
            let (name, place) = (variable.name(program, slot), location_of(program, slot, place));
            if is_timer || !counted_down.contains(&variable) {
                not_run.get_or_insert(place);
            } else if let Some(number) = number_of(value) {
                merged.replace_number(&name, 0, number);
                report
                    .add(Part::Variable(name.name), Effect { has_changed: true, has_kept: false });
            } else {
                return Err(Refusal::CountNotStarted { name: name.name, place });
            }
        }
    }
    Ok(not_run)
}

/// The unset global numbers that the edit is the first to assign, or the first to count down.
fn newly_stored(revision: &Revision, is_unset: impl Fn(Variable) -> bool) -> HashSet<Variable> {
    let Matching { old, new, .. } = &revision.matching;
    let assigned_before = LazyCell::new(|| global_names(old, all_assigned(old)));
    let stepped_before = LazyCell::new(|| global_names(old, all_stepped(old)));
    let mut found = HashSet::default();
    for &place in &revision.changes.written {
        let action = action_in(new, place);
        found.extend(assigned(place.0, action).filter(|&variable| {
            let tree::Variable { name, ty, .. } = variable.declaration(new);
            let is_first = || {
                !assigned_before.contains(name)
                    || counts_down(action) && !stepped_before.contains(name)
            };
            matches!(variable, Variable::Global(_))
                && ty.is_number()
                && is_unset(variable)
                && is_first()
        }));
    }
    found
}

/// The variable and the value of an assignment that neither clears nor steps.
fn first_value(routine: usize, action: &Action) -> Option<(Variable, &Expr)> {
    let Action::Assign(target, value) = action else { return None };
    let variable = Variable::behind(routine, target)?;
    (number_of(value) != Some(0.0) && !steps(routine, action, variable))
        .then_some((variable, value))
}

/// Whether the game shows that it has run the branch that a statement is in.
fn has_run(vm: &Vm, revision: &Revision, slot: usize, place: Place) -> bool {
    let program = &revision.matching.new;
    let mut unedited = companions(program, place);
    unedited.retain(|it| !revision.changes.written.contains(it));
    unedited.into_iter().any(|it| has_left_its_mark(vm, program, slot, it))
}

/// The statements of a branch that run whenever this one of them does.
fn companions(program: &Program, (index, statement): Place) -> Vec<Place> {
    let routine = &program.routines[index];
    let Some(branch) = branch_around(routine, statement, 0) else { return Vec::new() };
    let is_straight = |&at: &usize| {
        matches!(
            routine.body[at].kind,
            Action::Assign(..) | Action::Step(..) | Action::Call(..) | Action::Gosub(_)
        )
    };
    let before = (branch.start..statement).rev().take_while(is_straight);
    let after = (statement + 1..branch.end).take_while(is_straight);
    before.chain(after).map(|at| (index, at)).collect()
}

/// Whether a statement gives a global the number that it now has, which no other statement can give it.
fn has_left_its_mark(vm: &Vm, program: &Program, slot: usize, place: Place) -> bool {
    let Action::Assign(target, value) = action_in(program, place) else { return false };
    let (Some(flag), Term::Constant(_)) = (target.variable(), &value.kind) else { return false };
    let flag = Variable::new(place.0, flag);
    let mark = number_in(vm, program, slot, flag);
    let may_give_mark = |number: &Option<f64>| number.is_none_or(|it| it == mark);
    let numbers = stores_into(program, flag).map(|(_, value)| value.and_then(number_of));
    mark != 0.0 && number_of(value) == Some(mark) && numbers.filter(may_give_mark).count() == 1
}
