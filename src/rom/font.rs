//! The built-in font, which `build.rs` makes from `glyphs/`.

use super::words;
use crate::chips::font::Font;
use crate::chips::page::Page;

pub fn font() -> Font {
    let page = words(include_bytes!(concat!(env!("OUT_DIR"), "/font_page.bin")));
    let cells = words(include_bytes!(concat!(env!("OUT_DIR"), "/font_cells.bin")));
    Font::new(Page::from_pixels(page), cells.collect())
}

/// The text of a program whose DATA lists the font's kanji.
pub fn kanji_table() -> Vec<u16> {
    words(include_bytes!(concat!(env!("OUT_DIR"), "/kanji_table.bin"))).collect()
}
