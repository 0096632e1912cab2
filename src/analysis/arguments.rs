//! The arguments of a statement as they are written, for the tools that read or rewrite them.

use std::ops::Range;

use ropey::Rope;

use super::line::{Word, words};
use crate::basic::lexer::{Keyword, TokenKind};
use crate::basic::tree::Operator;

/// Statements are not looked for in a longer line than this.
const LONGEST_LINE: usize = 4000;

/// An instruction with its arguments. Places count characters from the start of the text.
#[derive(Clone, Debug)]
pub struct WrittenCall {
    /// In upper case.
    pub name: String,
    pub start: usize,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub places: Range<usize>,
    pub text: String,
    /// The argument is `base` plus `offset`. A plain number has no base.
    pub base: Option<String>,
    pub offset: f64,
}

/// The statements of a line that start with one of these words.
pub fn calls_in_line(text: &Rope, line: usize, names: &[&str]) -> Vec<WrittenCall> {
    let Some(slice) = text.get_line(line).filter(|it| it.len_chars() <= LONGEST_LINE) else {
        return Vec::new();
    };
    let written = slice.to_string();
    let upper = written.to_ascii_uppercase();
    if !names.iter().any(|name| upper.contains(name)) {
        return Vec::new();
    }
    let place_of = |byte: usize| text.line_to_char(line) + slice.byte_to_char(byte);
    let words = words(&written);
    let mut calls = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let name = word.text.to_ascii_uppercase();
        if names.contains(&&*name) {
            let arguments = split_arguments(&words[index + 1..]).into_iter().map(|words| {
                let bytes = words[0].range.start..words[words.len() - 1].range.end;
                let (base, offset) = base_and_offset(words, &written);
                let places = place_of(bytes.start)..place_of(bytes.end);
                Argument { places, text: written[bytes].into(), base, offset }
            });
            let start = place_of(word.range.start);
            calls.push(WrittenCall { name, start, arguments: arguments.collect() });
        }
    }
    calls
}

fn is_operand(kind: TokenKind) -> bool {
    use TokenKind::{Constant, Label, Name, Number, Text};
    matches!(kind, Name | Number(_) | Constant | Text | Label)
        || matches!(kind, TokenKind::Keyword(Keyword::True | Keyword::False))
}

fn ends_operand(kind: TokenKind) -> bool {
    is_operand(kind) || matches!(kind, TokenKind::Mark(b')' | b']'))
}

/// How a word changes the depth of brackets.
fn nesting(word: &Word) -> i32 {
    match word.kind {
        TokenKind::Mark(b'(' | b'[') => 1,
        TokenKind::Mark(b')' | b']') => -1,
        _ => 0,
    }
}

/// The words of each argument, as far as the statement goes. None of them is empty.
fn split_arguments<'a>(words: &'a [Word<'a>]) -> Vec<&'a [Word<'a>]> {
    use Keyword::{And, Div, False, Mod, Not, Or, True, Xor};
    let mut arguments = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    let mut end = words.len();
    for (index, word) in words.iter().enumerate() {
        let is_past_end = match word.kind {
            TokenKind::Mark(b':' | b';' | b'=') | TokenKind::Comment | TokenKind::LineEnd => true,
            TokenKind::Keyword(it) if ![And, Div, False, Mod, Not, Or, True, Xor].contains(&it) => {
                true
            }
            // Statements need no colon between them.
            kind => is_operand(kind) && index > 0 && ends_operand(words[index - 1].kind),
        };
        if is_past_end {
            end = index;
            break;
        }
        depth += nesting(word);
        if depth == 0 && word.kind == TokenKind::Mark(b',') {
            arguments.push(&words[start..index]);
            start = index + 1;
        }
    }
    arguments.push(&words[start..end]);
    arguments.into_iter().take_while(|argument| !argument.is_empty()).collect()
}

/// Whether a sum can be written after these words without brackets around them.
fn binds_as_tightly_as_a_sum(words: &[Word]) -> bool {
    use Operator::{Add, Divide, Multiply, Subtract};
    let mut depth = 0;
    for word in words {
        depth += nesting(word);
        let is_looser = match word.kind {
            TokenKind::Operator(it) => ![Add, Subtract, Multiply, Divide].contains(&it),
            TokenKind::Keyword(it) => [Keyword::And, Keyword::Or, Keyword::Xor].contains(&it),
            kind => matches!(kind, TokenKind::Logic(_)),
        };
        if is_looser && depth == 0 {
            return false;
        }
    }
    true
}

fn base_and_offset(words: &[Word], line: &str) -> (Option<String>, f64) {
    let text_of = |words: &[Word]| &line[words[0].range.start..words[words.len() - 1].range.end];
    let value_of = |word: &Word| match word.kind {
        TokenKind::Number(value) => value?.to_real(),
        _ => None,
    };
    if !binds_as_tightly_as_a_sum(words) {
        return (Some(format!("({})", text_of(words))), 0.0);
    }
    if let [only] = words
        && let Some(value) = value_of(only)
    {
        return (None, value);
    }
    if let [before @ .., sign, last] = words
        && let Some(value) = value_of(last)
        && matches!(sign.text, "+" | "-")
        && before.last().is_none_or(|word| ends_operand(word.kind))
    {
        let base = (!before.is_empty()).then(|| text_of(before).to_owned());
        return (base, if sign.text == "-" { -value } else { value });
    }
    (Some(text_of(words).to_owned()), 0.0)
}

impl Argument {
    /// What is between the quotes, if the argument is a plain string.
    pub fn string(&self) -> Option<&str> {
        self.text.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
    }

    /// The text of an argument that is larger by so much. An expression stays, and gains a term.
    pub fn shifted(&self, by: f64) -> String {
        if by == 0.0 {
            return self.text.clone();
        }
        // Rounding drops the noise of binary fractions, and adding 0 the sign of a negative zero.
        let offset = ((self.offset + by) * 1e6).round() / 1e6 + 0.0;
        match &self.base {
            None => offset.to_string(),
            Some(base) if offset == 0.0 => base.clone(),
            Some(base) => format!("{base}{offset:+}"),
        }
    }

    /// The text of an argument with the other sign.
    pub fn negated(&self) -> String {
        let words = words(&self.text);
        let is_one_term = |words: &[Word]| {
            let mut depth = 0;
            let inner = &words[..words.len().saturating_sub(1)];
            inner.iter().all(|word| {
                depth += nesting(word);
                depth > 0 || word.kind == TokenKind::Name
            })
        };
        match &words[..] {
            [minus, rest @ ..] if minus.text == "-" && is_one_term(rest) => self.text[1..].into(),
            all if is_one_term(all) => format!("-{}", self.text),
            _ => format!("-({})", self.text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str) -> Vec<Argument> {
        calls_in_line(&Rope::from_str(line), 0, &["GO"]).remove(0).arguments
    }

    #[test]
    fn arguments_end_where_the_statement_does() {
        for line in [
            "GO 1,F(2,3),\"a,b\"",
            "?\"ねこ GO\":go 1, F(2,3) ,\"a,b\":GO 9",
            "IF A THEN GO 1,F(2,3),\"a,b\" ELSE GO 9",
            "GO 1,F(2,3),\"a,b\" VSYNC 1,2",
            "GO 1,F(2,3),\"a,b\"'9,9\r\n",
        ] {
            let texts = Vec::from_iter(arguments(line).into_iter().map(|it| it.text));
            assert_eq!(texts, ["1", "F(2,3)", "\"a,b\""], "{line}");
        }
    }

    #[test]
    fn a_shifted_expression_keeps_its_meaning() {
        for (text, by, expected) in [
            ("5", -7.0, "-2"),
            ("-5", 5.0, "0"),
            ("0.1", 0.2, "0.3"),
            ("X", 3.0, "X+3"),
            ("Y-12", -3.0, "Y-15"),
            ("Y-12", 12.0, "Y"),
            ("A*-2", 1.0, "A*-2+1"),
            ("A-B*2", 1.0, "A-B*2+1"),
            ("A<<1+2", 1.0, "(A<<1+2)+1"),
            ("F(A AND 1)+2", 1.0, "F(A AND 1)+3"),
        ] {
            assert_eq!(arguments(&format!("GO {text}"))[0].shifted(by), expected);
        }
    }

    #[test]
    fn negation_adds_brackets_only_where_they_are_needed() {
        for (text, expected) in
            [("5", "-5"), ("-T", "T"), ("-MAX(1,T)", "MAX(1,T)"), ("-T+1", "-(-T+1)")]
        {
            assert_eq!(arguments(&format!("GO {text}"))[0].negated(), expected);
        }
    }
}
