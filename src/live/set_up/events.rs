//! Finds the new lines of a loading branch that are meant for its next run, such as `OVER=1`.
//!
//! A branch that loads a scene is also an event in play, and the game has gone on from it.
//! Had it set a variable that play changes or steers by, the game would have gone on in another way.

use foldhash::HashSet;

use super::observation::Observation;
use crate::basic::tree::{Action, Expr, Name, Program, Term, Unary};
use crate::basic::{Coverage, Location, Region, VariableName, Vm};
use crate::live::text::flow::{Place, location_of, pending_in, still_reachable, with_callees};
use crate::live::text::variables::{Variable, assigned, equality, is_stepped, statements, steps};

/// Each variable that `branch` now assigns but did not before, and that play changes or tests, with
/// the place of its assignment. `old_vm` has run the statements in `old_coverage`.
pub fn new_assignments(
    branch: &Region,
    old_vm: &Vm,
    old_coverage: &Coverage,
    theirs: &Observation,
) -> Vec<(VariableName, Location)> {
    let (slot, new_vm) = (branch.slot, &theirs.end.machine.vm);
    let (Some(old), Some(new)) = (old_vm.program(slot), new_vm.program(slot)) else {
        return Vec::new();
    };
    let name = |program: &Program, it: Variable| it.declaration(program).name.clone();
    let old_stores = stores_run(old, old_coverage);
    let assigned_before: HashSet<Name> = old_stores.map(|(_, it)| name(old, it)).collect();
    let mut own = with_callees(new, branch.routine, branch.statements.clone());
    // An ON GOSUB runs only one of its subroutines.
    own.retain(|&place| theirs.coverage.may_contain(fingerprint(new, place)));
    let mut added = Vec::from_iter(stores_run(new, &theirs.coverage));
    added.retain(|&(place, variable)| {
        let text = fingerprint(new, place);
        own.contains(&place)
            && matches!(variable, Variable::Global(_))
            && variable.declaration(new).ty.element().is_none()
            && !assigned_before.contains(&name(new, variable))
            && count_of(new, text) > count_of(old, text)
    });

    if added.is_empty() {
        return Vec::new();
    }
    let play =
        Play { program: new, places: &still_reachable(new, &pending_in(new_vm, slot)) - &own };
    added.retain(|&(_, variable)| {
        if old.globals.by_name.contains_key(&name(new, variable)) {
            return play.tests(variable) || play.assigns(variable);
        }
        // Play cannot have changed a new variable yet, and a count such as LIVES needs its first value.
        let is_count = is_stepped(new, variable) && !play.runs_down(variable);
        play.tests(variable) && !is_count
    });
    let describe =
        |(place, it): (Place, Variable)| (it.name(new, slot), location_of(new, slot, place));
    added.into_iter().map(describe).collect()
}

/// The statements that can still run, outside the branch.
struct Play<'a> {
    program: &'a Program,
    places: HashSet<Place>,
}

impl Play<'_> {
    fn action(&self, (routine, statement): Place) -> &Action {
        &self.program.routines[routine].body[statement].kind
    }

    fn assigns(&self, variable: Variable) -> bool {
        self.places
            .iter()
            .any(|&place| assigned(place.0, self.action(place)).any(|it| it == variable))
    }

    fn tests(&self, variable: Variable) -> bool {
        self.places.iter().any(|&it| self.is_test(it, variable))
    }

    /// Whether a variable is a timer, as in `IF FLASH THEN DEC FLASH`.
    fn runs_down(&self, variable: Variable) -> bool {
        let mut tests = self.places.iter().filter(|&&it| self.is_test(it, variable));
        tests.any(|&place @ (routine, test)| {
            let &Action::If(_, end) = self.action(place) else { return false };
            (test..end).any(|at| steps(routine, self.action((routine, at)), variable))
        })
    }

    fn is_test(&self, place: Place, variable: Variable) -> bool {
        condition(self.action(place)).is_some_and(|it| tests_flag(place.0, it, variable))
    }
}

fn fingerprint(program: &Program, (routine, statement): Place) -> u64 {
    program.routines[routine].body[statement].fingerprint
}

fn count_of(program: &Program, text: u64) -> usize {
    statements(program).filter(|&(place, _)| fingerprint(program, place) == text).count()
}

fn stores_run(program: &Program, coverage: &Coverage) -> impl Iterator<Item = (Place, Variable)> {
    let run = statements(program).filter(|&(it, _)| coverage.may_contain(fingerprint(program, it)));
    run.flat_map(|(place, action)| assigned(place.0, action).map(move |it| (place, it)))
}

fn condition(action: &Action) -> Option<&Expr> {
    match action {
        Action::If(it, _) | Action::Until(it, _) | Action::On { selector: it, .. } => Some(it),
        Action::Wend(it, _) => Some(it),
        _ => None,
    }
}

/// Whether a condition asks if a variable is set, or has a certain value.
fn tests_flag(routine: usize, condition: &Expr, flag: Variable) -> bool {
    let is_flag = |expr: &Expr| Variable::behind(routine, expr) == Some(flag);
    match &condition.kind {
        Term::Logic(..) | Term::Unary(Unary::Not, _) => {
            condition.children().any(|operand| tests_flag(routine, operand, flag))
        }
        _ => is_flag(condition) || equality(condition).into_iter().flatten().any(is_flag),
    }
}
