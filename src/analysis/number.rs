//! A number written in a line, and how to write a nearby one in the same way.

use std::ops::Range;

use super::line::{Word, words};
use crate::basic::lexer::{Keyword, TokenKind};

/// A literal such as `-0.35`, as a count of its last digit's units.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenNumber {
    /// Its bytes in the line, with any minus sign that is its own.
    pub range: Range<usize>,
    units: i64,
    notation: Notation,
    /// Whether only its minus sign parts it from a word, as in `STEP-1`.
    touches_word: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Notation {
    /// So many digits after the point, and then perhaps an exponent or a `#`.
    Decimal {
        decimals: usize,
        suffix: String,
    },
    Hexadecimal {
        digits: usize,
    },
    Binary {
        digits: usize,
    },
}

impl WrittenNumber {
    /// The number that a byte of a line is in, or is just after.
    pub fn at(line: &str, byte: usize) -> Option<Self> {
        let words = words(line);
        let is_number = |index: usize| matches!(words[index].kind, TokenKind::Number(_));
        let range_of = |index: usize| {
            let first = if has_own_minus(&words, index) { index - 1 } else { index };
            words[first].range.start..words[index].range.end
        };
        let mut ranges = (0..words.len()).filter(|&index| is_number(index)).map(range_of);
        let range = ranges.find(|range| (range.start..=range.end).contains(&byte))?;
        let (units, notation) = read(&line[range.clone()].to_ascii_uppercase())?;
        let touches_word =
            line[..range.start].ends_with(|it: char| it.is_ascii_alphanumeric() || it == '_');
        Some(Self { range, units, notation, touches_word })
    }

    /// The text of the number that lies so many units of the last digit away.
    pub fn stepped(&self, steps: i64) -> String {
        let units = self.units.saturating_add(steps);
        let bits = units.clamp(0, u32::MAX.into());
        match &self.notation {
            Notation::Hexadecimal { digits } => format!("&H{bits:0digits$X}"),
            Notation::Binary { digits } => format!("&B{bits:0digits$b}"),
            Notation::Decimal { decimals, suffix } => {
                let sign = match (units < 0, self.touches_word) {
                    (true, _) => "-",
                    (false, true) => " ",
                    (false, false) => "",
                };
                let digits = format!("{:0width$}", units.unsigned_abs(), width = decimals + 1);
                let (whole, fraction) = digits.split_at(digits.len() - decimals);
                let point = if *decimals > 0 { "." } else { "" };
                format!("{sign}{whole}{point}{fraction}{suffix}")
            }
        }
    }
}

/// In a number with an exponent, the last digit is that before the `E`.
fn read(text: &str) -> Option<(i64, Notation)> {
    if let Some(digits) = text.strip_prefix("&H") {
        return Some((
            i64::from_str_radix(digits, 16).ok()?,
            Notation::Hexadecimal { digits: digits.len() },
        ));
    }
    if let Some(digits) = text.strip_prefix("&B") {
        return Some((
            i64::from_str_radix(digits, 2).ok()?,
            Notation::Binary { digits: digits.len() },
        ));
    }
    let number = text.split(['E', '#']).next()?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    // `2.` is a Real, and must stay one.
    let fraction = if number.ends_with('.') { "0" } else { fraction };
    let notation =
        Notation::Decimal { decimals: fraction.len(), suffix: text[number.len()..].to_owned() };
    Some((format!("{whole}{fraction}").parse().ok()?, notation))
}

/// Whether a minus sign just before a decimal number negates it, and does not subtract it.
fn has_own_minus(words: &[Word], index: usize) -> bool {
    let [before @ .., minus] = &words[..index] else { return false };
    let number = &words[index];
    if minus.text != "-" || minus.range.end != number.range.start || number.text.starts_with('&') {
        return false;
    }
    match before {
        // In `WAIT -1` and `FOR I=9 TO -1`, the name is no operand.
        [earlier @ .., name] if name.kind == TokenKind::Name => {
            let starts_statement = earlier.last().is_none_or(|word| {
                matches!(
                    word.kind,
                    TokenKind::Mark(b':') | TokenKind::Keyword(Keyword::Then | Keyword::Else)
                )
            });
            starts_statement
                || ["TO", "STEP"].iter().any(|word| name.text.eq_ignore_ascii_case(word))
        }
        [.., last] => !matches!(
            last.kind,
            TokenKind::Number(_)
                | TokenKind::Constant
                | TokenKind::Text
                | TokenKind::Mark(b')' | b']')
                | TokenKind::Keyword(Keyword::True | Keyword::False)
        ),
        [] => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` marks the place.
    fn step(marked: &str, steps: i64) -> Option<String> {
        let mut line = marked.replace('|', "");
        let number = WrittenNumber::at(&line, marked.find('|').unwrap())?;
        line.replace_range(number.range.clone(), &number.stepped(steps));
        Some(line)
    }

    #[test]
    fn a_number_moves_by_its_last_digit_and_keeps_its_form() {
        for (line, steps, expected) in [
            ("A=|2", 1, "A=3"),
            ("A=2|", -3, "A=-1"),
            ("G=0.|35", 7, "G=0.42"),
            ("G=.0|5", -7, "G=-0.02"),
            ("G=1.|0", 10, "G=2.0"),
            ("G=2|.", 1, "G=2.1"),
            ("G=2|#", 1, "G=3#"),
            ("V=-|1", 2, "V=1"),
            ("V=|-1", -1, "V=-2"),
            ("V=X-|1", 1, "V=X-2"),
            ("V=F(2)-|1", -2, "V=F(2)--1"),
            ("SPOFS 0,-|5,3", 1, "SPOFS 0,-4,3"),
            ("IF A THEN WAIT -|5", 1, "IF A THEN WAIT -4"),
            ("FOR I=9 TO 0 STEP -|2", 1, "FOR I=9 TO 0 STEP -1"),
            ("FOR I=9 TO 0 STEP-|1", 2, "FOR I=9 TO 0 STEP 1"),
            ("A=10--|1", 2, "A=10-1"),
            ("A=10--|1", -1, "A=10--2"),
            ("A=10|--1", 1, "A=11--1"),
            ("A=1|E3", 1, "A=2E3"),
            ("A=1.5E-|3", -20, "A=-0.5E-3"),
            ("C=&H0|F", 1, "C=&H10"),
            ("C=&H0|1", -5, "C=&H00"),
            ("C=&B0|1", 1, "C=&B10"),
            ("?\"ねこ\";1|0", 1, "?\"ねこ\";11"),
        ] {
            assert_eq!(step(line, steps).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn other_digits_are_left_alone() {
        for line in ["X|1=A", "?\"1|2\"", "A=B '1|2", "@L|1", "A=9999999999999999999999|9"] {
            assert_eq!(step(line, 1), None, "{line}");
        }
    }
}
