//! What the console ships with: font, sheets, templates, sounds and tunes.

mod font;
mod sheets;

pub use font::font;
pub use sheets::{bg_sheet, sprite_sheet, templates};

/// The 16-bit words of a file that `build.rs` wrote.
fn words(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
}
