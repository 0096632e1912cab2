//! The preset sounds. `docs/sound-rom.md` describes their notation.

use crate::chips::sound::SoundRom;

pub static SOUNDS: SoundRom = SoundRom {
    instruments: concat!(include_str!("sound/general-midi.txt"), include_str!("sound/voices.txt")),
    drums: include_str!("sound/drums.txt"),
    effects: include_str!("sound/effects.txt"),
    tunes: concat!(
        include_str!("sound/tunes-00-14.mml"),
        include_str!("sound/tunes-15-28.mml"),
        include_str!("sound/tunes-29-42.mml"),
    ),
};
