//! Gives each statement of edited set-up code the random numbers that it drew before the edit, so
//! that one more RND does not move all that comes after it.

use std::rc::Rc;

use foldhash::HashMap;

use super::random::scramble;
use crate::basic::StatementId;

/// A place is a statement and its nearest callers. A deep recursion would make too many of whole stacks.
const PLACE_DEPTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Draw {
    /// How many numbers the run had drawn before it.
    turn: u32,
    number: u32,
    /// That of the RND that drew it.
    limit: u32,
}

/// The numbers that a run has drawn.
#[derive(Clone, Default)]
pub struct Draws {
    by_place: HashMap<Vec<StatementId>, Vec<Draw>>,
    /// Those whose places have gone, by their limits. They go to new places with the same limits, since
    /// the edit has most likely moved that RND, as into a DEF or a statement of its own.
    spare: HashMap<u32, Vec<Draw>>,
}

impl Draws {
    /// The same draws at their places in another text.
    pub fn moved(&self, find: impl Fn(StatementId) -> Option<StatementId>) -> Draws {
        let mut moved = Draws { by_place: HashMap::default(), spare: self.spare.clone() };
        for (place, draws) in &self.by_place {
            match place.iter().map(|&id| find(id)).collect() {
                Some(place) => moved.by_place.entry(place).or_default().extend(draws),
                None => {
                    draws.iter().for_each(|&it| moved.spare.entry(it.limit).or_default().push(it))
                }
            }
        }
        // Two places may have become one.
        for draws in moved.by_place.values_mut().chain(moved.spare.values_mut()) {
            draws.sort_unstable();
        }
        moved
    }

    fn count(&self) -> usize {
        self.by_place.values().chain(self.spare.values()).map(Vec::len).sum()
    }

    pub fn bytes(&self) -> usize {
        self.count() * size_of::<Draw>()
    }
}

/// Records the draws of a run, and repeats those of an earlier one.
#[derive(Clone)]
pub struct DrawTape {
    earlier: Rc<Draws>,
    earlier_count: usize,
    /// For each limit.
    spares_used: HashMap<u32, usize>,
    drawn: Draws,
    turn: u32,
    place: Vec<StatementId>,
}

impl DrawTape {
    pub fn new(earlier: Draws) -> DrawTape {
        DrawTape {
            earlier_count: earlier.count(),
            earlier: Rc::new(earlier),
            spares_used: HashMap::default(),
            drawn: Draws::default(),
            turn: 0,
            place: Vec::new(),
        }
    }

    pub fn move_to(&mut self, stack: &[StatementId]) {
        self.place.clear();
        self.place.extend(stack.iter().rev().take(PLACE_DEPTH));
    }

    /// The number to use, where the generator has given `fresh`.
    pub(super) fn draw(&mut self, fresh: u32, limit: u32) -> u32 {
        let drawn = self.drawn.by_place.entry(self.place.clone()).or_default();
        let earlier = if let Some(draws) = self.earlier.by_place.get(&self.place) {
            draws.get(drawn.len())
        } else {
            let used = self.spares_used.entry(limit).or_default();
            *used += 1;
            self.earlier.spare.get(&limit).and_then(|draws| draws.get(*used - 1))
        };
        let number = match earlier {
            Some(draw) => draw.number,
            None if self.earlier_count == 0 => fresh,
            // Another place is being given `fresh`, and the two must not land on the same spot.
            None => scramble(fresh ^ self.earlier_count as u32),
        };
        drawn.push(Draw { turn: self.turn, number, limit });
        self.turn = self.turn.wrapping_add(1);
        number
    }

    pub fn into_draws(self) -> Draws {
        self.drawn
    }
}
