//! The tokens of the line that an error is on.

use std::ops::Range;

use super::Habit;
use crate::basic::error::Error;
use crate::basic::lexer::{Keyword, Token, TokenKind, tokens};
use crate::basic::source::{CR, LF};

/// A line that goes on further than this on either side of its error is not examined.
const CONTEXT: usize = 1000;

pub(super) struct Line<'a> {
    pub text: &'a [u16],
    /// Without the comment.
    pub tokens: Vec<Token>,
    /// The index of the token that the error points at, or the count if it points past them.
    pub blamed: usize,
    /// The indices of the tokens of that token's statement.
    pub statement: Range<usize>,
}

impl<'a> Line<'a> {
    pub(super) fn around(error: &'a Error) -> Option<Line<'a>> {
        let text = error.location.source.text();
        let offset = error.location.offset.min(text.len());
        let is_in_line = |unit: &&u16| **unit != LF && **unit != CR;
        let before = text[..offset].iter().rev().take(CONTEXT).take_while(is_in_line).count();
        let after = text[offset..].iter().take(CONTEXT).take_while(is_in_line).count();
        if before == CONTEXT || after == CONTEXT {
            return None;
        }
        let start = offset - before;
        let tokens: Vec<Token> = tokens(&text[start..offset + after])
            .filter(|token| token.kind != TokenKind::Comment)
            .map(|token| Token { start: start + token.start, end: start + token.end, ..token })
            .collect();
        let blamed = tokens.partition_point(|token| token.start < offset);
        let first = tokens[..blamed].iter().rposition(separates_statements).map_or(0, |it| it + 1);
        let rest = tokens[blamed..].iter().take_while(|token| !separates_statements(token)).count();
        Some(Line { text, tokens, blamed, statement: first..blamed + rest })
    }

    /// A token in upper case, or nothing past the line's end.
    pub(super) fn word(&self, index: usize) -> String {
        let written = self.tokens.get(index).map(|token| self.written(token.start..token.end));
        written.unwrap_or_default().to_ascii_uppercase()
    }

    pub(super) fn written(&self, range: Range<usize>) -> String {
        String::from_utf16_lossy(&self.text[range])
    }

    pub(super) fn kind(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(TokenKind::LineEnd, |token| token.kind)
    }

    pub(super) fn touches_next(&self, index: usize) -> bool {
        self.tokens.get(index + 1).is_some_and(|next| next.start == self.tokens[index].end)
    }

    pub(super) fn ends_value(&self, index: usize) -> bool {
        use TokenKind::{Constant, Mark, Name, Number, Text};
        let kind = self.kind(index);
        matches!(kind, Name | Number(_) | Text | Constant | Mark(b')' | b']'))
            || matches!(kind, TokenKind::Keyword(Keyword::True | Keyword::False))
    }

    /// The TO and the STEP of a FOR are names only to the lexer.
    pub(super) fn is_name_or_number(&self, index: usize) -> bool {
        matches!(self.kind(index), TokenKind::Number(_) | TokenKind::Name)
            && !matches!(self.word(index).as_str(), "TO" | "STEP")
    }

    /// The index of the bracket that closes another.
    pub(super) fn partner(&self, opener: usize) -> Option<usize> {
        let mut depth = 0;
        for index in opener..self.tokens.len() {
            match self.kind(index) {
                TokenKind::Mark(b'(' | b'[') => depth += 1,
                TokenKind::Mark(b')' | b']') if depth == 1 => return Some(index),
                TokenKind::Mark(b')' | b']') => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// The advice to replace the tokens from `first` to `last`.
    pub(super) fn replace(&self, first: usize, last: usize, text: &str, advice: &str) -> Habit {
        let range = self.tokens[first].start..self.tokens[last].end;
        Habit { advice: advice.into(), edits: vec![(range, text.into())] }
    }
}

fn separates_statements(token: &Token) -> bool {
    use Keyword::{Else, EndIf, Then};
    matches!(token.kind, TokenKind::Mark(b':') | TokenKind::Keyword(Then | Else | EndIf))
}
