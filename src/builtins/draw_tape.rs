//! Gives each statement of edited set-up code the random numbers that it drew before the edit, so
//! that one more RND does not move all that comes after it.

use std::rc::Rc;

use foldhash::HashMap;

use super::random::scramble;
use crate::basic::StatementId;

/// A place is a statement and its nearest callers. A deep recursion would make too many of whole stacks.
const PLACE_DEPTH: usize = 4;

/// The numbers that were drawn at each place, in order.
#[derive(Clone, Default)]
pub struct Draws(HashMap<Vec<StatementId>, Vec<u32>>);

impl Draws {
    /// The same draws at their places in another text. Those whose place has gone are dropped.
    pub fn moved(&self, find: impl Fn(StatementId) -> Option<StatementId>) -> Draws {
        let mut places = Vec::from_iter(&self.0);
        // Two places may become one, and the order of a hash map must not decide which is kept.
        places.sort();
        let moved = places.into_iter().filter_map(|(place, numbers)| {
            let place: Option<Vec<StatementId>> = place.iter().map(|&id| find(id)).collect();
            Some((place?, numbers.clone()))
        });
        Draws(moved.collect())
    }

    pub fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}

/// Records the draws of a run, and repeats those of an earlier one.
#[derive(Clone)]
pub struct DrawTape {
    earlier: Rc<Draws>,
    earlier_count: usize,
    drawn: Draws,
    place: Vec<StatementId>,
}

impl DrawTape {
    pub fn new(earlier: Draws) -> DrawTape {
        DrawTape {
            earlier_count: earlier.count(),
            earlier: Rc::new(earlier),
            drawn: Draws::default(),
            place: Vec::new(),
        }
    }

    pub fn move_to(&mut self, stack: &[StatementId]) {
        self.place.clear();
        self.place.extend(stack.iter().rev().take(PLACE_DEPTH));
    }

    /// The number to use, where the generator has given `fresh`.
    pub(super) fn draw(&mut self, fresh: u32) -> u32 {
        let drawn = self.drawn.0.entry(self.place.clone()).or_default();
        let earlier = self.earlier.0.get(&self.place).and_then(|it| it.get(drawn.len()));
        let number = match earlier {
            Some(&number) => number,
            None if self.earlier_count == 0 => fresh,
            // Another place is being given `fresh`, and the two must not land on the same spot.
            None => scramble(fresh ^ self.earlier_count as u32),
        };
        drawn.push(number);
        number
    }

    pub fn into_draws(self) -> Draws {
        self.drawn
    }
}
