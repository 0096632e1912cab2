//! Which variables a statement assigns and mentions.

use smallvec::{SmallVec, smallvec};

use super::flow::{Place, name_of};
use crate::basic::VariableName;
use crate::basic::tree::{self, Action, Expr, Invocation, Operator, Program, Term, VariableId};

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

/// The variables that a statement mentions, and does not store into.
pub fn read_by(routine: usize, action: &Action) -> impl Iterator<Item = Variable> {
    let is_own = move |variable| assigned(routine, action).any(|it| it == variable);
    mentioned(routine, action.expressions()).filter(move |&it| !is_own(it))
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

/// The number that an expression is, if it is written out.
pub fn number_of(expr: &Expr) -> Option<f64> {
    if let Term::Constant(value) = expr.kind { value.to_real() } else { None }
}
