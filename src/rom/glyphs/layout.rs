//! Which cell of the font page each code uses. Programs copy glyphs by position, so this is fixed.

use std::ops::RangeInclusive;

/// The code of each cell, up to the last that has one.
pub fn codes_by_cell() -> Vec<Option<u16>> {
    let mut codes = Vec::new();
    for word in words(include_str!("cells.txt")) {
        match word {
            "." => codes.push(None),
            _ => codes.extend(range(word).map(Some)),
        }
    }
    assert_eq!(codes.len(), 16 * 64, "cells.txt must fill 16 rows");
    codes.extend(level_1_kanji().encode_utf16().map(Some));
    codes
}

/// The cell of each of the 65536 codes.
pub fn cells_by_code(codes_by_cell: &[Option<u16>]) -> Vec<Option<u16>> {
    let mut cells = vec![None; 1 << 16];
    for (cell, code) in (0..).zip(codes_by_cell) {
        if let Some(code) = code {
            cells[usize::from(*code)] = Some(cell);
        }
    }
    for word in words(include_str!("shared_cells.txt")) {
        let (codes, first) = word.split_once('=').unwrap_or_else(|| panic!("{word} lacks ="));
        for (code, owner) in range(codes).zip(hexadecimal(first)..) {
            cells[usize::from(code)] = cells[usize::from(owner)];
        }
    }
    for full_width in 0xFF00..=0xFF5E {
        cells[full_width] = cells[full_width].or(cells[full_width - 0xFEE0]);
    }
    cells
}

pub fn hexadecimal(digits: &str) -> u16 {
    u16::from_str_radix(digits, 16).unwrap_or_else(|_| panic!("{digits} is not a code"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

fn range(word: &str) -> RangeInclusive<u16> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    hexadecimal(first)..=hexadecimal(last)
}

/// They are the first 2965 characters from row 16 of JIS X 0208, whose order EUC-JP keeps.
pub fn level_1_kanji() -> String {
    let pairs = (0xB0..=0xCF).flat_map(|row| (0xA1..=0xFE).map(move |column| [row, column]));
    let bytes: Vec<u8> = pairs.take(2965).flatten().collect();
    encoding_rs::EUC_JP.decode(&bytes).0.into_owned()
}
