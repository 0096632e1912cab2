//! Everything that builtins act on: the machine apart from its VM.

use super::console::Printer;
use super::pcm::PcmArrays;
use super::prompts::Prompts;
use super::random::Random;
use super::sensors::Sensors;
use super::time::Clock;
use super::wireless::Wireless;
use crate::chips::controls::Controls;
use crate::chips::dialog::Dialog;
use crate::chips::input::Input;
use crate::chips::picture::Picture;
use crate::chips::sound::Sound;
use crate::chips::video::Video;
use crate::rom;

#[derive(Clone)]
pub struct Hardware {
    pub clock: Clock,
    pub video: Video,
    pub sound: Sound,
    pub(super) pcm_arrays: Option<PcmArrays>,
    pub controls: Controls,
    /// The dialog that the program is waiting on.
    pub dialog: Option<Dialog>,
    pub(super) printer: Printer,
    pub(super) prompts: Prompts,
    pub(super) sensors: Sensors,
    pub(super) wireless: Wireless,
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
            sound: Sound::new(&rom::SOUNDS),
            pcm_arrays: None,
            controls: Controls::default(),
            dialog: None,
            printer: Printer::default(),
            prompts: Prompts::default(),
            sensors: Sensors::default(),
            wireless: Wireless::default(),
            random: Random::new(seed),
            result: 1,
            callback_index: 0,
            dialogs_answer_yes,
        }
    }

    /// Comes before the program's share of a frame.
    pub fn begin_frame(&mut self, input: &Input) {
        self.controls.sample(input);
        self.printer.transcript.clear();
        self.close_abandoned_prompts();
    }

    /// What the screens show, with any dialog.
    pub fn compose(&self, picture: &mut Picture) {
        let dialog = self.dialog.as_ref().map(|dialog| dialog.picture(&self.video.font));
        self.video.compose(dialog.as_ref(), picture);
    }
}
