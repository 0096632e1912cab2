//! What the console ships with: font, sheets, templates, sounds and tunes.

mod font;
mod sheets;
mod sound;

pub use font::{font, kanji_table};
pub use sheets::{bg_sheet, sprite_sheet, templates};
pub use sound::SOUNDS;

use crate::chips::video::VideoRom;

pub fn video() -> VideoRom {
    let templates = std::rc::Rc::<[_]>::from(templates()).try_into().expect("4096 templates");
    VideoRom { sprite_sheet: sprite_sheet(), bg_sheet: bg_sheet(), templates, font: font() }
}

/// The 16-bit words of a file that `build.rs` wrote.
fn words(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
}
