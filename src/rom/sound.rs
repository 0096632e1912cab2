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

#[cfg(test)]
mod tests {
    use super::SOUNDS;
    use crate::basic::units;
    use crate::chips::sound::{PRESET_TUNES, Performance, PlayedChannel};

    #[test]
    fn the_channels_of_a_looping_tune_stay_together_for_eight_bars_or_more() {
        const BAR: u32 = 192;
        for number in (0..PRESET_TUNES as u16).filter(|number| !(4..=6).contains(number)) {
            let performance = Performance::of(&units(SOUNDS.tune_text(number))).unwrap();
            let loop_ticks = |channel: &PlayedChannel| Some(channel.length - channel.loop_start?);
            let loops: Vec<_> = performance.channels.iter().map(loop_ticks).collect();
            assert!(loops.len() >= 4 && loops[0] >= Some(8 * BAR), "tune {number}: {loops:?}");
            assert!(loops.iter().all(|ticks| *ticks == loops[0]), "tune {number}: {loops:?}");
        }
    }
}
