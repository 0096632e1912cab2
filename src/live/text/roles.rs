//! What a whole program uses a variable for, as far as its stores show.

use foldhash::HashSet;

use super::flow::{Place, action_in, name_of};
use super::variables::{
    Variable, accumulates, counts_down, mentioned, nodes, number_of, statements, steps, stores,
};
use crate::basic::Type;
use crate::basic::tree::{Action, Expr, Name, Operator, Program, Term};

/// Every store into a variable or its elements, with the expression that it stores.
pub fn stores_into(
    program: &Program,
    variable: Variable,
) -> impl Iterator<Item = (&Action, Option<&Expr>)> {
    statements(program).flat_map(move |((routine, _), action)| {
        let all = stores(action).into_iter();
        let own =
            all.filter(move |(target, _)| Variable::behind(routine, target) == Some(variable));
        own.map(move |(_, value)| (action, value))
    })
}

/// The variables that FOR loops count with.
pub fn for_counters(program: &Program) -> HashSet<Variable> {
    let counters = statements(program).filter_map(|((routine, _), action)| match action {
        Action::For(head, ..) => Variable::behind(routine, &head.counter),
        _ => None,
    });
    counters.collect()
}

/// Whether the program counts a variable up or down anywhere.
pub fn is_stepped(program: &Program, variable: Variable) -> bool {
    statements(program).any(|((routine, _), action)| steps(routine, action, variable))
}

/// The variables that have a store which passes a test. It is given the store's value, if there is one.
fn stored_by(
    program: &Program,
    test: impl Fn(usize, &Action, Variable, Option<&Expr>) -> bool,
) -> HashSet<Variable> {
    let mut found = HashSet::default();
    for ((routine, _), action) in statements(program) {
        for (target, value) in stores(action) {
            found.extend(
                Variable::behind(routine, target).filter(|&it| test(routine, action, it, value)),
            );
        }
    }
    found
}

/// The variables that a program does more with than declare.
pub fn all_assigned(program: &Program) -> HashSet<Variable> {
    stored_by(program, |_, action, _, _| !matches!(action, Action::Declare(_)))
}

/// The variables that a program counts up or down.
pub fn all_stepped(program: &Program) -> HashSet<Variable> {
    stored_by(program, accumulates)
}

pub fn all_counted_down(program: &Program) -> HashSet<Variable> {
    stored_by(program, |_, action, _, _| counts_down(action))
}

/// The variables that are given a product, as in `LEFT=ROWS*COLUMNS`.
pub fn products(program: &Program) -> HashSet<Variable> {
    stored_by(program, |_, _, _, value| value.is_some_and(is_multiplication))
}

/// The names of the globals among some variables.
pub fn global_names(program: &Program, variables: HashSet<Variable>) -> HashSet<&Name> {
    let globals = variables.into_iter().filter(|it| matches!(it, Variable::Global(_)));
    globals.map(|it| &it.declaration(program).name).collect()
}

fn is_multiplication(value: &Expr) -> bool {
    matches!(&value.kind, Term::Chain(_, rest) if matches!(rest[..], [(Operator::Multiply, _)]))
}

/// Whether the program replaces single characters of a string, or of the strings of an array.
pub fn is_edited_in_place(program: &Program, variable: Variable) -> bool {
    let is_character = |target: &Expr| {
        let Term::Index(parts) = &target.kind else { return false };
        variable.declaration(program).ty == Type::Text || matches!(parts[0].kind, Term::Index(_))
    };
    let is_substitution =
        |term: &Term| matches!(term, Term::Call(call) if name_of(&call.callee) == Some("SUBST$"));
    statements(program).any(|((routine, _), action)| {
        stores(action).into_iter().any(|(target, value)| {
            Variable::behind(routine, target) == Some(variable)
                && (is_character(target) || value.is_some_and(|it| it.contains(&is_substitution)))
        })
    })
}

/// Whether a store only empties a variable.
fn starts_from_zero(value: Option<&Expr>) -> bool {
    value.is_some_and(|it| number_of(it) == Some(0.0) || matches!(it.kind, Term::NewArray(..)))
}

/// The variables that start from 0, and then change only from the values that they have.
pub fn tallies(program: &Program) -> HashSet<Variable> {
    let given_values = stored_by(program, |routine, action, variable, value| {
        !accumulates(routine, action, variable, value) && !starts_from_zero(value)
    });
    &all_stepped(program) - &given_values
}

/// Whether a variable counts things that come and go: it starts from 0, and goes up and down by one.
pub fn is_head_count(program: &Program, variable: Variable) -> bool {
    let mut directions = Vec::new();
    for (action, value) in stores_into(program, variable) {
        match action {
            Action::Step(operator, _, amount) if number_of(amount) == Some(1.0) => {
                directions.push(*operator);
            }
            _ if starts_from_zero(value) => {}
            _ => return false,
        }
    }
    directions.contains(&Operator::Add) && directions.contains(&Operator::Subtract)
}

/// The variables from which a program works a bit out, as N in `1<<N` and `POW(2,N)`.
pub fn bit_numbers(program: &Program) -> HashSet<Variable> {
    let mut numbers = HashSet::default();
    for ((routine, _), action) in statements(program) {
        for expr in nodes(action.expressions()) {
            if let Term::Chain(_, rest) = &expr.kind {
                let is_shift = |it| matches!(it, Operator::ShiftLeft | Operator::ShiftRight);
                let shifts = rest.iter().filter(|&&(operator, _)| is_shift(operator));
                numbers.extend(mentioned(routine, shifts.map(|(_, amount)| amount)));
            } else if let Term::Call(call) = &expr.kind
                && name_of(&call.callee) == Some("POW")
            {
                numbers.extend(mentioned(routine, call.arguments.iter().skip(1)));
            }
        }
    }
    numbers
}

/// Whether a statement is an IF that runs a timer, as `IF FLASH THEN DEC FLASH` does.
pub fn runs_timer(program: &Program, place @ (routine, test): Place, variable: Variable) -> bool {
    let &Action::If(ref condition, end) = action_in(program, place) else { return false };
    mentioned(routine, [condition]).any(|it| it == variable)
        && (test..end).any(|at| steps(routine, action_in(program, (routine, at)), variable))
}

/// Whether a string only ever repeats a text, as a row of hearts does after `HEARTS$="*"*LIVES`.
pub fn is_gauge(program: &Program, variable: Variable) -> bool {
    let is_repetition = |value: &Expr| {
        is_multiplication(value) || matches!(&value.kind, Term::Text(text) if text.is_empty())
    };
    variable.declaration(program).ty == Type::Text
        && stores_into(program, variable).all(|(_, value)| value.is_some_and(is_repetition))
}
