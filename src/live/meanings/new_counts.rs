//! Gives a count that an edit brings in its right value, or refuses the edit.
//!
//! The game has had no such count, so nothing that it has done so far shows in it.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::census::{Census, Scope, Versions};
use crate::basic::tree::{self, Action, Expr, Name, Program, Term};
use crate::basic::{Location, SLOTS, Vm};
use crate::live::Refusal;
use crate::live::matching::Matching;
use crate::live::revision::{Revision, Revisions};
use crate::live::text::flow::{Place, action_in, location_of};
use crate::live::text::roles::{
    all_assigned, all_counted_down, all_stepped, products, runs_timer, stores_into, tallies,
};
use crate::live::text::structure::branch_around;
use crate::live::text::variables::{Variable, assigned, counts_down, number_of, statements, steps};
use crate::machine::Machine;
use crate::merge::{Clash, Effect, Part, Report};

/// Refuses a new count, such as LEFT, of things that set-up builds, if the game has taken some of them.
pub fn check(machines: Versions<&Machine>, vms: Versions<&Vm>) -> Result<(), Clash> {
    for slot in 0..SLOTS {
        let (Some(old), Some(program)) = (vms.live.program(slot), vms.merged.program(slot)) else {
            continue;
        };
        let is_new = |&variable: &Variable| {
            let numbers = vms.map(|vm| number_in(vm, program, slot, variable));
            numbers.base == 0.0 && numbers.live == 0.0 && numbers.merged > 0.0
        };
        let globals = (0..program.globals.variables.len()).map(Variable::Global);
        let counts = LazyCell::new(|| new_counts_of_things(old, program));
        for variable in globals.filter(is_new).filter(|it| counts.contains(it)) {
            let count = number_in(vms.merged, program, slot, variable);
            if has_game_taken_some(count, machines, vms) {
                return Err(Clash::Miscounted(variable.declaration(program).name.clone()));
            }
        }
    }
    Ok(())
}

/// It is 0 if the variable is no number, or if the VM does not have it.
fn number_in(vm: &Vm, program: &Program, slot: usize, variable: Variable) -> f64 {
    let is_number = variable.declaration(program).ty.is_number();
    let numbers = is_number.then(|| vm.numbers_in(&variable.name(program, slot))).flatten();
    numbers.and_then(|it| it.first().copied()).unwrap_or_default()
}

/// The variables that set-up counts out, and that play only now counts down or up to.
fn new_counts_of_things(old: &Program, new: &Program) -> HashSet<Variable> {
    let stepped_before = global_names(old, all_stepped(old));
    let is_new = |it: &Variable| {
        matches!(it, Variable::Global(_)) && !stepped_before.contains(&it.declaration(new).name)
    };
    let new_tallies = HashSet::from_iter(tallies(new).into_iter().filter(is_new));
    let counted_down = all_counted_down(new);
    let mut counts = &new_tallies | &products(new);
    counts.retain(|count| {
        is_new(count) && (counted_down.contains(count) || new_tallies.iter().any(|it| it != count))
    });
    counts
}

fn global_names(program: &Program, variables: HashSet<Variable>) -> HashSet<&Name> {
    let globals = variables.into_iter().filter(|it| matches!(it, Variable::Global(_)));
    globals.map(|it| &it.declaration(program).name).collect()
}

/// Whether set-up makes this many of something, and the game has fewer.
fn has_game_taken_some(count: f64, machines: Versions<&Machine>, vms: Versions<&Vm>) -> bool {
    // With the game as its base, a census covers what the game has changed.
    let vms = Versions { base: vms.live, ..vms };
    let played = vms.theirs.differences_from(vms.live);
    let collections = played.iter().map(|it| vms.map(|vm| vm.items_in(it)));
    let census = Census::take(collections, Versions { base: machines.live, ..machines });
    let mut things = census.populations.iter().filter(|it| it.scope != Scope::Area);
    things.any(|it| it.size.theirs == count && it.size.merged < count)
}

/// Starts the new counts of branches that have run, as `HP=10` in `IF SCORE>9 THEN BOSS=1:HP=10` while
/// BOSS is 1. At 0 they would have run out already. Gives the first other new variable of such a branch.
pub fn start(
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
