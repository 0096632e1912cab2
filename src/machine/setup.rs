//! What decides a run, apart from the cart and the inputs.

use chrono::NaiveDate;

use crate::basic::{Budget, Options};
use crate::builtins::DateTime;
use crate::cart::Speed;

#[derive(Clone)]
pub struct Setup {
    pub seed: u32,
    /// The date and time at frame 0.
    pub clock: DateTime,
    /// `None` is the cart's own.
    pub speed: Option<Speed>,
    pub budgets: Budgets,
    /// Whether DIALOG answers yes at once, instead of waiting for the player.
    pub dialogs_answer_yes: bool,
    pub options: Options,
}

/// The defaults of a replay.
impl Default for Setup {
    fn default() -> Setup {
        let clock = NaiveDate::from_ymd_opt(2015, 1, 1).unwrap_or_default().into();
        Setup {
            seed: 1,
            clock,
            speed: None,
            budgets: Budgets::Current,
            dialogs_answer_yes: true,
            options: Options::default(),
        }
    }
}

/// A replay keeps the budgets that it was made with, since its inputs are timed to them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budgets {
    /// Those of version 1 of the replay format.
    Version1,
    Current,
}

impl Budgets {
    /// The slow speeds are fitted to the loops in `docs/compatibility.md`.
    pub fn of(self, speed: Speed) -> Budget {
        let slow = |work, command_cost| Budget { work, bulk_divisor: 8, command_cost };
        match (self, speed) {
            (_, Speed::Fast) => Budget { work: 4_000_000, bulk_divisor: 1, command_cost: 0 },
            (Budgets::Current, Speed::New3ds) => slow(187_000, 16),
            (Budgets::Current, Speed::Old3ds) => slow(57_000, 24),
            (Budgets::Version1, Speed::New3ds) => slow(69_000, 0),
            (Budgets::Version1, Speed::Old3ds) => slow(21_000, 0),
        }
    }
}
