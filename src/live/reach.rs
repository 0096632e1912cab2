//! Tells set-up code from code that is still in play.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::flow::{Spot, calls, conditionals, falls_into, innermost_loop, jumps, next, spots};
use crate::basic::tree::{Action, MAIN, Program};
use crate::basic::{Position, Vm};

/// Where a program is, and where it can go.
pub(super) struct Reach<'a> {
    pub program: &'a Program,
    pub slot: usize,
    /// Outermost first.
    pub positions: Vec<Position>,
    /// The innermost loop that it is going round, with the routine that has it.
    running_loop: Option<(usize, RangeInclusive<usize>)>,
    from_start: HashSet<Spot>,
    from_now: HashSet<Spot>,
    /// What has surely run on the way to the running loop, and is not called in each of its passes.
    set_up: HashSet<Spot>,
}

impl<'a> Reach<'a> {
    pub fn new(program: &'a Program, slot: usize, vm: &Vm) -> Reach<'a> {
        let positions: Vec<Position> =
            vm.positions().filter(|position| position.slot == slot).collect();
        let named: HashSet<Spot> = spots(program)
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
        let anywhere = |spot| onward(program, spot);
        let from_now = explore(now.chain(unnamed).chain(common).collect(), anywhere);
        let from_start = explore(vec![(MAIN, 0)], anywhere);
        let running_loop =
            positions.iter().rev().find_map(|&Position { routine, statement, .. }| {
                let body = innermost_loop(&program.routines[routine], statement)?;
                let foot = &program.routines[routine].body[*body.end()].kind;
                let has_head = matches!(foot, Action::Wend(..) | Action::Next(..));
                Some((routine, body.start() - usize::from(has_head)..=*body.end()))
            });
        let set_up = HashSet::default();
        let reach = Reach { program, slot, positions, running_loop, from_start, from_now, set_up };
        let conditional = reach.conditionals();
        let set_up = &reach.on_the_way_here(&conditional) - &reach.in_each_pass(&conditional);
        Reach { set_up, ..reach }
    }

    /// It has run, and cannot run again.
    pub fn is_past(&self, spot @ (routine, statement): Spot) -> bool {
        // A WHILE's condition is tested again at its WEND.
        let again = match self.program.routines[routine].body[statement].kind {
            Action::While(_, wend) => (routine, wend),
            _ => spot,
        };
        self.from_start.contains(&spot) && !self.from_now.contains(&again)
    }

    /// It is past, or runs again only when something happens, such as a new game.
    pub fn is_set_up(&self, spot: Spot) -> bool {
        self.is_past(spot) || self.set_up.contains(&spot)
    }

    pub fn is_in_running_loop(&self, (routine, statement): Spot) -> bool {
        matches!(&self.running_loop, Some((home, body)) if *home == routine && body.contains(&statement))
    }

    /// What must have run for the program to come to where it is.
    fn on_the_way_here(&self, conditional: &[Vec<bool>]) -> HashSet<Spot> {
        let pending: HashSet<Spot> =
            self.positions.iter().map(|position| (position.routine, position.statement)).collect();
        let mut passed = explore(vec![(MAIN, 0)], |spot @ (index, statement)| {
            let routine = &self.program.routines[index];
            let action = &routine.body[statement].kind;
            let after = (statement + 1 < routine.body.len()).then_some((index, statement + 1));
            let goes_back = || jumps(routine, statement).first().is_some_and(|&to| to < statement);
            match action {
                _ if self.is_in_running_loop(spot) => Vec::new(),
                Action::On { is_gosub: false, .. } | Action::Return(_) => Vec::new(),
                Action::Goto(_) if conditional[index][statement] && !goes_back() => Vec::new(),
                _ if conditional[index][statement] => Vec::from_iter(after),
                Action::On { .. } => Vec::from_iter(after.filter(|_| !pending.contains(&spot))),
                _ if pending.contains(&spot) => calls(self.program, spot),
                Action::Goto(_) | Action::End => next(self.program, spot),
                _ => calls(self.program, spot).into_iter().chain(after).collect(),
            }
        });
        passed.retain(|&(routine, statement)| !conditional[routine][statement]);
        passed
    }

    /// The running loop, and what it calls whatever happens.
    fn in_each_pass(&self, conditional: &[Vec<bool>]) -> HashSet<Spot> {
        let Some((home, body)) = self.running_loop.clone() else { return HashSet::default() };
        explore(body.map(|statement| (home, statement)).collect(), |spot| {
            let mut spots =
                if self.is_in_running_loop(spot) { Vec::new() } else { next(self.program, spot) };
            if !conditional[spot.0][spot.1] {
                spots.extend(calls(self.program, spot));
            }
            spots
        })
    }

    fn conditionals(&self) -> Vec<Vec<bool>> {
        let mut entered = vec![Vec::new(); self.program.routines.len()];
        self.positions.iter().for_each(|at| entered[at.routine].push(at.statement));
        let routines = self.program.routines.iter().zip(entered);
        let each = routines.map(|(routine, mut entered)| {
            entered.sort();
            entered.dedup();
            conditionals(routine, &entered)
        });
        each.collect()
    }
}

fn onward(program: &Program, spot: Spot) -> Vec<Spot> {
    [next(program, spot), calls(program, spot)].concat()
}

fn explore(mut pending: Vec<Spot>, from: impl Fn(Spot) -> Vec<Spot>) -> HashSet<Spot> {
    let mut reached = HashSet::default();
    while let Some(spot) = pending.pop() {
        if reached.insert(spot) {
            pending.extend(from(spot));
        }
    }
    reached
}
