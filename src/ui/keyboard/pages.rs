//! The characters on each page of the on-screen keyboard.

use std::sync::LazyLock;

/// The console's own pictures, and how many of them a row has.
const GLYPHS: std::ops::RangeInclusive<char> = '\u{E200}'..='\u{E2FF}';
const GLYPHS_A_ROW: usize = 18;
/// A face, a junction and a heart stand for the three pages of them.
const GLYPH_TITLES: [char; 3] = ['\u{E222}', '\u{E293}', '\u{E2F1}'];
pub const ROWS: usize = 5;

/// A space in a row is a gap. The kana run in columns from the left: a, ka, sa and so on.
const LETTER_PAGES: [(&str, [&str; ROWS]); 5] = [
    (
        "ABC",
        ["!\"#$%&'()*+/\\", "1234567890-=^", "QWERTYUIOP@[]", "ASDFGHJKL;:{}", "ZXCVBNM,.?<>_"],
    ),
    ("abc", ["!\"#$%&'()*+/|", "1234567890-=~", "qwertyuiop`[]", "asdfghjkl;:{}", "zxcvbnm,.?<>_"]),
    (
        "Àé",
        [
            "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏ",
            "ÐÑÒÓÔÕÖØŒÙÚÛÜÝÞß",
            "àáâãäåæçèéêëìíîï",
            "ðñòóôõöøœùúûüýþÿ",
            "¡¿£¥©°±×÷«»←↑→↓…",
        ],
    ),
    (
        "あ",
        [
            "あかさたなはまやらわがざだばぱぁゃ、",
            "いきしちにひみ りをぎじぢびぴぃゅ。",
            "うくすつぬふむゆるんぐずづぶぷぅょ「",
            "えけせてねへめ れーげぜでべぺぇっ」",
            "おこそとのほもよろ・ごぞどぼぽぉゎ々",
        ],
    ),
    (
        "ア",
        [
            "アカサタナハマヤラワガザダバパァャ、",
            "イキシチニヒミ リヲギジヂビピィュ。",
            "ウクスツヌフムユルングズヅブプゥョ「",
            "エケセテネヘメ レーゲゼデベペェッ」",
            "オコソトノホモヨロ・ゴゾドボポォヮヴ",
        ],
    ),
];

pub struct KeyPage {
    pub title: String,
    pub rows: Vec<Vec<char>>,
}

pub static PAGES: LazyLock<Vec<KeyPage>> = LazyLock::new(pages);

fn pages() -> Vec<KeyPage> {
    let letters = LETTER_PAGES.map(|(title, rows)| KeyPage {
        title: title.to_owned(),
        rows: rows.iter().map(|row| row.chars().collect()).collect(),
    });
    let glyphs = Vec::from_iter(GLYPHS);
    let glyph_pages =
        glyphs.chunks(ROWS * GLYPHS_A_ROW).zip(GLYPH_TITLES).map(|(page, title)| KeyPage {
            title: title.to_string(),
            rows: page.chunks(GLYPHS_A_ROW).map(Vec::from).collect(),
        });
    letters.into_iter().chain(glyph_pages).collect()
}
