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
    /// Whether DIALOG answers yes at once, instead of waiting for the player.
    pub dialogs_answer_yes: bool,
    pub options: Options,
}

/// The defaults of a replay.
impl Default for Setup {
    fn default() -> Setup {
        let clock = NaiveDate::from_ymd_opt(2015, 1, 1).unwrap_or_default().into();
        Setup { seed: 1, clock, speed: None, dialogs_answer_yes: true, options: Options::default() }
    }
}

/// A pass of a FOR loop around one addition costs 8. A New 3DS makes 514,000 of those a second, and
/// the first model 156,000.
pub fn budget(speed: Speed) -> Budget {
    match speed {
        Speed::Fast => Budget { work: 4_000_000, bulk_divisor: 1 },
        Speed::New3ds => Budget { work: 69_000, bulk_divisor: 8 },
        Speed::Old3ds => Budget { work: 21_000, bulk_divisor: 8 },
    }
}
