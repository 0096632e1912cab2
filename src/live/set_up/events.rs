//! Finds the new lines of a branch that are meant for its next run, such as `OVER=1`.
//!
//! A branch that loads or leaves a scene is also an event in play, and the game has gone on from it.
//! Had it set a variable that play changes or steers by, the game would have gone on in another way.

use foldhash::HashSet;

use super::observation::Observation;
use crate::basic::tree::{Action, Expr, Name, Program, Term, Unary};
use crate::basic::{Coverage, Location, Region, VariableName, Vm};
use crate::live::text::flow::{Place, location_of, pending_in, still_reachable, with_callees};
use crate::live::text::variables::{Variable, assigned, equality, is_stepped, statements, steps};

/// The globals that a branch now assigns but did not before, and the play that follows the branch.
pub struct NewLines<'a> {
    slot: usize,
    old: &'a Program,
    assignments: Vec<(Place, Variable)>,
    play: Play<'a>,
}

impl<'a> NewLines<'a> {
    /// `old_vm` has run the statements in `old_coverage`. `None` if the branch assigns no new global.
    pub fn in_branch(
        branch: &Region,
        old_vm: &'a Vm,
        old_coverage: &Coverage,
        theirs: &'a Observation,
    ) -> Option<NewLines<'a>> {
        let (slot, new_vm) = (branch.slot, &theirs.end.machine.vm);
        let (old, new) = (old_vm.program(slot)?, new_vm.program(slot)?);
        let old_stores = stores_run(old, old_coverage);
        let assigned_before: HashSet<&Name> =
            old_stores.map(|(_, it)| &it.declaration(old).name).collect();
        let mut own = with_callees(new, branch.routine, branch.statements.clone());
        // An ON GOSUB runs only one of its subroutines.
        own.retain(|&place| theirs.coverage.may_contain(fingerprint(new, place)));
        let mut assignments = Vec::from_iter(stores_run(new, &theirs.coverage));
        assignments.retain(|&(place, variable)| {
            let text = fingerprint(new, place);
            own.contains(&place)
                && matches!(variable, Variable::Global(_))
                && !assigned_before.contains(&variable.declaration(new).name)
                && count_of(new, text) > count_of(old, text)
        });
        if assignments.is_empty() {
            return None;
        }
        let places = &still_reachable(new, &pending_in(new_vm, slot)) - &own;
        Some(NewLines { slot, old, assignments, play: Play { program: new, places } })
    }

    /// The newly assigned globals that play changes or tests, apart from arrays.
    pub fn of_play(&self) -> Vec<(VariableName, Location)> {
        let Play { program, .. } = self.play;
        self.those_where(|_, variable| {
            let declaration = variable.declaration(program);
            if declaration.ty.element().is_some() {
                return false;
            }
            if self.old.globals.by_name.contains_key(&declaration.name) {
                return self.play.tests(variable) || self.play.assigns(variable);
            }
            // Play cannot have changed a new variable yet, and a count such as LIVES needs its first value.
            let is_count = is_stepped(program, variable) && !self.play.runs_down(variable);
            self.play.tests(variable) && !is_count
        })
    }

    /// The newly assigned globals that get a literal, as in `OVER=1`.
    pub fn constants(&self) -> Vec<(VariableName, Location)> {
        let is_written_out = |value: &Expr| matches!(value.kind, Term::Constant(_) | Term::Text(_));
        self.those_where(|action, _| matches!(action, Action::Assign(_, it) if is_written_out(it)))
    }

    /// The newly assigned globals that pass a test, each with the place of its assignment.
    fn those_where(
        &self,
        test: impl Fn(&Action, Variable) -> bool,
    ) -> Vec<(VariableName, Location)> {
        let (program, slot) = (self.play.program, self.slot);
        let chosen = self.assignments.iter().filter(|&&(at, it)| test(self.play.action(at), it));
        chosen.map(|&(at, it)| (it.name(program, slot), location_of(program, slot, at))).collect()
    }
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
