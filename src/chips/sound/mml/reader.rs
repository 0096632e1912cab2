//! Reads the numbers and names of expanded MML.

use super::macros::Letter;
use super::{MmlError, MmlValue};
use std::ops::RangeInclusive;

pub struct Reader<'a> {
    letters: &'a [Letter],
    at: usize,
    /// The position of a fault at the very end.
    end: usize,
}

impl<'a> Reader<'a> {
    pub fn new(letters: &'a [Letter], end: usize) -> Self {
        Self { letters, at: 0, end }
    }

    fn skip_spaces(&mut self) {
        while self.letters.get(self.at).is_some_and(|letter| letter.byte.is_ascii_whitespace()) {
            self.at += 1;
        }
    }

    fn peek(&mut self) -> Option<u8> {
        self.skip_spaces();
        Some(self.letters.get(self.at)?.byte)
    }

    pub fn take(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.at += 1;
        Some(byte)
    }

    /// Where the next character stands in the original text.
    pub fn position(&mut self) -> usize {
        self.peek().map_or(self.end, |_| self.letters[self.at].position as usize)
    }

    pub fn accept(&mut self, word: &str) -> bool {
        self.skip_spaces();
        let next = self.letters[self.at..].iter().take(word.len());
        let found = next.map(|letter| letter.byte).eq(word.bytes());
        self.at += if found { word.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, word: &str) -> Result<(), MmlError> {
        let position = self.position();
        if self.accept(word) {
            Ok(())
        } else {
            Err(self.fault(position, format!("expected \"{word}\"")))
        }
    }

    pub fn optional_number(
        &mut self,
        what: &str,
        range: RangeInclusive<i32>,
    ) -> Result<Option<i32>, MmlError> {
        let present = self.peek().is_some_and(|byte| byte.is_ascii_digit());
        present.then(|| self.number(what, range)).transpose()
    }

    pub fn number(&mut self, what: &str, range: RangeInclusive<i32>) -> Result<i32, MmlError> {
        let position = self.position();
        let signed = *range.start() < 0;
        let negative = signed && !self.accept("+") && self.accept("-");
        let mut number = None;
        while let Some(digit) =
            self.letters.get(self.at).and_then(|letter| char::from(letter.byte).to_digit(10))
        {
            number = Some(number.unwrap_or(0_i32).saturating_mul(10).saturating_add(digit as i32));
            self.at += 1;
        }
        let number = number.map(|n| if negative { -n } else { n }).filter(|n| range.contains(n));
        let (low, high) = range.into_inner();
        number.ok_or_else(|| {
            self.fault(position, format!("{what} must be a number from {low} to {high}"))
        })
    }

    /// A number or `$n`.
    pub fn operand(
        &mut self,
        what: &str,
        range: RangeInclusive<i32>,
    ) -> Result<MmlValue, MmlError> {
        if self.accept("$") {
            return Ok(MmlValue { variable: Some(self.variable()?), value: 0 });
        }
        self.number(what, range).map(MmlValue::fixed)
    }

    pub fn at_operand(&mut self) -> bool {
        match self.peek() {
            // `]$0=1` ends a repeat and then assigns.
            Some(b'$') => self.letters.get(self.at + 2).is_none_or(|letter| letter.byte != b'='),
            next => next.is_some_and(|byte| byte.is_ascii_digit()),
        }
    }

    pub fn variable(&mut self) -> Result<u8, MmlError> {
        Ok(self.number("a variable", 0..=7)? as u8)
    }

    /// The `a,b,c,d` of an envelope or a modulation.
    pub fn four_operands(&mut self, what: &str) -> Result<[MmlValue; 4], MmlError> {
        let mut operands = [self.operand(what, 0..=127)?; 4];
        for operand in &mut operands[1..] {
            self.expect(",")?;
            *operand = self.operand(what, 0..=127)?;
        }
        Ok(operands)
    }

    /// The sum of a run of `#`, `+` and `-`.
    pub fn accidentals(&mut self) -> i32 {
        let mut semitones = 0;
        while let Some(sign @ (b'#' | b'+' | b'-')) = self.peek() {
            semitones += if sign == b'-' { -1 } else { 1 };
            self.at += 1;
        }
        semitones
    }

    pub fn dots(&mut self) -> usize {
        let mut dots = 0;
        while self.accept(".") {
            dots += 1;
        }
        dots
    }

    pub fn fault(&self, position: usize, reason: impl Into<String>) -> MmlError {
        MmlError { position, reason: reason.into(), expanded_length: self.letters.len() }
    }
}
