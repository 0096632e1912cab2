//! Where the number in a subscript comes from.

use foldhash::HashSet;

use super::arguments::Arguments;
use super::flow::Place;
use super::landmarks::is_wait;
use super::structure::{Loop, LoopKind, branch_around, loops, loops_around, starts_section};
use super::variables::{Variable, mentioned, stores};
use crate::basic::tree::{Action, Expr, Operator, Program, Term};

/// A variable that holds a number until a subscript uses it.
#[derive(Clone, Copy)]
pub struct Source {
    pub variable: Variable,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It, or one of its elements, is the subscript.
    Subscript,
    /// The subscript is computed from it, as in `RECORDS[CHOSEN*3+1]`.
    Operand,
    /// It says how far a FOR loop takes the subscript.
    Limit,
}

/// A program, with what it takes to trace any number of its subscripts.
pub struct Tracer<'a> {
    program: &'a Program,
    arguments: Arguments<'a>,
    /// Those of each routine.
    loops: Vec<Vec<Loop>>,
}

impl<'a> Tracer<'a> {
    pub fn new(program: &'a Program) -> Self {
        let loops = program.routines.iter().map(|routine| loops(routine)).collect();
        Tracer { program, arguments: Arguments::new(program), loops }
    }

    /// Follows a subscript back through parameters, and through the variables that are worked out anew
    /// just before it.
    pub fn sources(&self, place: Place, subscript: &'a Expr) -> Vec<Source> {
        let mut found = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![(place, subscript, Role::Subscript)];
        while let Some((place @ (routine, _), expr, role)) = pending.pop() {
            if let Term::Chain(_, rest) = &expr.kind {
                let is_linear = |operator| {
                    matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply)
                };
                if rest.iter().all(|(operator, _)| is_linear(*operator)) {
                    let role = if role == Role::Limit { role } else { Role::Operand };
                    pending.extend(expr.children().map(|operand| (place, operand, role)));
                }
                continue;
            }
            let Some(variable) = Variable::behind(routine, expr) else { continue };
            if !seen.insert((place, variable)) {
                continue;
            }
            let Some(earlier) = self.working_out(place, variable) else {
                let passed = self.arguments.passed_for(variable);
                pending.extend(passed.map(|(call, argument)| (call, argument, role)));
                found.push(Source { variable, role });
                continue;
            };
            let action = &self.program.routines[routine].body[earlier].kind;
            if let Action::For(head, start, _) = action {
                pending
                    .extend([start, &head.limit].map(|it| ((routine, earlier), it, Role::Limit)));
            } else if let Some(Some(value)) = value_stored(routine, action, variable) {
                pending.push(((routine, earlier), value, role));
            }
        }
        found
    }

    /// The statement that always gives a variable a new value on the way to a place, in the same pass.
    fn working_out(&self, (index, at): Place, variable: Variable) -> Option<usize> {
        let routine = &self.program.routines[index];
        let pass =
            loops_around(routine, &self.loops[index], at).find(|each| each.kind != LoopKind::For);
        let first = pass.map_or(0, |each| each.body().start);
        let leads_on =
            |&it: &usize| !is_wait(&routine.body[it].kind) && !starts_section(routine, it);
        let mut before = (first..at).rev().take_while(leads_on);
        let (earlier, value) = before
            .find_map(|it| Some((it, value_stored(index, &routine.body[it].kind, variable)?)))?;
        let needs_old_value = matches!(routine.body[earlier].kind, Action::Step(..))
            || mentioned(index, value).any(|it| it == variable);
        let always_runs = branch_around(routine, earlier, first).is_none_or(|it| it.contains(&at));
        (always_runs && !needs_old_value).then_some(earlier)
    }
}

/// `None` if a statement does not assign a whole variable, and `Some(None)` if it has no expression for it.
fn value_stored(routine: usize, action: &Action, variable: Variable) -> Option<Option<&Expr>> {
    let is_it =
        |target: &Expr| target.variable().map(|id| Variable::new(routine, id)) == Some(variable);
    stores(action).into_iter().find(|(target, _)| is_it(target)).map(|(_, value)| value)
}
