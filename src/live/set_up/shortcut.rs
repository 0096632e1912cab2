//! Spares a stretch its run on the new text, if the edit only changes numbers that it never reads.
//!
//! That is the usual step of a drag: `SPEED=3` becomes `SPEED=4`, above much painting of scenery.

use super::observation::Observation;
use crate::basic::tree::{Action, Program, Statement, Term, VariableId};
use crate::basic::{SLOTS, Value};
use crate::live::revision::Revisions;
use crate::live::text::variables::{Variable, nodes, stores};
use crate::merge::Part;

/// An edited assignment of a written number to a global.
pub struct NewNumber {
    pub slot: usize,
    pub global: usize,
    pub value: Value,
    /// That of the new statement.
    pub fingerprint: u64,
}

/// The edited assignments that a stretch has run, if its new run would differ in nothing else.
/// `changed` is what the edit has changed at its start.
pub fn new_numbers(
    stretch: &Observation,
    changed: &[Part],
    revisions: &Revisions,
    has_other_code: bool,
) -> Option<Vec<NewNumber>> {
    let [start, end] = [&stretch.start, &stretch.end].map(|it| &it.machine.vm);
    let slot = end.running_slot();
    let program = end.program(slot)?;
    let is_alone = (0..SLOTS).all(|other| other == slot || end.program(other).is_none());
    if !is_alone || revisions.changes(slot).is_some_and(|it| it.touches_everything) {
        return None;
    }
    let mut numbers = Vec::new();
    if has_other_code {
        for (old, new) in edited_statements(program, &revisions.matching(slot)?.new)? {
            let edited = edited_numbers(old, new, slot)?;
            if stretch.coverage.may_contain(old.fingerprint) {
                numbers.extend(edited);
            }
        }
    }

    let mentions = count_mentions(program, stretch)?;
    let is_number = |global: usize| program.globals.variables[global].ty.is_number();
    let is_unread = |part: &Part| {
        let Part::Variable(name) = part else { return false };
        program.globals.by_name.get(name).is_some_and(|&it| is_number(it) && mentions[it] == 0)
    };
    let is_only_assigned = |number: &NewNumber| {
        let name = Variable::Global(number.global).name(program, slot);
        // A coverage may hold a statement that has not run, so the variable must show that it has.
        let has_run = start.numbers_in(&name) != end.numbers_in(&name);
        is_number(number.global) && mentions[number.global] == 1 && has_run
    };
    (changed.iter().all(is_unread) && numbers.iter().all(is_only_assigned)).then_some(numbers)
}

/// The statements that differ, if the two programs are otherwise alike.
fn edited_statements<'a>(
    old: &'a Program,
    new: &'a Program,
) -> Option<Vec<(&'a Statement, &'a Statement)>> {
    let skips_to = |statement: &Statement| match statement.kind {
        Action::If(_, to) | Action::Jump(to) => Some(to),
        _ => None,
    };
    let mut edited = Vec::new();
    for (old, new) in old.routines.iter().zip(&new.routines) {
        let pairs = old.body.iter().zip(&new.body);
        let is_alike = old.name == new.name
            && old.body.len() == new.body.len()
            && pairs.clone().all(|(old, new)| skips_to(old) == skips_to(new));
        is_alike.then_some(())?;
        edited.extend(pairs.filter(|(old, new)| old.fingerprint != new.fingerprint));
    }
    Some(edited)
}

/// `None` unless both statements only assign written numbers, to the same globals.
fn edited_numbers(old: &Statement, new: &Statement, slot: usize) -> Option<Vec<NewNumber>> {
    let assignments = |statement: &Statement| -> Option<Vec<(usize, Value)>> {
        let stores = stores(&statement.kind).into_iter();
        let each = stores.map(|(target, value)| match (target.variable()?, &value?.kind) {
            (VariableId::Global(global), Term::Constant(value)) => Some((global, *value)),
            _ => None,
        });
        each.collect()
    };
    let before = assignments(old).filter(|it| !it.is_empty())?;
    let after = assignments(new)?;
    let has_same_targets = before.iter().map(|it| it.0).eq(after.iter().map(|it| it.0));
    let edited = after.into_iter().filter(|assignment| !before.contains(assignment));
    let number = |(global, value)| NewNumber { slot, global, value, fingerprint: new.fingerprint };
    let numbers = Vec::from_iter(edited.map(number));
    (has_same_targets && !numbers.is_empty()).then_some(numbers)
}

/// How often the statements of a stretch mention each global. `VAR()` may mean any of them.
fn count_mentions(program: &Program, stretch: &Observation) -> Option<Vec<usize>> {
    let mut mentions = vec![0; program.globals.variables.len()];
    let all = program.routines.iter().flat_map(|routine| &routine.body);
    for statement in all.filter(|it| stretch.coverage.may_contain(it.fingerprint)) {
        if let Action::Compile { .. } = statement.kind {
            return None;
        }
        for expr in nodes(statement.kind.expressions()) {
            match expr.kind {
                Term::Variable(VariableId::Global(global)) => mentions[global] += 1,
                Term::Named(_) => return None,
                _ => {}
            }
        }
    }
    Some(mentions)
}
