//! Pairs the statements and DATA of a program with those of its edited version.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::flow::innermost_loop;
use crate::basic::tree::{Action, Callee, MAIN, Program, Routine};
use crate::basic::{Move, Moves};

/// A run of the old items, and what stands in its place.
pub(super) struct Hunk {
    pub is_same: bool,
    pub old: Range<usize>,
    pub new: Range<usize>,
}

fn hunks<T: Ord + Hash>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let (mut old_end, mut new_end) = (0, 0);
    let mut hunks: Vec<Hunk> = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, old, new) {
        let (is_same, old_start, new_start) = (change.tag() == DiffTag::Equal, old_end, new_end);
        (old_end, new_end) =
            (old_end + change.old_range().len(), new_end + change.new_range().len());
        match hunks.last_mut().filter(|last| last.is_same == is_same) {
            Some(last) => (last.old.end, last.new.end) = (old_end, new_end),
            None => hunks.push(Hunk { is_same, old: old_start..old_end, new: new_start..new_end }),
        }
    }
    hunks
}

fn hunk_of(hunks: &[Hunk], old: usize) -> Option<&Hunk> {
    hunks.get(hunks.partition_point(|hunk| hunk.old.end <= old))
}

/// A routine that both versions have.
pub(super) struct Pair {
    pub old: usize,
    pub new: usize,
    pub hunks: Vec<Hunk>,
}

pub(super) struct Matching<'a> {
    old: &'a Program,
    new: &'a Program,
    /// In order of `old`.
    pub pairs: Vec<Pair>,
    data: Vec<Hunk>,
}

impl<'a> Matching<'a> {
    pub fn new(old: &'a Program, new: &'a Program) -> Matching<'a> {
        let fingerprints = |routine: &Routine| {
            routine.body.iter().map(|statement| statement.fingerprint).collect::<Vec<_>>()
        };
        let pair = |(index, routine): (usize, &std::rc::Rc<Routine>)| {
            let twin = if index == MAIN {
                MAIN
            } else {
                *new.routine_by_name.get(routine.name.as_ref()?)?
            };
            Some(Pair {
                old: index,
                new: twin,
                hunks: hunks(&fingerprints(routine), &fingerprints(&new.routines[twin])),
            })
        };
        let pairs = old.routines.iter().enumerate().filter_map(pair).collect();
        Matching { old, new, pairs, data: hunks(&old.data, &new.data) }
    }

    pub fn has_other_data(&self) -> bool {
        self.data.iter().any(|hunk| !hunk.is_same)
    }

    pub fn pair(&self, old: usize) -> Option<&Pair> {
        self.pairs.binary_search_by_key(&old, |pair| pair.old).ok().map(|index| &self.pairs[index])
    }
}

/// Whether two statements are of one kind and, if they are commands, call the same thing.
fn are_alike(a: &Action, b: &Action) -> bool {
    match (a, b) {
        (Action::Call(a, _), Action::Call(b, _)) => match (&a.callee, &b.callee) {
            (Callee::Named(a), Callee::Named(b)) => a == b,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        },
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

impl Moves for Matching<'_> {
    fn statement(&self, routine: usize, statement: usize) -> Option<(usize, Move)> {
        let pair = self.pair(routine)?;
        let (old, new) = (&self.old.routines[pair.old], &self.new.routines[pair.new]);
        let hunk = hunk_of(&pair.hunks, statement)?;
        let last = new.body.len() - 1;
        let place = if hunk.is_same {
            Move::To(hunk.new.start + statement - hunk.old.start)
        } else {
            let is_alike = |routine: &Routine, index: usize| {
                are_alike(&routine.body[index].kind, &old.body[statement].kind)
            };
            let earlier = (hunk.old.start..statement).filter(|&index| is_alike(old, index)).count();
            match hunk.new.clone().filter(|&index| is_alike(new, index)).nth(earlier) {
                Some(twin) => Move::Near { before: twin, after: (twin + 1).min(last) },
                None => {
                    Move::Near { before: hunk.new.start.min(last), after: hunk.new.end.min(last) }
                }
            }
        };
        // A program that was in a loop must not find itself outside all of them, and run off its end.
        let (Move::To(landing) | Move::Near { after: landing, .. }) = place;
        let leaves_loop =
            innermost_loop(old, statement).is_some() && innermost_loop(new, landing).is_none();
        (!leaves_loop).then_some((pair.new, place))
    }

    /// The position stays after the item that was read last.
    fn datum(&self, index: usize) -> usize {
        let hunk = index.checked_sub(1).and_then(|last_read| hunk_of(&self.data, last_read));
        hunk.map_or(0, |hunk| (hunk.new.start + index - hunk.old.start).min(hunk.new.end))
    }
}
