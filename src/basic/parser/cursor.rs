//! The parser's place among the tokens.

use foldhash::HashSet;

use super::{Mistake, Parsed};
use crate::basic::error::ErrorKind;
use crate::basic::habits::POWER_ADVICE;
use crate::basic::lexer::{Keyword, Token, TokenKind, first_character, token_from};
use crate::basic::number::upper_at;
use crate::basic::tree::Name;

pub(super) struct Cursor<'a> {
    text: &'a [u16],
    /// The next token. Comments are skipped.
    pub token: Token,
    fingerprint: u64,
    /// Every name passed so far, so that equal names share their text.
    pub names: HashSet<Name>,
    /// Room to spell a name in, so that looking one up allocates nothing.
    spelling: String,
}

fn significant_from(text: &[u16], start: usize) -> Token {
    let token = token_from(text, start);
    if token.kind == TokenKind::Comment { token_from(text, token.end) } else { token }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u16]) -> Cursor<'a> {
        let token = significant_from(text, 0);
        Cursor { text, token, fingerprint: 0, names: HashSet::default(), spelling: String::new() }
    }

    /// Passes the next token, and gives it.
    pub fn advance(&mut self) -> Token {
        let token = self.token;
        self.add_to_fingerprint(token);
        self.token = self.following();
        token
    }

    /// Letter case counts only in strings. A mark after each token keeps `AB C` apart from `A BC`.
    fn add_to_fingerprint(&mut self, token: Token) {
        const END_OF_WORD: u64 = 0;
        const END_OF_STRING: u64 = 1 << 16;
        if token.kind == TokenKind::Text {
            for &unit in self.string(token) {
                self.mix(unit.into());
            }
            self.mix(END_OF_STRING);
        } else {
            for at in token.start..token.end {
                self.mix(upper_at(self.text, at).into());
            }
            self.mix(END_OF_WORD);
        }
    }

    fn mix(&mut self, unit: u64) {
        self.fingerprint =
            (self.fingerprint.rotate_left(5) ^ (unit + 1)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    /// A hash of the tokens passed since it was last taken.
    pub fn take_fingerprint(&mut self) -> u64 {
        std::mem::take(&mut self.fingerprint)
    }

    /// The token after the next.
    pub fn following(&self) -> Token {
        self.token_at(self.token.end)
    }

    /// The first token at or after an offset.
    pub fn token_at(&self, offset: usize) -> Token {
        significant_from(self.text, offset)
    }

    pub fn at_mark(&self, mark: u8) -> bool {
        self.token.kind == TokenKind::Mark(mark)
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.token.kind, TokenKind::LineEnd | TokenKind::EndOfText)
    }

    /// Passes the next token if it is of this kind, and says whether it was.
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.token.kind == kind;
        if is_there {
            self.advance();
        }
        is_there
    }

    pub fn eat_mark(&mut self, mark: u8) -> bool {
        self.eat(TokenKind::Mark(mark))
    }

    pub fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat(TokenKind::Keyword(keyword))
    }

    /// Passes a word such as TO, which is special only where it is expected.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.token.kind == TokenKind::Name && self.spell(self.token) == word;
        if is_there {
            self.advance();
        }
        is_there
    }

    pub fn expect_mark(&mut self, mark: u8) -> Parsed {
        if self.eat_mark(mark) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", char::from(mark))))
        }
    }

    pub fn expect_name(&mut self, what: &str) -> Parsed<Name> {
        if self.token.kind == TokenKind::Name {
            Ok(self.take_name())
        } else {
            Err(self.expected(what))
        }
    }

    /// Passes the next token, and gives it in upper case.
    pub fn take_name(&mut self) -> Name {
        let token = self.advance();
        self.spell(token);
        if let Some(name) = self.names.get(self.spelling.as_str()) {
            return name.clone();
        }
        let name = Name::from(self.spelling.as_str());
        self.names.insert(name.clone());
        name
    }

    /// Puts a token into `spelling` in upper case.
    fn spell(&mut self, token: Token) -> &str {
        self.spelling.clear();
        self.spelling
            .extend((token.start..token.end).map(|at| char::from(upper_at(self.text, at))));
        &self.spelling
    }

    /// A token in the letter case that it was written in.
    pub fn written(&self, token: Token) -> &'a [u16] {
        &self.text[token.start..token.end]
    }

    /// What a string token holds.
    pub fn string(&self, token: Token) -> &'a [u16] {
        let inside = &self.text[token.start + 1..token.end];
        inside.strip_suffix(&[b'"'.into()]).unwrap_or(inside)
    }

    /// The error of finding the next token in place of `what`.
    pub fn expected(&self, what: &str) -> Mistake {
        let Token { kind, start, end } = self.token;
        let spelling = String::from_utf16_lossy(&self.text[start..end.min(start + 24)]);
        let cause = match kind {
            TokenKind::Stray => stray(&self.text[start..end]),
            TokenKind::LineEnd | TokenKind::EndOfText => {
                format!("expected {what} before the end of the line")
            }
            _ => format!("expected {what}, not `{spelling}`"),
        };
        Mistake::new(ErrorKind::Syntax, cause, start)
    }
}

/// The cause to give for a character that has no meaning.
fn stray(units: &[u16]) -> String {
    let whole = first_character(units);
    let code = whole.map_or(units[0].into(), u32::from);
    let character = whole.filter(|c| !c.is_control()).unwrap_or(char::REPLACEMENT_CHARACTER);
    let advice = if character == '^' { format!("; {POWER_ADVICE}") } else { String::new() };
    format!("`{character}` (U+{code:04X}) has no meaning outside a string or comment{advice}")
}
