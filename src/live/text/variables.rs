//! Which variables a statement assigns and mentions.

use foldhash::{HashMap, HashSet};

use super::flow::Place;
use crate::basic::VariableName;
use crate::basic::tree::{self, Action, Expr, MAIN, Name, Program, Term, VariableId};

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
pub fn stores(action: &Action) -> Vec<(&Expr, Option<&Expr>)> {
    match action {
        Action::Assign(target, value) => vec![(target, Some(value))],
        Action::Declare(items) => {
            items.iter().map(|(target, value)| (target, Some(value))).collect()
        }
        Action::Step(_, target, _) => vec![(target, None)],
        Action::Swap(first, second) => vec![(first, None), (second, None)],
        Action::Call(_, receivers) => receivers.iter().flatten().map(|it| (it, None)).collect(),
        Action::Read(targets) => targets.iter().map(|target| (target, None)).collect(),
        Action::For(head, ..) => vec![(&head.counter, None)],
        _ => Vec::new(),
    }
}

/// The variables that a statement stores into, wholly or by element.
pub fn assigned(routine: usize, action: &Action) -> impl Iterator<Item = Variable> {
    stores(action).into_iter().filter_map(move |(target, _)| Variable::behind(routine, target))
}

/// These expressions, and all that lie inside them.
pub fn nodes(mut pending: Vec<&Expr>) -> impl Iterator<Item = &Expr> {
    std::iter::from_fn(move || {
        let expr = pending.pop()?;
        pending.extend(expr.children());
        Some(expr)
    })
}

/// The variables in these expressions, once for each mention.
pub fn mentioned(routine: usize, expressions: Vec<&Expr>) -> impl Iterator<Item = Variable> {
    nodes(expressions).filter_map(move |expr| Some(Variable::new(routine, expr.variable()?)))
}

/// The names of the arrays that seem to be the columns of one table: a FOR loop or a DEF subscripts
/// them with the same variable.
pub fn tables(program: &Program) -> Vec<HashSet<Name>> {
    let mut tables: HashMap<(Place, Variable), HashSet<Name>> = HashMap::default();
    let mut last_next = (MAIN, 0);
    for (place @ (routine, _), action) in statements(program) {
        if let Action::For(.., next) = action {
            last_next = last_next.max((routine, *next));
        }
        let scope = match routine {
            _ if place < last_next => last_next,
            MAIN => continue,
            _ => (routine, 0),
        };
        for expr in nodes(action.expressions()) {
            if let Term::Index(parts) = &expr.kind
                && let (Some(array), Some(row)) = (parts[0].variable(), parts[1].variable())
            {
                let name = Variable::new(routine, array).declaration(program).name.clone();
                tables.entry((scope, Variable::new(routine, row))).or_default().insert(name);
            }
        }
    }
    tables.into_values().collect()
}
