//! Where control can go, and what a statement calls.

use std::ops::Range;

use foldhash::HashSet;

use super::variables::{nodes, statements};
use crate::basic::tree::{Action, Callee, Expr, Invocation, MAIN, Program, Routine, Term};
use crate::basic::{Location, Region, Vm};

/// A routine's index, and a statement's index in it.
pub type Place = (usize, usize);

pub fn action_in(program: &Program, (routine, statement): Place) -> &Action {
    &program.routines[routine].body[statement].kind
}

pub fn fingerprint(program: &Program, (routine, statement): Place) -> u64 {
    program.routines[routine].body[statement].fingerprint
}

/// How many of a program's statements have a fingerprint.
pub fn count_of(program: &Program, text: u64) -> usize {
    statements(program).filter(|&(place, _)| fingerprint(program, place) == text).count()
}

/// What a statement tests, to choose the next.
pub fn condition(action: &Action) -> Option<&Expr> {
    match action {
        Action::If(it, _) | Action::Until(it, _) | Action::On { selector: it, .. } => Some(it),
        Action::Wend(it, _) => Some(it),
        _ => None,
    }
}

pub fn location_of(program: &Program, slot: usize, (routine, statement): Place) -> Location {
    let routine = &program.routines[routine];
    routine.location(slot, routine.body[statement].at)
}

/// The statements of one slot that a machine is in the middle of.
pub fn pending_in(vm: &Vm, slot: usize) -> Vec<Place> {
    let in_slot = vm.stack().into_iter().filter(|id| id.slot == slot);
    in_slot.map(|id| (id.routine, id.statement)).collect()
}

/// The statement of a label that is written out, if the routine has that label.
pub fn label_in(routine: &Routine, label: &Expr) -> Option<usize> {
    let Term::Text(text) = &label.kind else { return None };
    let name = String::from_utf16_lossy(text).to_ascii_uppercase();
    Some(routine.labels.get(name.as_str())?.statement)
}

/// The statements that one jumps to, where the text says. GOSUB is not counted.
pub fn jumps(routine: &Routine, statement: usize) -> Vec<usize> {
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

/// The statements of the same routine that can follow one.
pub fn successors(routine: &Routine, statement: usize) -> Vec<usize> {
    let mut next = jumps(routine, statement);
    if falls_through(&routine.body[statement].kind) {
        next.push(statement + 1);
    }
    next
}

/// Whether a statement is meant to be reached without a jump to its label. After ON GOTO it is not.
pub fn is_fallen_into(routine: &Routine, statement: usize) -> bool {
    let before = &routine.body[..statement];
    let is_on_goto = |action: &Action| matches!(action, Action::On { is_gosub: false, .. });
    before
        .last()
        .is_none_or(|previous| falls_through(&previous.kind) && !is_on_goto(&previous.kind))
        || before.iter().rev().take(NEARBY).any(|other| skips_to(&other.kind) == Some(statement))
}

/// How many statements back an IF or a BREAK that leads to a label is looked for.
const NEARBY: usize = 200;

fn skips_to(action: &Action) -> Option<usize> {
    if let Action::If(_, to) | Action::Jump(to) = action { Some(*to) } else { None }
}

pub fn falls_through(action: &Action) -> bool {
    match action {
        Action::Jump(_) | Action::Goto(_) | Action::Return(_) | Action::Leave | Action::End => {
            false
        }
        Action::Wend(condition, _) => !is_always_true(condition),
        _ => true,
    }
}

pub fn is_always_true(condition: &Expr) -> bool {
    matches!(condition.kind, Term::Constant(value) if value.to_real() != Some(0.0))
}

/// The commands and functions that a statement calls.
pub fn invocations(action: &Action) -> impl Iterator<Item = &Invocation> {
    let command = if let Action::Call(invocation, _) = action { Some(invocation) } else { None };
    let functions = nodes(action.expressions()).filter_map(|expr| match &expr.kind {
        Term::Call(invocation) => Some(&**invocation),
        _ => None,
    });
    command.into_iter().chain(functions)
}

/// The name of a command, function or DEF. CALL has none.
pub fn name_of(callee: &Callee) -> Option<&str> {
    match callee {
        Callee::Named(name) => Some(name),
        Callee::Statement(name) => Some(name),
        Callee::Computed => None,
    }
}

/// Whether a statement picks what it calls as it runs, as ON GOSUB, `GOSUB S$` and CALL do.
pub fn is_dispatch(action: &Action) -> bool {
    match action {
        Action::On { is_gosub, .. } => *is_gosub,
        Action::Gosub(label) => !matches!(label.kind, Term::Text(_)),
        Action::Call(invocation, _) => matches!(invocation.callee, Callee::Computed),
        _ => false,
    }
}

/// The first statements of the DEFs and subroutines that a statement calls by name.
pub fn callees(program: &Program, place @ (routine, _): Place) -> Vec<Place> {
    let action = action_in(program, place);
    let labels = match action {
        Action::Gosub(label) => std::slice::from_ref(label),
        Action::On { labels, is_gosub: true, .. } => labels,
        _ => &[],
    };
    let subroutine = |label| {
        let in_routine = |home: usize| Some((home, label_in(&program.routines[home], label)?));
        in_routine(routine).or_else(|| in_routine(MAIN))
    };
    let def = |invocation: &Invocation| {
        Some((*program.routine_by_name.get(name_of(&invocation.callee)?)?, 0))
    };
    let defs = invocations(action).filter_map(def);
    labels.iter().filter_map(subroutine).chain(defs).collect()
}

/// Everything that can still run, once the pending statements have finished.
pub fn still_reachable(program: &Program, pending: &[Place]) -> HashSet<Place> {
    let next = pending.iter().flat_map(|&place| following(program, place));
    reachable_from(program, next.chain(open_entries(program)).collect())
}

/// Some statements of a routine, and all that they call by name.
pub fn with_callees(program: &Program, routine: usize, statements: Range<usize>) -> HashSet<Place> {
    let own = statements.map(|statement| (routine, statement));
    let entries = own.clone().flat_map(|place| callees(program, place));
    let mut reached = reachable_from(program, entries.collect());
    reached.extend(own);
    reached
}

/// The statements that the program can reach only by leaving a loop, such as those of a death.
pub fn only_after(program: &Program, region: &Region) -> HashSet<Place> {
    let Region { routine, statements, .. } = region;
    let in_slot = region.callers.iter().filter(|id| id.slot == region.slot);
    let callers = Vec::from_iter(in_slot.map(|id| (id.routine, id.statement)));
    // A WHILE may skip its loop, but that is not the way that the game has taken.
    let body = &program.routines[*routine].body;
    let is_head = |&at: &usize| matches!(body[at].kind, Action::While(..) | Action::For(..));
    let first = statements.start.checked_sub(1).filter(is_head).unwrap_or(statements.start);
    let in_loop = Vec::from_iter((first..statements.end).map(|at| (*routine, at)));
    let next = |place: Place| {
        if place.0 == *routine && (first..statements.end).contains(&place.1) {
            Vec::new()
        } else if callers.contains(&place) {
            callees(program, place)
        } else {
            next_places(program, place)
        }
    };
    let exits = in_loop.iter().chain(&callers).flat_map(|&place| following(program, place));
    let mut after = closure(exits.collect(), next);
    for place in closure(vec![(MAIN, 0)], next).iter().chain(&in_loop) {
        after.remove(place);
    }
    after
}

/// Where control can go from some places, passing over the calls on its way.
pub fn reachable_without_calls(program: &Program, places: Vec<Place>) -> HashSet<Place> {
    closure(places, |place| following(program, place).collect())
}

fn reachable_from(program: &Program, places: Vec<Place>) -> HashSet<Place> {
    closure(places, |place| next_places(program, place))
}

/// Some places, and all that `next` leads to from them.
fn closure(mut queue: Vec<Place>, next: impl Fn(Place) -> Vec<Place>) -> HashSet<Place> {
    let mut reached = HashSet::default();
    while let Some(place) = queue.pop() {
        if reached.insert(place) {
            queue.extend(next(place));
        }
    }
    reached
}

fn next_places(program: &Program, place: Place) -> Vec<Place> {
    following(program, place).chain(callees(program, place)).collect()
}

fn following(
    program: &Program,
    (routine, statement): Place,
) -> impl Iterator<Item = Place> + use<> {
    let statements = successors(&program.routines[routine], statement);
    statements.into_iter().map(move |next| (routine, next))
}

/// What CALL, a callback, a computed label or another slot may reach at any time: the COMMON DEFs,
/// and the DEFs and subroutines that the text never names.
fn open_entries(program: &Program) -> Vec<Place> {
    let mut named = HashSet::default();
    let mut entries = Vec::new();
    for (index, routine) in program.routines.iter().enumerate() {
        for statement in 0..routine.body.len() {
            named.extend(callees(program, (index, statement)));
            named.extend(jumps(routine, statement).into_iter().map(|to| (index, to)));
        }
        if index != MAIN {
            entries.push((index, 0));
        }
        let labels = routine.labels.values().map(|label| label.statement);
        entries.extend(labels.filter(|&at| !is_fallen_into(routine, at)).map(|at| (index, at)));
    }
    let is_common = |&(routine, _): &Place| program.routines[routine].header.is_common;
    entries.retain(|entry| is_common(entry) || !named.contains(entry));
    entries
}
