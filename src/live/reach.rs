//! Tells set-up code, which has run and will not run again, from code that is still in play.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use crate::basic::tree::{Action, Callee, Expr, MAIN, Program, Routine, Term};
use crate::basic::{Position, Vm};

/// A routine's index, and a statement's in it.
pub(super) type Spot = (usize, usize);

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
    (statement..routine.body.len()).find_map(|end| {
        Some(jumps(routine, end).into_iter().filter(|&to| to <= statement).max()?..=end)
    })
}

/// Where a program is, and where it can go.
pub(super) struct Reach<'a> {
    pub program: &'a Program,
    pub slot: usize,
    /// Outermost first.
    pub positions: Vec<Position>,
    from_start: HashSet<Spot>,
    from_now: HashSet<Spot>,
}

impl<'a> Reach<'a> {
    pub fn new(program: &'a Program, slot: usize, vm: &Vm) -> Reach<'a> {
        let positions: Vec<Position> =
            vm.positions().filter(|position| position.slot == slot).collect();
        let spots = || {
            (0..program.routines.len()).flat_map(|routine| {
                (0..program.routines[routine].body.len()).map(move |at| (routine, at))
            })
        };
        let named: HashSet<Spot> = spots()
            .flat_map(|spot| {
                let jumps = jumps(&program.routines[spot.0], spot.1)
                    .into_iter()
                    .map(move |to| (spot.0, to));
                calls(program, spot).into_iter().chain(jumps)
            })
            .collect();
        // What the text never names is taken to be reached by CALL, a callback or another slot, at any time.
        let defs = (MAIN + 1..program.routines.len()).map(|routine| (routine, 0));
        let labels = program.routines.iter().enumerate().flat_map(|(index, routine)| {
            routine.labels.values().map(move |label| (index, label.statement))
        });
        let is_entry = |&(routine, statement): &Spot| {
            statement == 0 && routine != MAIN || !falls_into(&program.routines[routine], statement)
        };
        let unnamed = defs.chain(labels).filter(|spot| !named.contains(spot)).filter(is_entry);
        let common = (0..program.routines.len())
            .filter(|&routine| program.routines[routine].header.is_common)
            .map(|routine| (routine, 0));
        let now = positions.iter().flat_map(|position| {
            let spot = (position.routine, position.statement);
            if position.is_inside { next(program, spot) } else { vec![spot] }
        });
        let from_now = explore(program, now.chain(unnamed).chain(common).collect());
        Reach { program, slot, from_start: explore(program, vec![(MAIN, 0)]), from_now, positions }
    }

    pub fn is_past(&self, spot: Spot) -> bool {
        self.from_start.contains(&spot) && !self.from_now.contains(&spot)
    }
}

fn falls_into(routine: &Routine, statement: usize) -> bool {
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
fn next(program: &Program, (index, statement): Spot) -> Vec<Spot> {
    let routine = &program.routines[index];
    let onward = falls_through(&routine.body[statement].kind).then_some(statement + 1);
    jumps(routine, statement).into_iter().chain(onward).map(|to| (index, to)).collect()
}

/// The DEFs and subroutines that a statement calls by name.
fn calls(program: &Program, (index, statement): Spot) -> Vec<Spot> {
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

fn explore(program: &Program, mut pending: Vec<Spot>) -> HashSet<Spot> {
    let mut reached = HashSet::default();
    while let Some(spot) = pending.pop() {
        if reached.insert(spot) {
            pending.extend(next(program, spot).into_iter().chain(calls(program, spot)));
        }
    }
    reached
}
