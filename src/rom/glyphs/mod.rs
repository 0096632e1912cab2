//! Makes the font page and its table of cells. This is part of `build.rs`, not of the library.

mod drawn;
mod families;
mod glyph;
mod japanese;
mod layout;

use drawn::Glyphs;
use glyph::GlyphImage;
use unicode_normalization::UnicodeNormalization;

const PAGE_SIDE: usize = 512;
const CELLS_PER_ROW: usize = PAGE_SIDE / 8;
/// The same as `Font::NO_CELL`.
const NO_CELL: u16 = u16::MAX;

/// The page's pixels, and the cell of each of the 65536 codes.
pub fn build() -> (Vec<u16>, Vec<u16>) {
    let drawn = drawn::glyphs();
    let codes = layout::codes_by_cell();
    let mut page = vec![0; PAGE_SIDE * PAGE_SIDE];
    for (cell, code) in codes.iter().enumerate() {
        let Some(code) = *code else { continue };
        let glyph = glyph(code, &drawn).unwrap_or_else(|| panic!("U+{code:04X} has no glyph"));
        let corner = cell / CELLS_PER_ROW * 8 * PAGE_SIDE + cell % CELLS_PER_ROW * 8;
        for (y, row) in glyph.0.iter().enumerate() {
            page[corner + y * PAGE_SIDE..][..8].copy_from_slice(row);
        }
    }
    let cells = layout::cells_by_code(&codes);
    (page, cells.into_iter().map(|cell| cell.unwrap_or(NO_CELL)).collect())
}

/// The text of `SYS/KANJITBL`: a DATA string for each row of JIS level 1, and then an empty one.
pub fn kanji_table() -> Vec<u16> {
    const ROW_LENGTH: usize = 94;
    let kanji: Vec<char> = layout::level_1_kanji().chars().collect();
    let mut text = String::from("@SB_KANJITBL\n");
    for row in kanji.chunks(ROW_LENGTH) {
        text += &format!("DATA \"{}\"\n", String::from_iter(row));
    }
    text += "DATA \"\"\n";
    text.encode_utf16().collect()
}

fn glyph(code: u16, drawn: &Glyphs) -> Option<GlyphImage> {
    let character = char::from_u32(code.into())?;
    (drawn.get(&code).copied())
        .or_else(|| families::member(code, drawn))
        .or_else(|| accented_letter(character, drawn))
        .or_else(|| japanese::glyph(character))
}

fn accented_letter(character: char, drawn: &Glyphs) -> Option<GlyphImage> {
    const OGONEK: char = '\u{328}';
    let [base, mark] = character.nfd().collect::<Vec<_>>()[..] else { return None };
    let base = match base {
        'i' if mark != OGONEK => 'ı',
        'j' => 'ȷ',
        other => other,
    };
    Some(drawn.get(&(base as u16))?.accented(drawn.get(&(mark as u16))?))
}
