//! Finds the new lines of an event that are meant for its next run, such as `OVER=1`.
//!
//! Code that loads or leaves a scene is also an event in play, and the game has gone on from it.
//! Had it set a variable that play changes or steers by, the game would have gone on in another way.

use foldhash::HashSet;

use super::observation::Observation;
use crate::basic::tree::{Action, Expr, Name, Program, Term, Unary};
use crate::basic::{Coverage, Location, Region, VariableName, Vm};
use crate::live::text::flow::{
    Place, action_in, condition, count_of, fingerprint, location_of, only_after, pending_in,
    still_reachable, with_callees,
};
use crate::live::text::roles::{is_stepped, runs_timer};
use crate::live::text::variables::{Variable, assigned, counts_down, equality, statements, steps};

/// The statements of an event, in the new text.
pub struct EventLines {
    slot: usize,
    places: HashSet<Place>,
}

impl EventLines {
    pub fn of_branch(new_vm: &Vm, branch: &Region) -> Option<EventLines> {
        let program = new_vm.program(branch.slot)?;
        let places = with_callees(program, branch.routine, branch.statements.clone());
        Some(EventLines { slot: branch.slot, places })
    }

    /// What leaving a loop runs, without the set-up that also led to the loop.
    pub fn after_loop(new_vm: &Vm, left: &Region) -> Option<EventLines> {
        Some(EventLines { slot: left.slot, places: only_after(new_vm.program(left.slot)?, left) })
    }

    /// Whether the old run of these lines looks like a level's set-up: it has given a global a value,
    /// and has taken from no count, as a death would from the lives.
    pub fn look_like_level(&self, old_coverage: &Coverage, new_vm: &Vm) -> bool {
        let Some(program) = new_vm.program(self.slot) else { return false };
        let has_run = |place: &Place| old_coverage.may_contain(fingerprint(program, *place));
        let run = Vec::from_iter(self.places.iter().copied().filter(has_run));
        let gives_value = |&place @ (routine, _): &Place| {
            let action = action_in(program, place);
            let is_given = |it| matches!(it, Variable::Global(_)) && !steps(routine, action, it);
            matches!(action, Action::Assign(..)) && assigned(routine, action).any(is_given)
        };
        run.iter().any(gives_value) && !run.iter().any(|&it| counts_down(action_in(program, it)))
    }

    /// Whether the event has taken another turn, and so has led into other set-up than it did. An example
    /// is a death that now starts a new game.
    pub fn leads_elsewhere(
        &self,
        old_vm: &Vm,
        old_coverage: &Coverage,
        theirs: &Observation,
    ) -> bool {
        let programs = (old_vm.program(self.slot), theirs.end.machine.vm.program(self.slot));
        let (Some(old), Some(new)) = programs else { return false };
        let differs =
            |text: u64| old_coverage.may_contain(text) != theirs.coverage.may_contain(text);
        let is_new_turn = |&place: &Place| {
            let action = action_in(new, place);
            let steers = condition(action).is_some() || matches!(action, Action::Goto(_));
            steers && differs(fingerprint(new, place))
        };
        let own_texts: HashSet<u64> = self.places.iter().map(|&it| fingerprint(new, it)).collect();
        let is_unedited_set_up =
            |text: u64| !own_texts.contains(&text) && count_of(old, text) == count_of(new, text);
        let mut texts = statements(new).map(|(place, _)| fingerprint(new, place));
        self.places.iter().any(is_new_turn) && texts.any(|it| differs(it) && is_unedited_set_up(it))
    }

    /// The first command that only the new run has run, if that run differs from the old one in
    /// nothing but more statements of the event.
    pub fn added_command(&self, old_coverage: &Coverage, theirs: &Observation) -> Option<Location> {
        let program = theirs.end.machine.vm.program(self.slot)?;
        let is_added = |&place: &Place| {
            let text = fingerprint(program, place);
            theirs.coverage.may_contain(text) && !old_coverage.may_contain(text)
        };
        let added = Vec::from_iter(self.places.iter().copied().filter(is_added));
        let mut grown = old_coverage.clone();
        added.iter().for_each(|&place| grown.insert(fingerprint(program, place)));
        let is_command = |&place: &Place| matches!(action_in(program, place), Action::Call(..));
        let first =
            added.into_iter().filter(is_command).min().filter(|_| grown == theirs.coverage)?;
        Some(location_of(program, self.slot, first))
    }

    /// `old_vm` has run the statements in `old_coverage`. `None` if the event assigns no new global.
    pub fn new_assignments<'a>(
        &self,
        old_vm: &'a Vm,
        old_coverage: &Coverage,
        theirs: &'a Observation,
    ) -> Option<NewAssignments<'a>> {
        let (slot, new_vm) = (self.slot, &theirs.end.machine.vm);
        let (old, new) = (old_vm.program(slot)?, new_vm.program(slot)?);
        // An ON GOSUB runs only one of its subroutines.
        let mut own = self.places.clone();
        own.retain(|&place| theirs.coverage.may_contain(fingerprint(new, place)));
        let own_texts: HashSet<u64> = own.iter().map(|&place| fingerprint(new, place)).collect();
        let (mut assignments, others): (Vec<_>, Vec<_>) = stores_run(new, &theirs.coverage)
            .partition(|&(place, _)| own_texts.contains(&fingerprint(new, place)));
        let old_names = stores_run(old, old_coverage).map(|(_, it)| &it.declaration(old).name);
        let other_names = others.iter().map(|(_, it)| &it.declaration(new).name);
        let assigned_by_set_up: HashSet<&Name> = old_names.chain(other_names).collect();
        assignments.retain(|&(place, variable)| {
            let text = fingerprint(new, place);
            own.contains(&place)
                && matches!(variable, Variable::Global(_))
                && !assigned_by_set_up.contains(&variable.declaration(new).name)
                && count_of(new, text) > count_of(old, text)
        });
        (!assignments.is_empty()).then_some(NewAssignments {
            slot,
            old,
            new,
            new_vm,
            own,
            assignments,
        })
    }
}

/// The globals that an event now assigns, but did not before.
pub struct NewAssignments<'a> {
    slot: usize,
    old: &'a Program,
    new: &'a Program,
    /// It stands at the end of the event.
    new_vm: &'a Vm,
    /// The statements that the event has run.
    own: HashSet<Place>,
    assignments: Vec<(Place, Variable)>,
}

impl NewAssignments<'_> {
    /// The newly assigned globals that play changes or tests, apart from arrays.
    pub fn of_play(&self) -> Vec<(VariableName, Location)> {
        let (program, play) = (self.new, self.play());
        self.those_where(|_, variable| {
            let declaration = variable.declaration(program);
            if declaration.ty.element().is_some() {
                return false;
            }
            if self.old.globals.by_name.contains_key(&declaration.name) {
                return play.tests(variable) || play.assigns(variable);
            }
            // Play cannot have changed a new variable yet, and a count such as LIVES needs its first value.
            let is_count = is_stepped(program, variable) && !play.runs_down(variable);
            play.tests(variable) && !is_count
        })
    }

    /// The newly assigned globals that get a literal, as in `SPEED=0`, or that play changes too.
    pub fn effects(&self) -> Vec<(VariableName, Location)> {
        let play = self.play();
        self.those_where(|action, variable| assigns_literal(action) || play.assigns(variable))
    }

    /// The newly assigned globals that get a literal and that play tests, as in `OVER=1`.
    pub fn flags(&self) -> Vec<(VariableName, Location)> {
        let play = self.play();
        self.those_where(|action, variable| assigns_literal(action) && play.tests(variable))
    }

    fn play(&self) -> Play<'_> {
        let reachable = still_reachable(self.new, &pending_in(self.new_vm, self.slot));
        Play { program: self.new, places: &reachable - &self.own }
    }

    /// The newly assigned globals that pass a test, each with the place of its assignment.
    fn those_where(
        &self,
        test: impl Fn(&Action, Variable) -> bool,
    ) -> Vec<(VariableName, Location)> {
        let (program, slot) = (self.new, self.slot);
        let chosen = self.assignments.iter().filter(|&&(at, it)| test(action_in(program, at), it));
        chosen.map(|&(at, it)| (it.name(program, slot), location_of(program, slot, at))).collect()
    }
}

/// The statements that can still run, outside the event.
struct Play<'a> {
    program: &'a Program,
    places: HashSet<Place>,
}

impl Play<'_> {
    fn action(&self, place: Place) -> &Action {
        action_in(self.program, place)
    }

    fn assigns(&self, variable: Variable) -> bool {
        self.places
            .iter()
            .any(|&place| assigned(place.0, self.action(place)).any(|it| it == variable))
    }

    fn tests(&self, variable: Variable) -> bool {
        self.places.iter().any(|&it| self.is_test(it, variable))
    }

    fn runs_down(&self, variable: Variable) -> bool {
        self.places
            .iter()
            .any(|&it| self.is_test(it, variable) && runs_timer(self.program, it, variable))
    }

    fn is_test(&self, place: Place, variable: Variable) -> bool {
        condition(self.action(place)).is_some_and(|it| tests_flag(place.0, it, variable))
    }
}

fn assigns_literal(action: &Action) -> bool {
    matches!(action, Action::Assign(_, value) if matches!(value.kind, Term::Constant(_) | Term::Text(_)))
}

fn stores_run(program: &Program, coverage: &Coverage) -> impl Iterator<Item = (Place, Variable)> {
    let run = statements(program).filter(|&(it, _)| coverage.may_contain(fingerprint(program, it)));
    run.flat_map(|(place, action)| assigned(place.0, action).map(move |it| (place, it)))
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
