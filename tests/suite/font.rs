//! The built-in font covers what `docs/font.md` says, in the cells where programs look for it.

use std::collections::BTreeSet;

use egao::chips::font::Glyph;
use egao::rom;

const CROSS: u16 = 0xE17D;

fn level_1_kanji() -> impl Iterator<Item = char> {
    ('\u{4E00}'..='\u{9FFF}').filter(|kanji| {
        let text = kanji.to_string();
        matches!(encoding_rs::EUC_JP.encode(&text).0[..], [0xB0..=0xCF, _])
    })
}

#[test]
fn every_covered_code_has_a_glyph() {
    let ranges = [
        ' '..='\u{7F}',
        '\u{A0}'..='\u{17F}',
        'Α'..='Ρ',
        'Σ'..='ώ',
        'А'..='я',
        'ぁ'..='ん',
        'ァ'..='ヶ',
        '！'..='～',
        '\u{E100}'..='\u{E17F}',
        '\u{E200}'..='\u{E25A}',
        '\u{E260}'..='\u{E2C9}',
        '\u{E2E0}'..='\u{E2FF}',
    ];
    let signs = "ΆΈΉΊΌΎΏΐЁё、。「」『』【】・ー〜…※←↑→↓─│┌┐└┘┼━┃■□▲△▼▽◆◇○◎●★☆♠♤♪€√∞\u{3000}";
    let blank = " \u{A0}\u{3000}\u{E200}\u{E22C}\u{E2A0}\u{E2A9}";
    assert_eq!(level_1_kanji().count(), 2965);

    let font = rom::font();
    for character in ranges.into_iter().flatten().chain(signs.chars()).chain(level_1_kanji()) {
        let code = character as u16;
        let is_missing = code != CROSS && font.origin(code) == font.origin(CROSS);
        assert_eq!(is_missing, "ゐゑヰヱ".contains(character), "U+{code:04X}");
        assert_eq!(font.glyph(code) == Glyph::default(), blank.contains(character), "U+{code:04X}");
    }
}

#[test]
fn cells_are_where_programs_copy_them_from() {
    let font = rom::font();
    let cells = [
        ('\u{E201}', 1),
        ('A', 65),
        ('Ａ', 65),
        ('¥', 0x5C),
        ('─', 149),
        ('ア', 177),
        ('À', 576),
        ('я', 560),
        ('\u{E2A0}', 864),
        ('\u{E17F}', 1023),
        ('亜', 1024),
        ('腕', 3988),
    ];
    for (character, cell) in cells {
        assert_eq!(font.origin(character as u16), (cell % 64 * 8, cell / 64 * 8), "{character}");
    }
}

#[test]
fn no_two_ascii_characters_look_alike() {
    let font = rom::font();
    let glyphs: BTreeSet<Glyph> = (0x20..0x80).map(|code| font.glyph(code)).collect();
    assert_eq!(glyphs.len(), 0x60);
}

#[test]
fn capitals_and_digits_are_five_by_seven() {
    let font = rom::font();
    for character in ('A'..='Z').chain('0'..='9') {
        let glyph = font.glyph(character as u16);
        assert!(glyph.iter().all(|row| [row[0], row[6], row[7]] == [0; 3]), "{character}");
        assert_eq!(glyph.iter().rposition(|row| *row != [0; 8]), Some(6), "{character}");
    }
}

#[test]
fn japanese_starts_at_the_top_like_latin() {
    let white = 0xFFFF;
    let glyph = rom::font().glyph('田' as u16);
    assert_eq!([glyph[0][0], glyph[6][6], glyph[7][7]], [white, white, 0]);
}
