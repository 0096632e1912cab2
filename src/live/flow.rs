//! Where control can go, as far as a program's text says.

use std::ops::RangeInclusive;

use crate::basic::tree::{Action, Callee, Expr, MAIN, Program, Routine, Term};

/// A routine's index, and a statement's in it.
pub(super) type Spot = (usize, usize);

pub(super) fn spots(program: &Program) -> impl Iterator<Item = Spot> {
    let routines = program.routines.iter().enumerate();
    routines.flat_map(|(index, routine)| (0..routine.body.len()).map(move |at| (index, at)))
}

fn label_in(routine: &Routine, label: &Expr) -> Option<usize> {
    let Term::Text(text) = &label.kind else { return None };
    Some(
        routine.labels.get(String::from_utf16_lossy(text).to_ascii_uppercase().as_str())?.statement,
    )
}

/// The statements that one jumps to, where the text says; GOSUB aside.
pub(super) fn jumps(routine: &Routine, statement: usize) -> Vec<usize> {
    match &routine.body[statement].kind {
        Action::If(_, to) | Action::Jump(to) | Action::Until(_, to) => vec![*to],
        Action::For(.., other)
        | Action::While(_, other)
        | Action::Next(_, other)
        | Action::Wend(_, other) => vec![other + 1],
        Action::Goto(label) => Vec::from_iter(label_in(routine, label)),
        Action::On { labels, is_gosub: false, .. } => {
            labels.iter().filter_map(|label| label_in(routine, label)).collect()
        }
        _ => Vec::new(),
    }
}

/// The statements of the tightest loop around one, whether it is made with a block or with GOTO.
pub(super) fn innermost_loop(routine: &Routine, statement: usize) -> Option<RangeInclusive<usize>> {
    let (mut tightest, mut branch_end) = (None, 0);
    for end in statement..routine.body.len() {
        let start = jumps(routine, end).into_iter().filter(|&to| to <= statement).max();
        tightest = tightest.max(start.map(|start| (start, end)));
        // One under an IF may be a way out of the loop, such as back to a title.
        if start.is_some() && end >= branch_end {
            break;
        }
        branch_end = branch_end.max(end_of_branch(&routine.body[end].kind));
    }
    tightest.map(|(start, end)| start..=end)
}

/// The statement after those that this one may skip, or 0.
fn end_of_branch(action: &Action) -> usize {
    if let Action::If(_, to) | Action::Jump(to) = action { *to } else { 0 }
}

/// For each statement, whether it is under an IF or ELSE that none of `entered` is under.
pub(super) fn conditionals(routine: &Routine, entered: &[usize]) -> Vec<bool> {
    let mut branch_end = 0;
    let statements = routine.body.iter().enumerate().map(|(index, statement)| {
        let (is_conditional, end) = (index < branch_end, end_of_branch(&statement.kind));
        if !entered.iter().any(|at| (index + 1..end).contains(at)) {
            branch_end = branch_end.max(end);
        }
        is_conditional
    });
    statements.collect()
}

pub(super) fn falls_into(routine: &Routine, statement: usize) -> bool {
    statement.checked_sub(1).is_none_or(|previous| falls_through(&routine.body[previous].kind))
}

fn falls_through(action: &Action) -> bool {
    let is_true = |condition: &Expr| matches!(condition.kind, Term::Constant(value) if value.to_real() != Some(0.0));
    match action {
        Action::Jump(_) | Action::Goto(_) | Action::Return(_) | Action::Leave | Action::End => {
            false
        }
        Action::Wend(condition, _) => !is_true(condition),
        _ => true,
    }
}

/// The statements of the same routine that can follow one.
pub(super) fn next(program: &Program, (index, statement): Spot) -> Vec<Spot> {
    let routine = &program.routines[index];
    let onward = falls_through(&routine.body[statement].kind).then_some(statement + 1);
    jumps(routine, statement).into_iter().chain(onward).map(|to| (index, to)).collect()
}

/// The DEFs and subroutines that a statement calls by name.
pub(super) fn calls(program: &Program, (index, statement): Spot) -> Vec<Spot> {
    let action = &program.routines[index].body[statement].kind;
    let labels = match action {
        Action::Gosub(label) => std::slice::from_ref(label),
        Action::On { labels, is_gosub: true, .. } => labels,
        _ => &[],
    };
    let subroutine = |label| {
        [index, MAIN]
            .into_iter()
            .find_map(|home| Some((home, label_in(&program.routines[home], label)?)))
    };
    let mut spots: Vec<Spot> = labels.iter().filter_map(subroutine).collect();
    let mut note = |callee: &Callee| {
        if let Callee::Named(name) = callee {
            spots.extend(program.routine_by_name.get(name).map(|&routine| (routine, 0)));
        }
    };
    if let Action::Call(invocation, _) = action {
        note(&invocation.callee);
    }
    let mut pending = action.expressions();
    while let Some(expr) = pending.pop() {
        pending.extend(expr.children());
        if let Term::Call(invocation) = &expr.kind {
            note(&invocation.callee);
        }
    }
    spots
}
