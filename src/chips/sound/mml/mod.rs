//! The Music Macro Language: text in, a list of steps for each channel out.

mod macros;
mod parser;
mod reader;
mod written;

pub use macros::expand_stretch;
pub use written::{WrittenStep, written_steps};

use super::event::Modulated;
use std::fmt;
use std::ops::RangeInclusive;

pub const CHANNELS: usize = 16;
/// How deep repeats may nest.
pub const MAX_NESTING: usize = 32;
/// The longest MML, in characters, once its macros are expanded.
pub const MAX_LENGTH: usize = 1 << 20;

/// A compiled piece of music. Every repeat in it takes time, so playing it cannot hang.
#[derive(Debug, Default, PartialEq)]
pub struct Tune {
    /// Only the channels that have steps, in order of their numbers.
    pub(super) channels: Vec<Vec<TuneStep>>,
    expanded_length: usize,
}

impl Tune {
    pub fn parse(text: &[u16]) -> Result<Self, MmlError> {
        Ok(Self::parse_with_numbers(text)?.0)
    }

    /// The tune, and the number that the text gives to each of its channels.
    pub(super) fn parse_with_numbers(text: &[u16]) -> Result<(Self, Vec<usize>), MmlError> {
        let (letters, expanded_length) = macros::expand(text)?;
        let parsed = parser::parse(&letters, text.len())?;
        let (channels, numbers) = parsed.into_iter().map(|it| (it.steps, it.number)).unzip();
        Ok((Self { channels, expanded_length }, numbers))
    }

    /// Parses MML from the ROM, which the tests have checked.
    pub(super) fn built_in(text: &str) -> Self {
        Self::parse(&text.encode_utf16().collect::<Vec<_>>())
            .unwrap_or_else(|error| panic!("{error} of {text}"))
    }

    /// How many characters it took to write, with the macros expanded.
    pub fn expanded_length(&self) -> usize {
        self.expanded_length
    }

    pub(super) fn bytes(&self) -> usize {
        self.channels.iter().map(|steps| size_of_val(&steps[..])).sum()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct MmlError {
    /// Counted from 0 in the text as it was given: a fault in a macro is placed in its definition.
    pub position: usize,
    pub reason: String,
    /// How many characters had been expanded when the fault was found.
    pub expanded_length: usize,
}

impl fmt::Display for MmlError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at position {}", self.reason, self.position)
    }
}

/// A number in the MML, or a variable plus an offset, which is read when played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct MmlValue {
    variable: Option<u8>,
    value: i32,
}

impl MmlValue {
    const fn fixed(value: i32) -> Self {
        Self { variable: None, value }
    }

    pub fn read(self, variables: &[i32; 8], range: RangeInclusive<i32>) -> i32 {
        let base = self.variable.map_or(0, |n| variables[usize::from(n)]);
        base.saturating_add(self.value).clamp(*range.start(), *range.end())
    }
}

/// What is left for playing time. Octave, length, gate and velocity are settled by then.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum TuneStep {
    Note(WrittenNote),
    Rest {
        ticks: u16,
    },
    /// The end of a repeat, which goes back to step `start`. A count of 0 never ends.
    Repeat {
        start: usize,
        depth: u8,
        count: MmlValue,
    },
    Tempo(MmlValue),
    Instrument(MmlValue),
    Volume(MmlValue),
    Pan(MmlValue),
    Detune(MmlValue),
    Envelope(Option<[MmlValue; 4]>),
    Modulation(Modulated, [MmlValue; 4]),
    Modulate(bool),
    Assign {
        variable: u8,
        value: MmlValue,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct WrittenNote {
    pub key: MmlValue,
    pub velocity: MmlValue,
    pub ticks: u16,
    /// Ticks until key-off, unless the note is tied.
    pub gate: u16,
    /// The next note goes on from this one with no new attack.
    pub tied: bool,
    pub slide: Slide,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Slide {
    None,
    To {
        key: MmlValue,
        ticks: u32,
    },
    /// A slide that began on an earlier note of the tie passes through this one.
    Passing,
}
