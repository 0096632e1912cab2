//! Which arrays a program can rearrange. Among equal values, that leaves no trace in the array.

use foldhash::HashSet;

use super::flow::{arguments_for, invocations, name_of};
use super::variables::{Variable, statements};
use crate::basic::tree::{Action, Expr, Invocation, Name, Program, Term};

/// The variables whose rows some statement moves to other subscripts, or takes away.
pub fn with_moving_rows(program: &Program) -> HashSet<Name> {
    let is_element = |expr: &&Expr| matches!(expr.kind, Term::Index(_));
    let mut found = Vec::new();
    for ((routine, _), action) in statements(program) {
        let behind = |expr| Variable::behind(routine, expr);
        match action {
            Action::Swap(first, second) => {
                found.extend([first, second].into_iter().filter(is_element).filter_map(behind));
            }
            Action::Assign(target, value) if behind(target) == behind(value) => {
                found.extend(behind(target));
            }
            _ => {}
        }
        let calls = invocations(action).into_iter().filter(|it| moves_rows(it));
        found.extend(calls.flat_map(|it| it.arguments.iter()).filter_map(behind));
    }
    names_with_arguments(program, found)
}

fn moves_rows(invocation: &Invocation) -> bool {
    let mut variables = invocation.arguments.iter().filter_map(Expr::variable);
    match name_of(&invocation.callee) {
        Some("SORT" | "RSORT" | "SHIFT" | "UNSHIFT" | "POP") => true,
        Some("COPY") => variables.next().is_some_and(|target| variables.any(|it| it == target)),
        _ => false,
    }
}

/// The variables that both give their values to others and take those of others, by SWAP or by `=`.
pub fn exchanged(program: &Program) -> HashSet<Name> {
    let mut givers = HashSet::default();
    let mut takers = HashSet::default();
    for ((routine, _), action) in statements(program) {
        let (Action::Assign(target, source) | Action::Swap(target, source)) = action else {
            continue;
        };
        let Some(pair) = target.variable().zip(source.variable()) else { continue };
        let [target, source] = [pair.0, pair.1].map(|id| Variable::new(routine, id));
        takers.insert(target);
        givers.insert(source);
        if let Action::Swap(..) = action {
            takers.insert(source);
            givers.insert(target);
        }
    }
    givers.intersection(&takers).map(|it| it.declaration(program).name.clone()).collect()
}

/// The names of these variables, and of those that are passed for them if they are parameters.
fn names_with_arguments(program: &Program, mut pending: Vec<Variable>) -> HashSet<Name> {
    let mut seen = HashSet::default();
    while let Some(variable) = pending.pop() {
        if seen.insert(variable) {
            let arguments = arguments_for(program, variable).into_iter();
            pending
                .extend(arguments.filter_map(|((routine, _), it)| Variable::behind(routine, it)));
        }
    }
    seen.into_iter().map(|it| it.declaration(program).name.clone()).collect()
}
