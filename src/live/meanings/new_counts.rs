//! Gives a count that an edit brings in its right value, or refuses the edit.
//!
//! The game has had no such count, so nothing that it has done so far shows in it.

use super::census::{Census, Scope, Versions};
use crate::basic::tree::{Action, Program, Term};
use crate::basic::{Location, SLOTS, Vm};
use crate::live::revision::Revisions;
use crate::live::text::flow::{Place, action_in, location_of};
use crate::live::text::roles::{is_counted_down, is_product, is_stepped, stores_into, tallies};
use crate::live::text::structure::branch_around;
use crate::live::text::variables::{Variable, number_of};
use crate::machine::Machine;
use crate::merge::{Clash, Effect, Part, Report};

/// Refuses a new count, such as LEFT, of things that set-up builds, if the game has taken some of them.
pub fn check(machines: Versions<&Machine>, vms: Versions<&Vm>) -> Result<(), Clash> {
    for slot in 0..SLOTS {
        let Some(program) = vms.merged.program(slot) else { continue };
        let is_new = |&variable: &Variable| {
            let numbers = vms.map(|vm| number_in(vm, program, slot, variable));
            numbers.base == 0.0 && numbers.live == 0.0 && numbers.merged > 0.0
        };
        let globals = (0..program.globals.variables.len()).map(Variable::Global);
        for variable in globals.filter(is_new) {
            let count = number_in(vms.merged, program, slot, variable);
            if is_count_of_things(program, slot, variable, vms.live)
                && has_game_taken_some(count, machines, vms)
            {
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

/// Whether set-up counts a variable out, and play has only now begun to count it down or up to it.
fn is_count_of_things(program: &Program, slot: usize, variable: Variable, live: &Vm) -> bool {
    let is_new_count = |count: Variable| {
        let name = &count.declaration(program).name;
        let was_stepped = live.program(slot).is_some_and(|old| {
            old.globals.by_name.get(name).is_some_and(|&it| is_stepped(old, Variable::Global(it)))
        });
        matches!(count, Variable::Global(_)) && !was_stepped
    };
    let tallies = tallies(program);
    let is_counted_out = tallies.contains(&variable) || is_product(program, variable);
    let has_new_partner = || tallies.iter().any(|&it| it != variable && is_new_count(it));
    is_counted_out
        && is_new_count(variable)
        && (is_counted_down(program, variable) || has_new_partner())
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
pub fn start(merged: &mut Vm, revisions: &Revisions, report: &mut Report) -> Option<Location> {
    let mut not_run = None;
    for (slot, revision) in revisions.each() {
        let (old, program) = (&revision.matching.old, &revision.matching.new);
        for added in &revision.changes.assignments {
            let name = &added.variable;
            let Action::Assign(target, value) = action_in(program, added.place) else { continue };
            let Some(variable @ Variable::Global(_)) = Variable::behind(added.place.0, target)
            else {
                continue;
            };
            let was_assigned = old.globals.by_name.get(&name.name).is_some_and(|&it| {
                stores_into(old, Variable::Global(it))
                    .any(|(it, _)| !matches!(it, Action::Declare(_)))
            });
            let is_unset = merged.numbers_in(name).is_some_and(|it| it == [0.0]);
            if was_assigned || !is_unset || number_of(value) == Some(0.0) {
                continue;
            }
            let is_old = |place: &Place| !revision.changes.written.contains(place);
            let mut companions = companions(program, added.place).into_iter().filter(is_old);
            if !companions.any(|place| has_left_its_mark(merged, program, slot, place)) {
                continue;
            }
            if let Some(number) = number_of(value).filter(|_| is_counted_down(program, variable)) {
                merged.replace_number(name, 0, number);
                report.add(
                    Part::Variable(name.name.clone()),
                    Effect { has_changed: true, has_kept: false },
                );
            } else {
                not_run.get_or_insert_with(|| location_of(program, slot, added.place));
            }
        }
    }
    not_run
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
