//! Everything that builtins act on: the machine apart from its VM.

use super::random::Random;
use super::time::Clock;
use crate::chips::video::Video;
use crate::rom;

#[derive(Clone)]
pub struct Hardware {
    pub clock: Clock,
    pub video: Video,
    pub(super) random: Random,
    /// RESULT: the outcome of the last dialog or file command.
    pub result: i32,
    /// CALLIDX: the sprite or layer whose callback is running.
    pub callback_index: i32,
    /// Whether DIALOG answers yes at once, instead of waiting for the player.
    pub dialogs_answer_yes: bool,
}

impl Hardware {
    pub fn new(seed: u32, clock: Clock, dialogs_answer_yes: bool) -> Hardware {
        Hardware {
            // One line a field.
            clock,
            video: Video::new(rom::video()),
            random: Random::new(seed),
            result: 1,
            callback_index: 0,
            dialogs_answer_yes,
        }
    }
}
