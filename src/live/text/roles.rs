//! What a whole program uses a variable for, as far as its stores show.

use foldhash::HashSet;

use super::flow::name_of;
use super::variables::{
    Variable, accumulates, counts_down, nodes, number_of, statements, steps, stores,
};
use crate::basic::Type;
use crate::basic::tree::{Action, Expr, Operator, Program, Term};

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

/// Whether the program takes from a variable anywhere.
pub fn is_counted_down(program: &Program, variable: Variable) -> bool {
    stores_into(program, variable).any(|(action, _)| counts_down(action))
}

/// Whether a variable is given a product anywhere, as in `LEFT=ROWS*COLUMNS`.
pub fn is_product(program: &Program, variable: Variable) -> bool {
    stores_into(program, variable).any(|(_, value)| value.is_some_and(is_multiplication))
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
    let mut stepped = HashSet::default();
    let mut assigned = HashSet::default();
    for ((routine, _), action) in statements(program) {
        for (target, value) in stores(action) {
            let Some(variable) = Variable::behind(routine, target) else { continue };
            if accumulates(routine, action, variable, value) {
                stepped.insert(variable);
            } else if !starts_from_zero(value) {
                assigned.insert(variable);
            }
        }
    }
    &stepped - &assigned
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

/// Whether a program works a bit out from its number, as `1<<N` and `POW(2,N)` do.
pub fn uses_bit_masks(program: &Program) -> bool {
    let is_bit = |expr: &Expr| match &expr.kind {
        Term::Chain(_, rest) => rest.iter().any(|(operator, amount)| {
            matches!(operator, Operator::ShiftLeft | Operator::ShiftRight)
                && number_of(amount).is_none()
        }),
        Term::Call(call) => {
            name_of(&call.callee) == Some("POW")
                && call.arguments.first().and_then(number_of) == Some(2.0)
        }
        _ => false,
    };
    statements(program).any(|(_, action)| nodes(action.expressions()).any(is_bit))
}

/// Whether a string only ever repeats a text, as a row of hearts does after `HEARTS$="*"*LIVES`.
pub fn is_gauge(program: &Program, variable: Variable) -> bool {
    let is_repetition = |value: &Expr| {
        is_multiplication(value) || matches!(&value.kind, Term::Text(text) if text.is_empty())
    };
    variable.declaration(program).ty == Type::Text
        && stores_into(program, variable).all(|(_, value)| value.is_some_and(is_repetition))
}
