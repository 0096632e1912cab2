//! Reads text as Japanese syllables: kana as written, Latin letters and digits by their names.

use super::FRAME_SAMPLES;

const NORMAL: u32 = 32768;
const SYLLABLE_SAMPLES: u32 = 6 * FRAME_SAMPLES as u32;

/// U+3041 to U+3096. A leading `+` marks a small kana, which changes the vowel before it.
const KANA: &str = "+a a +i i +u u +e e +o o ka ga ki gi ku gu ke ge ko go sa za si zi su zu se ze so zo \
    ta da ci zi . cu zu te de to do na ni nu ne no ha ba pa hi bi pi hu bu pu he be pe ho bo po ma mi mu me mo \
    +a ya +u yu +o yo ra ri ru re ro +a wa i e o N bu ka ke";
/// U+FF66 to U+FF9D.
const HALF_WIDTH_KANA: &str = "をぁぃぅぇぉゃゅょっーあいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわん";
const LETTERS: &str = "e- bi- si- di- i- ehu zi- eici ai ze- ke- eru emu enu o- pi- kyu- a-ru esu ti- yu- bui \
    daburyu- e.kusu wai ze.to";
const DIGITS: &str = "zero ici ni saN yoN go roku nana haci kyu-";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Syllable {
    /// A lower-case letter; `c` is the sound of "ch" and "ts".
    pub consonant: Option<u8>,
    /// One of `aiueo`, or `N` for the nasal. None is a pause.
    pub vowel: Option<u8>,
    pub samples: u32,
    /// 0 to 65536.
    pub pitch: u32,
}

/// `<Sn>` and `<Pn>` set the speed and pitch of what follows. Anything unreadable is skipped.
pub fn syllables(text: &str) -> Vec<Syllable> {
    let mut writer = SyllableWriter { spoken: Vec::new(), speed: NORMAL, pitch: NORMAL };
    let mut rest = text.chars();
    while let Some(character) = rest.next() {
        if character == '<'
            && let Some((tag, after)) = rest.as_str().split_once('>')
        {
            writer.apply_tag(tag);
            rest = after.chars();
        } else if let Some(romaji) = reading(character) {
            writer.say(romaji);
        }
    }
    writer.spoken
}

fn reading(character: char) -> Option<&'static str> {
    let nth = |names: &'static str, first: char| {
        names.split(' ').nth(character as usize - first as usize)
    };
    match character {
        'ぁ'..='ゖ' => nth(KANA, 'ぁ'),
        'ァ'..='ヶ' => nth(KANA, 'ァ'),
        'ｦ'..='ﾝ' => reading(HALF_WIDTH_KANA.chars().nth(character as usize - 'ｦ' as usize)?),
        '！'..='ｚ' => reading(char::from_u32(character as u32 - 0xFEE0)?),
        'A'..='Z' => nth(LETTERS, 'A'),
        'a'..='z' => nth(LETTERS, 'a'),
        '0'..='9' => nth(DIGITS, '0'),
        'ー' | '-' | '〜' | '～' => Some("-"),
        ' ' | '　' | '、' | '。' | '､' | '｡' | ',' | '.' | '!' | '?' => Some("."),
        _ => None,
    }
}

struct SyllableWriter {
    spoken: Vec<Syllable>,
    speed: u32,
    pitch: u32,
}

impl SyllableWriter {
    fn apply_tag(&mut self, tag: &str) {
        let number = |letters: [char; 2]| {
            Some(tag.strip_prefix(letters)?.trim().parse::<u32>().ok()?.min(2 * NORMAL))
        };
        self.speed = number(['S', 's']).unwrap_or(self.speed);
        self.pitch = number(['P', 'p']).unwrap_or(self.pitch);
    }

    /// In romaji, `-` holds the last vowel and `.` is a pause.
    fn say(&mut self, romaji: &str) {
        if let (Some(small), Some(last)) = (romaji.strip_prefix('+'), self.spoken.last_mut()) {
            last.vowel = small.bytes().next();
            return;
        }
        let samples = SYLLABLE_SAMPLES * 2 * NORMAL / (NORMAL + self.speed);
        let mut consonant = None;
        for letter in romaji.trim_start_matches('+').bytes() {
            let vowel = match letter {
                b'a' | b'i' | b'u' | b'e' | b'o' | b'N' => Some(letter),
                b'-' => self.spoken.last().and_then(|last| last.vowel),
                b'.' => None,
                _ => {
                    consonant = consonant.or(Some(letter));
                    continue;
                }
            };
            let consonant = consonant.take();
            self.spoken.push(Syllable { consonant, vowel, samples, pitch: self.pitch });
        }
    }
}
