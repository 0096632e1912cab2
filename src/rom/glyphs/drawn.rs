//! Reads the glyphs that are drawn as text.
//!
//! A file is a series of paragraphs, and a line that starts with `//` is a comment. A code is
//! written as its character, or as two or more hexadecimal digits.
//!
//! - A strip is a line of codes, then rows of pixels with the glyphs side by side: `#` is white,
//!   `b` light blue and `.` clear. A glyph five pixels wide is a letter, and starts at column 1.
//! - Any other paragraph holds copies, such as `E21D=E21C,mirror`. The steps `mirror`, `flip` and
//!   `turn` (clockwise) act on the top-left 7x7 pixels; `spin` turns all 8x8.

use std::collections::BTreeMap;

use super::glyph::{CLEAR, GlyphImage, LIGHT_BLUE, WHITE};

const FILES: [&str; 4] = [
    include_str!("ascii.txt"),
    include_str!("alphabets.txt"),
    include_str!("icons.txt"),
    include_str!("lines.txt"),
];

pub type Glyphs = BTreeMap<u16, GlyphImage>;

pub fn glyphs() -> Glyphs {
    let mut glyphs = Glyphs::new();
    for file in FILES {
        let lines: Vec<Vec<&str>> = file
            .lines()
            .filter(|line| !line.starts_with("//"))
            .map(|line| line.split_whitespace().collect())
            .collect();
        for paragraph in lines.split(Vec::is_empty).filter(|lines| !lines.is_empty()) {
            if paragraph[0][0].contains('=') {
                for copy in paragraph.iter().flatten() {
                    add_copy(&mut glyphs, copy);
                }
            } else {
                add_strip(&mut glyphs, &paragraph[0], &paragraph[1..]);
            }
        }
    }
    glyphs
}

fn add_strip(glyphs: &mut Glyphs, codes: &[&str], rows: &[Vec<&str>]) {
    assert!(rows.iter().all(|row| row.len() == codes.len()), "the strip {codes:?} is ragged");
    for (column, name) in codes.iter().enumerate() {
        let glyph = GlyphImage::from_fn(|x, y| {
            match rows.get(y).and_then(|row| row[column].chars().nth(x)) {
                Some('#') => WHITE,
                Some('b') => LIGHT_BLUE,
                Some('.') | None => CLEAR,
                Some(other) => panic!("the glyph {name} has the unknown colour {other}"),
            }
        });
        let is_letter = rows[0][column].len() == 5;
        glyphs.insert(code(name), glyph.moved(is_letter.into(), 0));
    }
}

fn add_copy(glyphs: &mut Glyphs, copy: &str) {
    let (name, recipe) = copy.split_once('=').unwrap_or_else(|| panic!("{copy} lacks ="));
    let mut steps = recipe.split(',');
    let source = steps.next().and_then(|source| glyphs.get(&code(source)));
    let source = *source.unwrap_or_else(|| panic!("{copy} comes before its source"));
    let glyph = steps.fold(source, |glyph, step| {
        GlyphImage::from_fn(|x, y| match step {
            "mirror" => glyph.at(6usize.wrapping_sub(x), y),
            "flip" => glyph.at(x, 6usize.wrapping_sub(y)),
            "turn" => glyph.at(y, 6usize.wrapping_sub(x)),
            "spin" => glyph.at(y, 7 - x),
            _ => panic!("{copy} has the unknown step {step}"),
        })
    });
    glyphs.insert(code(name), glyph);
}

fn code(name: &str) -> u16 {
    match name.encode_utf16().collect::<Vec<_>>()[..] {
        [character] => character,
        _ => super::layout::hexadecimal(name),
    }
}
