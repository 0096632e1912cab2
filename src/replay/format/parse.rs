//! Reading a replay.

use std::collections::BTreeMap;

use chrono::Datelike;
use strum::VariantNames;

use super::words::{
    StringSyntax, before_comment, first_word, nothing_more, shown, string, unquote,
};
use super::{
    Action, CLOCK, Cue, Directive, FRAME_LIMIT, FormatError, Hashes, LINE_BYTE_LIMIT, LINE_LIMIT,
    Line, Replay, Setting, VERSION, saved,
};
use crate::basic::{CR, LF};
use crate::builtins::DateTime;
use crate::cart::limits::{MEGABYTE, SAVED_BYTES};
use crate::chips::input::{BUTTONS, TOUCH_AREA};
use crate::machine::Budgets;
use crate::spelling;

/// The keywords that are followed by BASIC.
const TAKE_BASIC: [&str; 4] = ["do", "expect", "expect-ever", "expect-always"];

impl Replay {
    /// Reads a file's bytes: UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            let line = 1 + lines(&text).take_while(|line| !line.contains('\u{fffd}')).count();
            return Err(FormatError { line, message: "this is not UTF-8 text".into() });
        }
        let byte_order_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
        Ok(Self { byte_order_mark, ..Self::parse(&text)? })
    }

    pub fn parse(text: &str) -> Result<Self, FormatError> {
        if lines(text).nth(LINE_LIMIT).is_some() {
            let message = format!("a replay has at most {LINE_LIMIT} lines");
            return Err(FormatError { line: LINE_LIMIT + 1, message });
        }
        let mut replay = Self::default();
        let mut rules = Rules::default();
        for (line, text) in (1..).zip(lines(text)) {
            let written = without_comment(text);
            let directive = (!written.is_empty()).then(|| rules.read(line, written)).transpose();
            let directive = directive.map_err(|message| FormatError { line, message })?;
            let directive_length = written.len();
            replay.lines.push(Line { text: text.to_owned(), directive_length, directive });
        }
        match rules.format_line {
            None => Err(FormatError { line: 1, message: not_a_replay() }),
            Some(line) if !rules.given.contains_key("cart") => {
                let message = "a `cart` line must follow, naming the program to run".into();
                Err(FormatError { line, message })
            }
            Some(_) => Ok(replay),
        }
    }
}

/// Each line with its end: LF, CRLF or CR.
fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match text.find(['\r', '\n']) {
            Some(at) if text[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => text.len(),
        };
        let line = &text[..length];
        text = &text[length..];
        (length > 0).then_some(line)
    })
}

fn without_comment(line: &str) -> &str {
    let (first, rest) = first_word(line);
    let is_basic = TAKE_BASIC.iter().any(|word| word.eq_ignore_ascii_case(first_word(rest).0));
    let strings = if is_basic { StringSyntax::Basic } else { StringSyntax::Escaped };
    if first.starts_with('#') { "" } else { before_comment(line, strings) }
}

fn not_a_replay() -> String {
    format!("a replay starts with `egao-replay {VERSION}`")
}

/// What the lines so far allow of the next.
#[derive(Default)]
struct Rules {
    format_line: Option<usize>,
    /// The line of each thing that may be given only once.
    given: BTreeMap<String, usize>,
    frame: u64,
    saved_bytes: usize,
}

impl Rules {
    fn read(&mut self, line: usize, text: &str) -> Result<Directive, String> {
        let (word, rest) = first_word(text);
        if self.format_line.is_none() {
            self.format_line = Some(line);
            return format_line(word, rest);
        }
        if text.len() > LINE_BYTE_LIMIT && !word.eq_ignore_ascii_case("saved") {
            return Err(format!("a line has at most {LINE_BYTE_LIMIT} bytes"));
        }
        let directive = if word.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            let cue = cue(word, rest)?;
            // A range may stand anywhere between its first frame and its last.
            if cue.last < self.frame {
                return Err(format!("out of order: {word} comes after {}", self.frame));
            }
            self.frame = self.frame.max(cue.first);
            Directive::Cue(cue)
        } else {
            Directive::Setting(setting(&word.to_ascii_lowercase(), rest)?)
        };
        if let Directive::Setting(Setting::Saved(_, Some(file))) = &directive {
            self.saved_bytes += file.payload.len();
            if self.saved_bytes > SAVED_BYTES {
                let megabytes = SAVED_BYTES / MEGABYTE;
                return Err(format!("a cart has at most {megabytes} MB of saved data"));
            }
        }
        if let Some(key) = directive.unique_key()
            && let Some(earlier) = self.given.insert(key.clone(), line)
        {
            return Err(format!("{} was already given on line {earlier}", shown(&key)));
        }
        Ok(directive)
    }
}

fn format_line(word: &str, version: &str) -> Result<Directive, String> {
    match version.parse::<u64>() {
        _ if !word.eq_ignore_ascii_case("egao-replay") => Err(not_a_replay()),
        Ok(1) => Ok(Directive::Format(Budgets::Version1)),
        Ok(version) if version == u64::from(VERSION) => Ok(Directive::Format(Budgets::Current)),
        Ok(version) if version > u64::from(VERSION) => Err(format!(
            "this replay has format version {version}, and this egao reads up to {VERSION}: \
             install a newer egao"
        )),
        _ => Err(not_a_replay()),
    }
}

fn setting(keyword: &str, rest: &str) -> Result<Setting, String> {
    let either = |no: &str, yes: &str| match rest.to_ascii_lowercase() {
        word if word == no || word == yes => Ok(word == yes),
        _ => Err(format!("`{keyword}` takes `{no}` or `{yes}`")),
    };
    Ok(match keyword {
        "cart" => Setting::Cart(name(keyword, rest)?),
        "entry" => Setting::Entry(name(keyword, rest)?),
        "slot" => {
            let (number, file) = first_word(rest);
            Setting::Slot(number.parse()?, name(keyword, file)?)
        }
        "seed" => Setting::Seed(
            rest.parse().map_err(|_| format!("`seed` takes a number from 0 to {}", u32::MAX))?,
        ),
        "clock" => match DateTime::parse_from_str(rest, CLOCK) {
            Ok(clock) if (0..=9999).contains(&clock.year()) => Setting::Clock(clock),
            _ => return Err("`clock` takes a date and time, such as 2015-01-01 00:00:00".into()),
        },
        "speed" => Setting::Speed(rest.parse()?),
        "dialogs" => Setting::AskDialogs(either("yes", "ask")?),
        "checks" => Setting::Checks(either("off", "on")?),
        "recorded" => {
            let mut words = rest.split_whitespace();
            let version = field(words.next(), "egao")?.to_owned();
            let cart = hash(words.next(), "cart")?;
            nothing_more(words.next().unwrap_or(""))?;
            Setting::Recorded { version, cart }
        }
        "read" => {
            let (path, rest) = unquote(rest)?;
            Setting::Read { path: String::from_utf16_lossy(&path), hash: hash(Some(rest), "hash")? }
        }
        "saved" => saved::parse(rest).map(|(name, file)| Setting::Saved(name, file))?,
        _ if Action::VARIANTS.contains(&keyword) => {
            return Err(format!("`{keyword}` needs a frame number before it"));
        }
        _ => return Err(unknown("directive", keyword, Setting::VARIANTS)),
    })
}

fn cue(frames: &str, rest: &str) -> Result<Cue, String> {
    let range = frames.split_once("..");
    let (first, last) = range.unwrap_or((frames, frames));
    let (first, last) = (frame(first)?, frame(last)?);
    let (keyword, rest) = first_word(rest);
    let action = action(&keyword.to_ascii_lowercase(), rest)?;
    if range.is_some() && !matches!(action, Action::ExpectEver(_) | Action::ExpectAlways(_)) {
        return Err("only `expect-ever` and `expect-always` take a range of frames".into());
    }
    if last < first {
        return Err(format!("the range {frames} ends before it starts"));
    }
    Ok(Cue { first, last, action })
}

fn frame(word: &str) -> Result<u64, String> {
    word.parse().ok().filter(|&frame| frame < FRAME_LIMIT).ok_or_else(|| {
        let last = FRAME_LIMIT - 1;
        let word = shown(word);
        format!("{word} is not a frame number: they run from 0 to {last}, which is 24 hours")
    })
}

fn action(keyword: &str, rest: &str) -> Result<Action, String> {
    let basic = |what: &str| match rest {
        "" => Err(format!("`{keyword}` needs a BASIC {what}")),
        _ => Ok(rest.to_owned()),
    };
    Ok(match keyword {
        "buttons" => Action::Buttons(
            rest.split_whitespace().try_fold(0, |held, name| button(name).map(|bit| held | bit))?,
        ),
        "stick" => stick(rest).map(|(x, y)| Action::Stick(x, y))?,
        "stickex" => stick(rest).map(|(x, y)| Action::StickEx(x, y))?,
        "touch" if rest.is_empty() => Action::Touch(None),
        "touch" => match pair(rest) {
            Some((x, y)) if TOUCH_AREA.contains(x, y) => Action::Touch(Some((x, y))),
            _ => return Err("`touch` takes x from 0 to 319 and y from 0 to 239, or nothing".into()),
        },
        // The machine knows the Enter key as CR.
        "type" => Action::Type(
            string(rest)?.into_iter().map(|unit| if unit == LF { CR } else { unit }).collect(),
        ),
        "do" => Action::Do(basic("statement")?),
        "expect" => Action::Expect(basic("expression")?),
        "expect-ever" => Action::ExpectEver(basic("expression")?),
        "expect-always" => Action::ExpectAlways(basic("expression")?),
        "expect-text" => match String::from_utf16_lossy(&string(rest)?) {
            text if text.is_empty() => return Err("`expect-text` needs some text to find".into()),
            text => Action::ExpectText(text),
        },
        "check" => {
            let mut words = rest.split_whitespace().peekable();
            let picture = hash(words.next(), "picture")?;
            let notes = hash(words.next(), "notes")?;
            let png = words.next_if(|word| word.eq_ignore_ascii_case("png")).is_some();
            nothing_more(words.next().unwrap_or(""))?;
            Action::Check { hashes: Hashes { picture, notes }, png }
        }
        "end" => nothing_more(rest).map(|()| Action::End)?,
        "" => return Err("a directive must follow the frame number".into()),
        _ if Setting::VARIANTS.contains(&keyword) => {
            return Err(format!("`{keyword}` takes no frame number"));
        }
        _ => return Err(unknown("directive", keyword, Action::VARIANTS)),
    })
}

fn button(name: &str) -> Result<u16, String> {
    let bare = name.strip_prefix('#').unwrap_or(name);
    let found = BUTTONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(bare));
    let names = BUTTONS.map(|(name, _)| name);
    found.map(|&(_, bit)| bit).ok_or_else(|| unknown("button", name, &names))
}

fn stick(text: &str) -> Result<(f64, f64), &'static str> {
    let tilt = if text.is_empty() { Some((0.0, 0.0)) } else { pair::<f64>(text) };
    tilt.filter(|(x, y)| x.abs() <= 1.0 && y.abs() <= 1.0)
        .ok_or("a stick takes x and y from -1 to 1, or nothing")
}

fn pair<T: std::str::FromStr>(text: &str) -> Option<(T, T)> {
    let (x, y) = first_word(text);
    Some((x.parse().ok()?, y.parse().ok()?))
}

fn name(keyword: &str, text: &str) -> Result<String, String> {
    match text {
        "" => Err(format!("`{keyword}` needs a name")),
        _ if text.starts_with('"') => Ok(String::from_utf16_lossy(&string(text)?)),
        _ => Ok(text.to_owned()),
    }
}

fn field<'a>(word: Option<&'a str>, name: &str) -> Result<&'a str, String> {
    match word.and_then(|word| word.split_once('=')) {
        Some((key, value)) if key.eq_ignore_ascii_case(name) => Ok(value),
        _ => Err(format!("expected `{name}=`, as the recorder writes it")),
    }
}

fn hash(word: Option<&str>, name: &str) -> Result<u32, String> {
    u32::from_str_radix(field(word, name)?, 16).map_err(|_| format!("the {name} hash is damaged"))
}

fn unknown(kind: &str, word: &str, known: &[&str]) -> String {
    let hint = spelling::hint(word, known.iter().copied())
        .unwrap_or_else(|| format!("; expected one of {}", known.join(", ")));
    format!("unknown {kind} {}{hint}", shown(word))
}
