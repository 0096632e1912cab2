//! Reads the words of one step.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use super::SHEET_SIDE;
use super::image::IntPair;

pub struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.split_whitespace().peekable())
    }

    pub fn is_empty(&mut self) -> bool {
        self.0.peek().is_none()
    }

    /// Skips the next word if it is `keyword`.
    pub fn take(&mut self, keyword: &str) -> bool {
        self.0.next_if_eq(&keyword).is_some()
    }

    /// Takes the next word if it is one of `keywords`.
    pub fn take_any(&mut self, keywords: &[&str]) -> Option<&'a str> {
        self.0.next_if(|word| keywords.contains(word))
    }

    pub fn at_number(&mut self) -> bool {
        self.0.peek().is_some_and(|word| word.starts_with(|c: char| c == '-' || c.is_ascii_digit()))
    }

    pub fn word(&mut self, expected: &str) -> Result<&'a str, String> {
        self.0.next().ok_or_else(|| format!("expected {expected}"))
    }

    fn parse<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let word = self.word(expected)?;
        parse(word).ok_or_else(|| format!("expected {expected}, found `{word}`"))
    }

    pub fn number(&mut self) -> Result<i32, String> {
        self.parse("a number", number)
    }

    pub fn point(&mut self) -> Result<IntPair, String> {
        self.parse("X,Y", |word| pair(word, ','))
    }

    /// One point or more.
    pub fn points(&mut self) -> Result<Vec<IntPair>, String> {
        let mut points = vec![self.point()?];
        while self.at_number() {
            points.push(self.point()?);
        }
        Ok(points)
    }

    pub fn size(&mut self) -> Result<IntPair, String> {
        let fits = |side| (1..=SHEET_SIDE).contains(&side);
        self.parse("a size WxH", |word| {
            pair(word, 'x').filter(|&(width, height)| fits(width) && fits(height))
        })
    }
}

fn number(word: &str) -> Option<i32> {
    word.parse::<i16>().ok().map(i32::from)
}

fn pair(word: &str, separator: char) -> Option<IntPair> {
    let (first, second) = word.split_once(separator)?;
    Some((number(first)?, number(second)?))
}
