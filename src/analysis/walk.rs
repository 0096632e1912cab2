//! Visits the parts of a parsed program.

use crate::basic::tree::{Action, Callee, Expr, Invocation, Program, Statement, Term};

/// Every statement, after the index of its routine.
pub(super) fn statements(program: &Program) -> impl Iterator<Item = (usize, &Statement)> {
    let routines = program.routines.iter().enumerate();
    routines.flat_map(|(index, routine)| routine.body.iter().map(move |it| (index, it)))
}

/// Visits every expression, with the index of its routine.
pub(super) fn expressions<'a>(program: &'a Program, mut visit: impl FnMut(usize, &'a Expr)) {
    let mut pending = Vec::new();
    for (routine, statement) in statements(program) {
        pending.extend(statement.kind.expressions());
        while let Some(expr) = pending.pop() {
            visit(routine, expr);
            pending.extend(expr.children());
        }
    }
}

/// A call of a command or a function.
pub(super) struct Call<'a> {
    pub routine: usize,
    /// The offset of its first token.
    pub at: usize,
    pub invocation: &'a Invocation,
}

impl<'a> Call<'a> {
    /// The name that it is written with. CALL, PRINT and the like have an empty one.
    pub fn name(&self) -> &'a str {
        if let Callee::Named(name) = &self.invocation.callee { name } else { "" }
    }

    /// An argument that is a literal string, in upper case.
    pub fn string(&self, index: usize) -> Option<String> {
        literal(self.invocation.arguments.get(index)?)
    }
}

pub(super) fn calls(program: &Program) -> Vec<Call<'_>> {
    let mut calls = Vec::new();
    for (routine, statement) in statements(program) {
        if let Action::Call(invocation, _) = &statement.kind {
            calls.push(Call { routine, at: statement.at as usize, invocation });
        }
    }
    expressions(program, |routine, expr| {
        if let Term::Call(invocation) = &expr.kind {
            calls.push(Call { routine, at: expr.at as usize, invocation });
        }
    });
    calls
}

/// A literal string or a label, in upper case.
pub(super) fn literal(expr: &Expr) -> Option<String> {
    let Term::Text(text) = &expr.kind else { return None };
    Some(String::from_utf16_lossy(text).to_ascii_uppercase())
}

/// The variables and elements that a statement assigns.
pub(super) fn targets(action: &Action) -> Vec<&Expr> {
    match action {
        Action::Assign(target, _) | Action::Step(_, target, _) => vec![target],
        Action::Swap(first, second) => vec![first, second],
        Action::Declare(items) => items.iter().map(|(target, _)| target).collect(),
        Action::Call(_, receivers) => receivers.iter().flatten().collect(),
        Action::Read(targets) => targets.iter().collect(),
        Action::For(head, ..) => vec![&head.counter],
        _ => Vec::new(),
    }
}

/// What an element belongs to. Any other expression is its own base.
pub(super) fn base(expr: &Expr) -> &Expr {
    if let Term::Index(parts) = &expr.kind { base(&parts[0]) } else { expr }
}
