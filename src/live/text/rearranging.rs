//! Which arrays a program can rearrange. Among equal values, that leaves no trace in the array.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::arguments::Arguments;
use super::flow::{invocations, name_of};
use super::variables::{Variable, statements, stores};
use crate::basic::tree::{Action, Name, Program, Term};

/// The variables whose rows some statement moves to other subscripts, or takes away.
pub fn with_moving_rows(program: &Program) -> HashSet<Name> {
    let mut found = queue_variables(program);
    // Each target with the variable from which it takes values as they are.
    let mut copies = HashSet::default();
    let mut computed = HashSet::default();
    for ((routine, _), action) in statements(program) {
        let behind = |expr| Variable::behind(routine, expr);
        for (target, value) in stores(action) {
            let Some(variable) = behind(target) else { continue };
            if let (Action::Swap(..), Term::Index(_)) = (action, &target.kind) {
                found.push(variable);
            } else if let Some(source) = value.and_then(behind) {
                copies.insert((variable, source));
            } else if !matches!(action, Action::Declare(_)) {
                computed.insert(variable);
            }
        }
        for invocation in invocations(action) {
            let whole = invocation.arguments.iter().filter(|it| it.variable().is_some());
            let mut variables = whole.filter_map(behind);
            match name_of(&invocation.callee) {
                Some("SORT" | "RSORT") => found.extend(variables),
                Some("COPY") => {
                    let target = variables.next();
                    copies.extend(variables.filter_map(|source| Some((target?, source))));
                }
                _ => {}
            }
        }
    }
    // Values come back to their array at once, or by way of a variable that only carries them.
    let comes_back = |&&(array, carrier): &&(Variable, Variable)| {
        array == carrier || copies.contains(&(carrier, array)) && !computed.contains(&carrier)
    };
    found.extend(copies.iter().filter(comes_back).map(|&(array, _)| array));
    names_with_arguments(program, found)
}

/// The variables that some statement uses as a queue or a stack.
pub fn queues(program: &Program) -> HashSet<Name> {
    names_with_arguments(program, queue_variables(program))
}

fn queue_variables(program: &Program) -> Vec<Variable> {
    let mut found = Vec::new();
    for ((routine, _), action) in statements(program) {
        for invocation in invocations(action) {
            if let Some("SHIFT" | "UNSHIFT" | "POP") = name_of(&invocation.callee) {
                let array = invocation.arguments.first();
                found.extend(array.and_then(|it| Variable::behind(routine, it)));
            }
        }
    }
    found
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
    let arguments = LazyCell::new(|| Arguments::new(program));
    let mut seen = HashSet::default();
    while let Some(variable) = pending.pop() {
        if seen.insert(variable) {
            let passed = arguments.passed_for(variable);
            pending.extend(passed.filter_map(|((routine, _), it)| Variable::behind(routine, it)));
        }
    }
    seen.into_iter().map(|it| it.declaration(program).name.clone()).collect()
}
