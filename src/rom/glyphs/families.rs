//! The private-use glyphs that follow a rule.

use super::drawn::Glyphs;
use super::glyph::{BLACK, CLEAR, GREY, GlyphImage};

const TILE: u16 = 0xE2E0;
const FULL_BLOCK: u16 = 0xE297;

pub fn member(code: u16, drawn: &Glyphs) -> Option<GlyphImage> {
    let since = |first: u16| usize::from(code - first);
    let narrow = |digit: u16| drawn[&('₀' as u16 + digit)];
    let line_number = |number: u16, tens_ink, units_ink| {
        let tens = narrow(number / 10).moved(0, 1).printed_on(&drawn[&FULL_BLOCK], tens_ink);
        narrow(number % 10).moved(4, 1).printed_on(&tens, units_ink)
    };
    Some(match code {
        0xE100..=0xE109 => line_number(code - 0xE100, GREY, BLACK),
        0xE10A..=0xE163 => line_number(code - 0xE100, BLACK, BLACK),
        0xE164..=0xE16D => line_number(code - 0xE164, BLACK, BLACK),
        0xE16E => line_number(0, GREY, GREY),
        0xE170..=0xE179 => narrow(code - 0xE170).moved(2, 1).printed_on(&drawn[&FULL_BLOCK], BLACK),
        0xE24A..=0xE253 => narrow(code - 0xE24A).moved(2, 1).printed_on(&drawn[&TILE], CLEAR),
        0xE255..=0xE25A => pips(since(0xE255) + 1).printed_on(&drawn[&TILE], CLEAR),
        0xE281..=0xE28F => GlyphImage::white_where(|x, y| {
            x % 4 < 3 && y % 4 < 3 && (code >> (x / 4 + y / 4 * 2)) & 1 == 1
        }),
        0xE2A0..=0xE2A8 => GlyphImage::white_where(|_, y| 7 - y < since(0xE2A0)),
        0xE2A9..=0xE2B1 => GlyphImage::white_where(|x, _| x < since(0xE2A9)),
        _ => return None,
    })
}

fn pips(count: usize) -> GlyphImage {
    GlyphImage::white_where(|x, y| match (x, y) {
        (3, 3) => count % 2 == 1,
        (5, 1) | (1, 5) => count >= 2,
        (1, 1) | (5, 5) => count >= 4,
        (1 | 5, 3) => count == 6,
        _ => false,
    })
}
