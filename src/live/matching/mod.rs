//! Finds the places of a program in its edited version, by structure: the same routine, the same
//! loop or label, and then the same statement.

pub mod callers;
mod data;
pub mod diff;
mod loops;
pub mod renames;
mod statements;

use std::cell::OnceCell;
use std::ops::Range;

use self::statements::{Counterpart, RoutinePair};
use super::text::structure::{branch_around, branch_from, starts_section};
use crate::basic::tree::{MAIN, Name, Program, Routine};
use crate::basic::{Move, Moves};

pub struct Matching {
    pub old: Program,
    pub new: Program,
    /// One for each old routine, made when it is first asked for.
    pairs: Vec<OnceCell<Option<RoutinePair>>>,
}

/// The index of a DEF, or of the main code if there is no name.
pub fn find_routine(program: &Program, name: Option<&Name>) -> Option<usize> {
    name.map_or(Some(MAIN), |name| program.routine_by_name.get(name).copied())
}

fn fingerprints(routine: &Routine) -> Vec<u64> {
    routine.body.iter().map(|statement| statement.fingerprint).collect()
}

impl Matching {
    pub fn new(mut old: Program, new: Program) -> Matching {
        // The last line that was typed at the prompt is no part of the program.
        old.routines.truncate(old.own_routine_count());
        Matching { pairs: old.routines.iter().map(|_| OnceCell::new()).collect(), old, new }
    }

    fn pair(&self, routine: usize) -> Option<&RoutinePair> {
        let make = || {
            let old = &self.old.routines[routine];
            let index = find_routine(&self.new, old.name.as_ref())?;
            Some(RoutinePair::new(old.clone(), self.new.routines[index].clone(), index))
        };
        self.pairs.get(routine)?.get_or_init(make).as_ref()
    }

    /// A place that was noted before EXEC replaced the slot's program may lie outside this one.
    fn pair_with(&self, routine: usize, statement: usize) -> Option<&RoutinePair> {
        self.pair(routine).filter(|pair| statement < pair.old.body.len())
    }

    /// The new routine and statement, if the statement is still there, edited or not.
    pub fn find_statement(&self, routine: usize, statement: usize) -> Option<(usize, usize)> {
        let pair = self.pair_with(routine, statement)?;
        Some((pair.new_index, pair.find(statement)?.statement()?))
    }

    /// As [`find_statement`](Self::find_statement), but the statement that follows it tells it from a
    /// copy that has been put just above.
    pub fn find_among_copies(&self, routine: usize, statement: usize) -> Option<(usize, usize)> {
        let pair = self.pair_with(routine, statement)?;
        let texts_at = |routine: &Routine, at: usize| {
            [at, at + 1].map(|at| routine.body.get(at).map(|it| it.fingerprint))
        };
        let wanted = texts_at(&pair.old, statement);
        let found = self.find_statement(routine, statement);
        if found.is_some_and(|(_, at)| texts_at(&pair.new, at) == wanted) {
            return found;
        }
        let only_place = |routine: &Routine| {
            let places = (0..routine.body.len()).filter(|&at| texts_at(routine, at) == wanted);
            if let [only] = Vec::from_iter(places)[..] { Some(only) } else { None }
        };
        only_place(&pair.old).and(only_place(&pair.new)).map(|at| (pair.new_index, at)).or(found)
    }

    /// The new routine, and the new body of the loop that had this one.
    pub fn find_loop(&self, routine: usize, body: &Range<usize>) -> Option<(usize, Range<usize>)> {
        let pair = self.pair(routine)?;
        Some((pair.new_index, pair.find_loop(body)?.body()))
    }

    /// The new routine, and the new statements of the branch that began at `first` and held `anchor`.
    /// There are none if the edit has put those two in different branches.
    pub fn find_branch(
        &self,
        routine: usize,
        first: usize,
        anchor: Option<usize>,
    ) -> Option<(usize, Range<usize>)> {
        let new = &self.pair(routine)?.new;
        let find = |statement: usize| Some(self.find_statement(routine, statement)?.1);
        let members = Vec::from_iter(anchor.into_iter().chain([first]).filter_map(find));
        let holds_all = |branch: &Range<usize>| members.iter().all(|it| branch.contains(it));
        let (index, arrival) = self.find_arrival(routine, first)?;
        // A new IF with the same condition, just above the old one, may have been taken for it.
        let around_anchor = || branch_around(new, *members.first()?, 0).filter(holds_all);
        Some((index, branch_from(new, arrival).filter(holds_all).or_else(around_anchor)?))
    }

    /// The new routine, and the place at which control arrives where it used to arrive at this
    /// statement. That is above any statements that have been inserted before it.
    pub fn find_arrival(&self, routine: usize, statement: usize) -> Option<(usize, usize)> {
        let pair = self.pair_with(routine, statement)?;
        let arrival = if starts_section(&pair.old, statement) {
            pair.find(statement)?.statement()?
        } else if let Some(previous) = statement.checked_sub(1) {
            match pair.find(previous)? {
                Counterpart::Same(at) | Counterpart::Edited(at) => at + 1,
                Counterpart::Gone { end, .. } => end,
            }
        } else {
            0
        };
        Some((pair.new_index, arrival.min(pair.new.body.len() - 1)))
    }
}

impl Moves for Matching {
    fn statement(&self, routine: usize, statement: usize) -> Option<(usize, Move)> {
        let pair = self.pair_with(routine, statement)?;
        let place = match pair.find(statement)? {
            Counterpart::Same(at) => Move::To(at),
            Counterpart::Edited(at) => Move::Near { before: at, after: at + 1 },
            Counterpart::Gone { start, end } => Move::Near { before: start, after: end },
        };
        Some((pair.new_index, place))
    }

    fn datum(&self, index: usize) -> usize {
        data::new_position(&self.old, &self.new, index.min(self.old.data.len()))
    }
}
