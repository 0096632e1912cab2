//! The names of instruments, drums and keys.

use std::sync::LazyLock;

use crate::chips::sound::USER_WAVES;
use crate::rom::SOUNDS;

pub const NOTE_NAMES: [&str; 12] =
    ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
const FIRST_KIT: u16 = 128;
const KITS: [&str; 3] = ["Standard drums", "Electronic drums", "Chip drums"];
const LAST_INSTRUMENT: u16 = 511;

/// Every instrument that has a name, with the kits and the chip waves first.
pub fn instruments() -> &'static [(u16, String)] {
    static INSTRUMENTS: LazyLock<Vec<(u16, String)>> = LazyLock::new(|| {
        let name = |number: u16| match kit(number) {
            Some(kit) => KITS[kit].to_owned(),
            None if USER_WAVES.contains(&number) => format!("User wave {number}"),
            None => SOUNDS.instrument_name(number.into()).to_owned(),
        };
        let first_wave = *USER_WAVES.start();
        let numbers =
            (FIRST_KIT..first_wave).chain(0..FIRST_KIT).chain(first_wave..=LAST_INSTRUMENT);
        let all = numbers.map(|number| (number, name(number)));
        all.filter(|(_, name)| !name.is_empty()).collect()
    });
    &INSTRUMENTS
}

pub fn instrument_name(number: u16) -> &'static str {
    let named = instruments().iter().find(|(other, _)| *other == number);
    named.map_or("Unnamed voice", |(_, name)| name)
}

pub fn is_drum_kit(instrument: u16) -> bool {
    kit(instrument).is_some()
}

/// A drum's name, which is empty for a silent key, or else a name such as `C#4`.
pub fn key_name(instrument: u16, key: u8) -> String {
    match kit(instrument) {
        Some(kit) => SOUNDS.drum_name(kit, key.into()).to_owned(),
        None => format!("{}{}", NOTE_NAMES[usize::from(key % 12)], i32::from(key) / 12 - 1),
    }
}

fn kit(instrument: u16) -> Option<usize> {
    instrument.checked_sub(FIRST_KIT).map(usize::from).filter(|&kit| kit < KITS.len())
}
