//! Stretches of a program's files, and changes to them.

use std::ops::Range;

use crate::basic::Source;
use crate::basic::lexer::{Token, TokenKind, tokens};

/// A place in a file. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub line: usize,
    /// How many 16-bit units of the line come before it.
    pub unit: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: String,
    pub start: Point,
    pub end: Point,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    /// What replaces the span.
    pub text: String,
}

/// A way to mend a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// In the order of the text. They lie in the problem's own line.
    pub edits: Vec<Edit>,
}

impl Span {
    /// Where a range of the text with its includes comes from. One that leaves its file is cut to nothing.
    pub(super) fn of(source: &Source, range: Range<usize>) -> Span {
        let (index, start) = source.origin(range.start);
        let (last_index, last) = source.origin(range.end.saturating_sub(1));
        let end = if range.is_empty() || last_index != index { start } else { last + 1 };
        let file = &source.files()[index];
        let point = |offset: usize| {
            let line = file.line_at(offset);
            Point { line: line - 1, unit: offset - file.line_start(line) }
        };
        Span { file: file.name.clone(), start: point(start), end: point(end) }
    }
}

impl Edit {
    pub(super) fn new(source: &Source, range: Range<usize>, text: impl Into<String>) -> Edit {
        Edit { span: Span::of(source, range), text: text.into() }
    }
}

impl Fix {
    pub(super) fn replacing(source: &Source, range: Range<usize>, text: &str) -> Fix {
        Fix { title: format!("Change to `{text}`"), edits: vec![Edit::new(source, range, text)] }
    }
}

/// The first token from an offset on. Where the line has no more, the range is empty.
pub(super) fn token_range(source: &Source, offset: usize) -> Range<usize> {
    match tokens(&source.text()[offset..]).next() {
        None | Some(Token { kind: TokenKind::LineEnd, .. }) => offset..offset,
        Some(token) => offset + token.start..offset + token.end,
    }
}

/// A range of the text in upper case, as names are compared.
pub(super) fn upper(source: &Source, range: Range<usize>) -> String {
    let mut text = String::from_utf16_lossy(&source.text()[range]);
    text.make_ascii_uppercase();
    text
}
