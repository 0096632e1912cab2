//! Which variables a statement assigns and mentions.

use foldhash::HashSet;
use smallvec::{SmallVec, smallvec};

use super::flow::{Place, name_of};
use crate::basic::tree::{self, Action, Expr, Invocation, Operator, Program, Term, VariableId};
use crate::basic::{Type, VariableName};

/// A variable of one version of a program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Global(usize),
    Local { routine: usize, index: usize },
}

impl Variable {
    pub fn new(routine: usize, id: VariableId) -> Variable {
        match id {
            VariableId::Global(index) => Variable::Global(index),
            VariableId::Local(index) => Variable::Local { routine, index },
        }
    }

    /// The variable that an expression is, or is an element of.
    pub fn behind(routine: usize, expr: &Expr) -> Option<Variable> {
        match &expr.kind {
            Term::Index(parts) => Variable::behind(routine, &parts[0]),
            _ => Some(Variable::new(routine, expr.variable()?)),
        }
    }

    pub fn declaration(self, program: &Program) -> &tree::Variable {
        match self {
            Variable::Global(index) => &program.globals.variables[index],
            Variable::Local { routine, index } => {
                &program.routines[routine].locals.variables[index]
            }
        }
    }

    pub fn name(self, program: &Program, slot: usize) -> VariableName {
        let routine = match self {
            Variable::Global(_) => None,
            Variable::Local { routine, .. } => program.routines[routine].name.clone(),
        };
        VariableName { slot, routine, name: self.declaration(program).name.clone() }
    }
}

/// Every statement of a program, with its place.
pub fn statements(program: &Program) -> impl Iterator<Item = (Place, &Action)> {
    let routines = program.routines[..program.own_routine_count()].iter().enumerate();
    routines.flat_map(|(index, routine)| {
        routine.body.iter().enumerate().map(move |(at, statement)| ((index, at), &statement.kind))
    })
}

/// What a statement stores into, each with the expression that it stores, if there is one.
pub fn stores(action: &Action) -> SmallVec<[(&Expr, Option<&Expr>); 2]> {
    match action {
        Action::Assign(target, value) => smallvec![(target, Some(value))],
        Action::Declare(items) => {
            items.iter().map(|(target, value)| (target, Some(value))).collect()
        }
        Action::Step(_, target, _) => smallvec![(target, None)],
        Action::Swap(first, second) => smallvec![(first, None), (second, None)],
        Action::Call(_, receivers) => receivers.iter().flatten().map(|it| (it, None)).collect(),
        Action::Read(targets) => targets.iter().map(|target| (target, None)).collect(),
        Action::For(head, ..) => smallvec![(&head.counter, None)],
        _ => smallvec![],
    }
}

/// The variables that a statement stores into, wholly or by element.
pub fn assigned(routine: usize, action: &Action) -> impl Iterator<Item = Variable> {
    stores(action).into_iter().filter_map(move |(target, _)| Variable::behind(routine, target))
}

/// These expressions, and all that lie inside them.
pub fn nodes<'a>(
    expressions: impl IntoIterator<Item = &'a Expr>,
) -> impl Iterator<Item = &'a Expr> {
    // Each edit walks the whole program several times, and SmallVec's `extend` is slower than `push`.
    let mut pending = SmallVec::<[&Expr; 16]>::new();
    expressions.into_iter().for_each(|expr| pending.push(expr));
    std::iter::from_fn(move || {
        let expr = pending.pop()?;
        expr.children().for_each(|child| pending.push(child));
        Some(expr)
    })
}

/// The variables in these expressions, once for each mention.
pub fn mentioned<'a>(
    routine: usize,
    expressions: impl IntoIterator<Item = &'a Expr>,
) -> impl Iterator<Item = Variable> {
    nodes(expressions).filter_map(move |expr| Some(Variable::new(routine, expr.variable()?)))
}

/// The operands of a chain as far as its first comparison, if it has one.
pub fn compared(expr: &Expr) -> Option<Vec<&Expr>> {
    let Term::Chain(_, rest) = &expr.kind else { return None };
    let comparison = rest.iter().position(|(operator, _)| operator.compares())?;
    Some(expr.children().take(comparison + 2).collect())
}

/// The two sides of an `==` or a `!=`.
pub fn equality(expr: &Expr) -> Option<[&Expr; 2]> {
    let Term::Chain(left, rest) = &expr.kind else { return None };
    let [(Operator::Equal | Operator::NotEqual, right), ..] = &rest[..] else { return None };
    Some([left, right])
}

/// The array that a PUSH or an UNSHIFT makes longer.
pub fn grown_array(routine: usize, invocation: &Invocation) -> Option<Variable> {
    let array = invocation.arguments.first()?.variable()?;
    matches!(name_of(&invocation.callee)?, "PUSH" | "UNSHIFT")
        .then_some(Variable::new(routine, array))
}

/// Whether a store works from the variable's old value, as `INC N` and `N=N*2` do. `N=MAX(N,2)` does
/// not, in that running it twice does no more than running it once.
pub fn accumulates(
    routine: usize,
    action: &Action,
    variable: Variable,
    value: Option<&Expr>,
) -> bool {
    let sums = nodes(value).filter(|expr| matches!(expr.kind, Term::Chain(..)));
    let mut operands = sums.flat_map(Expr::children);
    matches!(action, Action::Step(..))
        || operands.any(|it| Variable::behind(routine, it) == Some(variable))
}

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

/// Whether a statement counts a variable up or down.
pub fn steps(routine: usize, action: &Action, variable: Variable) -> bool {
    stores(action).into_iter().any(|(target, value)| {
        Variable::behind(routine, target) == Some(variable)
            && accumulates(routine, action, variable, value)
    })
}

/// Whether a statement takes from a variable, as `DEC LIVES` and `LIVES=LIVES-1` do.
pub fn counts_down(action: &Action) -> bool {
    match action {
        Action::Step(operator, ..) => *operator == Operator::Subtract,
        Action::Assign(target, Expr { kind: Term::Chain(first, rest), .. }) => {
            target.variable().is_some_and(|it| first.variable() == Some(it))
                && matches!(rest[..], [(Operator::Subtract, _)])
        }
        _ => false,
    }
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

/// The number that an expression is, if it is written out.
pub fn number_of(expr: &Expr) -> Option<f64> {
    if let Term::Constant(value) = expr.kind { value.to_real() } else { None }
}
