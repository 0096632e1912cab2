//! Spares a stretch its run on the new text, if the edit only changes numbers that it never reads.
//!
//! That is the usual step of a drag: `SPEED=3` becomes `SPEED=4`, above much painting of scenery.

use super::observation::Observation;
use crate::basic::tree::{Action, Name, Program, Statement, Term, VariableId};
use crate::basic::{SLOTS, Value};
use crate::live::revision::Revisions;
use crate::live::text::variables::{Variable, nodes, stores};
use crate::merge::Part;

/// An edited assignment of a written number to a global.
pub struct NewNumber {
    pub slot: usize,
    pub global: usize,
    pub name: Name,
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
    if revisions.changes(slot).is_some_and(|it| it.touches_everything) {
        return None;
    }
    let mut numbers = Vec::new();
    if has_other_code {
        for (old, new) in edited_statements(program, &revisions.matching(slot)?.new)? {
            let edited = edited_numbers(program, old, new, slot)?;
            if stretch.coverage.may_contain(old.fingerprint) {
                numbers.extend(edited);
            }
        }
    }

    let mentions = Mentions::in_stretch(stretch)?;
    let is_only_assigned = |number: &NewNumber| {
        let name = Variable::Global(number.global).name(program, slot);
        // A coverage may hold a statement that has not run, so the variable must show that it has.
        let has_run = start.numbers_in(&name) != end.numbers_in(&name);
        mentions.of_number(&number.name) == Some(1) && has_run
    };
    (mentions.lack(changed) && numbers.iter().all(is_only_assigned)).then_some(numbers)
}

/// Whether these parts are all numbers that a stretch never mentions.
pub fn is_unread(stretch: &Observation, parts: &[Part]) -> bool {
    Mentions::in_stretch(stretch).is_some_and(|mentions| mentions.lack(parts))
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
fn edited_numbers(
    program: &Program,
    old: &Statement,
    new: &Statement,
    slot: usize,
) -> Option<Vec<NewNumber>> {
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
    let number = |(global, value)| {
        let name = Variable::Global(global).declaration(program).name.clone();
        NewNumber { slot, global, name, value, fingerprint: new.fingerprint }
    };
    let numbers = Vec::from_iter(edited.map(number));
    (has_same_targets && !numbers.is_empty()).then_some(numbers)
}

/// How often the statements of a stretch mention each global.
struct Mentions<'a> {
    program: &'a Program,
    counts: Vec<usize>,
}

impl Mentions<'_> {
    /// Gives `None` if they cannot be counted, since `VAR()` or another slot may mean any global.
    fn in_stretch(stretch: &Observation) -> Option<Mentions<'_>> {
        let programs = (0..SLOTS).filter_map(|slot| stretch.end.machine.vm.program(slot));
        let [program] = Vec::from_iter(programs)[..] else { return None };
        let mut counts = vec![0; program.globals.variables.len()];
        let all = program.routines.iter().flat_map(|routine| &routine.body);
        for statement in all.filter(|it| stretch.coverage.may_contain(it.fingerprint)) {
            if let Action::Compile { .. } = statement.kind {
                return None;
            }
            for expr in nodes(statement.kind.expressions()) {
                match expr.kind {
                    Term::Variable(VariableId::Global(global)) => counts[global] += 1,
                    Term::Named(_) => return None,
                    _ => {}
                }
            }
        }
        Some(Mentions { program, counts })
    }

    /// Gives `None` unless the name is that of a global number.
    fn of_number(&self, name: &Name) -> Option<usize> {
        let globals = &self.program.globals;
        let &global = globals.by_name.get(name)?;
        globals.variables[global].ty.is_number().then_some(self.counts[global])
    }

    fn lack(&self, parts: &[Part]) -> bool {
        parts
            .iter()
            .all(|part| matches!(part, Part::Variable(name) if self.of_number(name) == Some(0)))
    }
}
