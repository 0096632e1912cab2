//! Finds the branches that a flag lets run only once, as in `IF !READY THEN READY=TRUE:SPEED=2`.

use std::cell::LazyCell;
use std::ops::Range;

use foldhash::HashMap;

use super::flow::{Place, callees};
use super::structure::{branch_around, branch_depths, branch_from};
use super::variables::{Variable, number_of, statements, stores};
use crate::basic::tree::{Action, Expr, MAIN, Operator, Program, Term, Unary};

/// A test of a variable, which lets a branch run if the variable is set, or if it is not.
#[derive(Clone, Copy)]
struct FlagTest {
    flag: Variable,
    wants_set: bool,
}

/// Where a variable is assigned, and whether that sets or clears it. Only a constant does either.
type Assignments = HashMap<Variable, Vec<(Place, Option<bool>)>>;

/// The first statement of each such branch.
pub fn find(program: &Program) -> Vec<Place> {
    let all_assignments = LazyCell::new(|| assignments(program));
    let mut found = Vec::new();
    for ((index, statement), action) in statements(program) {
        let routine = &program.routines[index];
        let Action::If(condition, end) = action else { continue };
        let Some(mut test) = flag_test(index, condition) else { continue };
        // `IF READY THEN RETURN` guards what follows it.
        let is_guard = *end == statement + 2
            && matches!(routine.body[statement + 1].kind, Action::Return(_) | Action::Goto(_));
        test.wants_set ^= is_guard;
        let start = if is_guard { *end } else { statement + 1 };
        if branch_from(routine, start).is_some_and(|branch| flips(program, index, branch, test))
            && is_flag(program, &all_assignments[&test.flag], test)
        {
            found.push((index, start));
        }
    }
    found
}

fn flag_test(routine: usize, condition: &Expr) -> Option<FlagTest> {
    let (flag, wants_set) = match &condition.kind {
        Term::Unary(Unary::Not, flag) => (&**flag, false),
        Term::Chain(flag, rest) if let [(Operator::Equal, value)] = &rest[..] => {
            (&**flag, truth(value)?)
        }
        _ => (condition, true),
    };
    Some(FlagTest { flag: Variable::new(routine, flag.variable()?), wants_set })
}

fn truth(expr: &Expr) -> Option<bool> {
    Some(number_of(expr)? != 0.0)
}

/// Whether a branch always makes its own test fail, and does something more. It may leave both to
/// a routine that it begins by calling.
fn flips(program: &Program, index: usize, branch: Range<usize>, test: FlagTest) -> bool {
    let flips_within = |index: usize, statements: Range<usize>| {
        let routine = &program.routines[index];
        let is_flip = |&at: &usize| {
            matches!(&routine.body[at].kind, Action::Assign(target, value)
                if target.variable().map(|id| Variable::new(index, id)) == Some(test.flag)
                    && truth(value) == Some(!test.wants_set))
        };
        let goes_on = |&at: &usize| !matches!(routine.body[at].kind, Action::Return(_));
        let first = statements.start;
        let flip = statements.take_while(goes_on).find(is_flip);
        flip.is_some_and(|at| branch_depths(routine, first..at + 1).pop() == Some(0))
    };
    let called = callees(program, (index, branch.start));
    called
        .into_iter()
        .any(|(callee, at)| flips_within(callee, at..program.routines[callee].body.len()))
        || branch.len() > 1 && flips_within(index, branch)
}

/// A flag is no counter. One that only the game sets, as in `IF HIT THEN HIT=FALSE`, signals an event.
fn is_flag(program: &Program, assignments: &[(Place, Option<bool>)], test: FlagTest) -> bool {
    let sets_from_start = |&((routine, statement), value): &(Place, Option<bool>)| {
        value == Some(true)
            && routine == MAIN
            && branch_around(&program.routines[MAIN], statement, 0).is_none()
    };
    assignments.iter().all(|(_, value)| value.is_some())
        && (!test.wants_set || assignments.iter().any(sets_from_start))
}

fn assignments(program: &Program) -> Assignments {
    let mut found = Assignments::default();
    for (place @ (routine, _), action) in statements(program) {
        for (target, value) in stores(action) {
            if let Some(variable) = Variable::behind(routine, target) {
                found.entry(variable).or_default().push((place, value.and_then(truth)));
            }
        }
    }
    found
}
