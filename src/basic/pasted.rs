//! What web pages and magazines do to listings: curly quotes, wide letters, HTML's escapes and line
//! numbers. Each is an error, as on a 3DS, but all are found at once and each has its fix.

use std::ops::Range;
use std::rc::Rc;

use super::error::{Error, ErrorKind};
use super::lexer::{Token, TokenKind, token_from, tokens};
use super::source::{CR, LF, Location, Source};

/// How many slips of one kind are reported. The last of them counts the rest.
const MOST_OF_A_KIND: usize = 20;
const OPENING_QUOTE: u16 = 0x201C;
const CLOSING_QUOTE: u16 = 0x201D;
const ESCAPES: [(&str, u8); 8] = [
    ("&lt;", b'<'),
    ("&gt;", b'>'),
    ("&amp;", b'&'),
    ("&quot;", b'"'),
    ("&apos;", b'\''),
    ("&#39;", b'\''),
    ("&#039;", b'\''),
    ("&nbsp;", b' '),
];

#[derive(Clone, Copy, PartialEq)]
enum SlipKind {
    CurlyQuote,
    WideCharacter,
    HtmlEscape,
    LineNumber,
}

pub struct Slip {
    kind: SlipKind,
    pub range: Range<usize>,
    /// What should stand there. It is never longer.
    pub mended: Vec<u16>,
    /// What is wrong, and its fix.
    cause: String,
}

/// The slips outside strings and comments, in order.
pub fn slips(text: &[u16]) -> Vec<Slip> {
    let mut slips = Vec::new();
    let mut at = 0;
    let mut starts_line = true;
    loop {
        let token = token_from(text, at);
        let slip = match token.kind {
            TokenKind::EndOfText => return slips,
            TokenKind::Number(_) if starts_line => line_number(text, token),
            TokenKind::Stray => disguised(text, token.start),
            _ => None,
        };
        starts_line = token.kind == TokenKind::LineEnd;
        at = slip.as_ref().map_or(token.end, |slip| slip.range.end);
        slips.extend(slip);
    }
}

/// The curly quotes that seem meant to close a plain one, since their line ends in an open string.
/// A string may be left open, so these are no errors by themselves.
fn curly_closers(text: &[u16]) -> Vec<Slip> {
    let mut closers = Vec::new();
    if !text.contains(&CLOSING_QUOTE) {
        return closers;
    }
    let mut first_of_line = None;
    for token in tokens(text) {
        if token.kind == TokenKind::LineEnd {
            first_of_line = None;
        } else if token.kind == TokenKind::Text {
            let inside = &text[token.start + 1..token.end];
            let curly = inside.iter().position(|&it| matches!(it, OPENING_QUOTE | CLOSING_QUOTE));
            let closer = curly.filter(|&at| inside[at] == CLOSING_QUOTE);
            first_of_line = first_of_line.or(closer.map(|at| token.start..token.start + at + 2));
            let is_open = inside.last() != Some(&u16::from(b'"'));
            if is_open && let Some(range) = first_of_line.take() {
                let mut mended = text[range.start..range.end - 1].to_vec();
                mended.push(b'"'.into());
                closers.push(Slip::new(SlipKind::CurlyQuote, text, range, mended));
            }
        }
    }
    closers
}

fn line_number(text: &[u16], Token { start, end, .. }: Token) -> Option<Slip> {
    let is_digits =
        text[start..end].iter().all(|&unit| u8::try_from(unit).is_ok_and(|it| it.is_ascii_digit()));
    is_digits.then(|| Slip::new(SlipKind::LineNumber, text, start..end, Vec::new()))
}

/// The plain character that starts the text in disguise, and how many units the disguise takes.
fn undisguised(text: &[u16]) -> Option<(SlipKind, u8, usize)> {
    Some(match *text.first()? {
        0x201C..=0x201E => (SlipKind::CurlyQuote, b'"', 1),
        0x2018 | 0x2019 => (SlipKind::CurlyQuote, b'\'', 1),
        0x2010..=0x2014 | 0x2212 => (SlipKind::WideCharacter, b'-', 1),
        0xD7 => (SlipKind::WideCharacter, b'*', 1),
        0xF7 => (SlipKind::WideCharacter, b'/', 1),
        unit @ 0xFF01..=0xFF5E => (SlipKind::WideCharacter, (unit - 0xFEE0) as u8, 1),
        _ => {
            let starts =
                |escape: &str| text.iter().copied().take(escape.len()).eq(escape.encode_utf16());
            let &(escape, plain) = ESCAPES.iter().find(|(escape, _)| starts(escape))?;
            (SlipKind::HtmlEscape, plain, escape.len())
        }
    })
}

/// A run of disguised characters of one kind, with any string or comment that one of them opens.
fn disguised(text: &[u16], start: usize) -> Option<Slip> {
    let (kind, ..) = undisguised(&text[start..])?;
    let mut mended = Vec::new();
    let mut at = start;
    while let Some((_, plain, length)) = undisguised(&text[at..]).filter(|(next, ..)| *next == kind)
    {
        mended.push(plain.into());
        at += length;
        if plain == b'"' || plain == b'\'' {
            at = copy_quoted(text, at, plain, &mut mended);
        }
    }
    Some(Slip::new(kind, text, start..at, mended))
}

/// Copies the rest of a string or comment, and returns where it ends.
fn copy_quoted(text: &[u16], mut at: usize, opener: u8, mended: &mut Vec<u16>) -> usize {
    while let Some(&unit) = text.get(at).filter(|&&unit| unit != LF && unit != CR) {
        let closer_length = match undisguised(&text[at..]) {
            Some((_, b'"', length)) => length,
            _ => usize::from(unit == u16::from(b'"')),
        };
        if opener == b'"' && closer_length > 0 {
            mended.push(opener.into());
            return at + closer_length;
        }
        mended.push(unit);
        at += 1;
    }
    at
}

impl Slip {
    fn new(kind: SlipKind, text: &[u16], range: Range<usize>, mended: Vec<u16>) -> Slip {
        let written = String::from_utf16_lossy(&text[range.clone()]);
        let plain = String::from_utf16_lossy(&mended);
        let retype =
            |what: &str| format!("`{written:.40}` {what}: type the plain `{plain:.40}` instead");
        let cause = match kind {
            SlipKind::CurlyQuote => retype("has curly quotes"),
            SlipKind::WideCharacter => retype("is in full-width or typographic characters"),
            SlipKind::HtmlEscape => retype("is escaped for HTML"),
            SlipKind::LineNumber => format!(
                "SmileBASIC has no line numbers: remove `{written:.12}`, and jump to labels"
            ),
        };
        Slip { kind, range, mended, cause }
    }
}

/// The source with its slips put right. Everything keeps its offset.
pub fn mend(mut source: Source, slips: &[Slip]) -> Source {
    for Slip { range, mended, .. } in slips {
        let place = &mut source.text_mut()[range.clone()];
        // The padding goes before, so that `&lt;=` becomes one operator.
        let (padding, rest) = place.split_at_mut(range.len() - mended.len());
        padding.fill(b' '.into());
        rest.copy_from_slice(mended);
    }
    source
}

/// An error for each slip, in order. `source` may be the mended one.
pub fn errors(source: &Rc<Source>, slips: &[Slip]) -> Vec<Error> {
    use SlipKind::*;
    let mut errors = Vec::new();
    for kind in [CurlyQuote, WideCharacter, HtmlEscape, LineNumber] {
        let of_kind: Vec<&Slip> = slips.iter().filter(|slip| slip.kind == kind).collect();
        for (count, slip) in (1..=MOST_OF_A_KIND).zip(&of_kind) {
            let mut cause = slip.cause.clone();
            if count == MOST_OF_A_KIND && of_kind.len() > count {
                cause += &format!(" (and {} more like it)", of_kind.len() - count);
            }
            let location =
                Location { offset: slip.range.start, ..Location::start_of(source.clone()) };
            errors.push(ErrorKind::Syntax.because(cause).at(location));
        }
    }
    errors.sort_by_key(|error| error.location.offset);
    errors
}

/// A warning for each slip that a program may run with.
pub fn warnings(source: &Rc<Source>) -> Vec<Error> {
    errors(source, &curly_closers(source.text()))
}

/// Gives a syntax error the place and the fix of the slip that caused it, if its line has one.
pub(super) fn explain(mut error: Error) -> Error {
    let text = error.location.source.text();
    let before = &text[..error.location.offset.min(text.len())];
    let line_start =
        before.iter().rposition(|&unit| unit == LF || unit == CR).map_or(0, |end| end + 1);
    let line = text[line_start..].split(|&unit| unit == LF || unit == CR).next().unwrap_or(&[]);
    let slip = slips(line).into_iter().chain(curly_closers(line)).next();
    if let Some(slip) = slip.filter(|_| error.kind == ErrorKind::Syntax) {
        error.location.offset = line_start + slip.range.start;
        error.cause = slip.cause;
    }
    error
}
