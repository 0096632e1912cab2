//! A channel's steps as they stand in the text, for an editor that has to write them back.

use super::{MmlError, MmlValue, Slide, TuneStep, macros, parser};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WrittenStep {
    /// `gate` is the ticks until key-off, unless the note is tied to the next.
    Note {
        key: u8,
        velocity: u8,
        ticks: u32,
        gate: u32,
        is_tied: bool,
    },
    Rest {
        ticks: u32,
    },
    /// A note that slides to another key.
    Slide,
    /// A note or a repeat that takes a number from a variable.
    Variable,
    /// The end of a repeat, which goes back to step `start`. A count of 0 never ends.
    Repeat {
        start: usize,
        count: u32,
    },
    Instrument(u16),
    Volume(u8),
    Pan(u8),
    /// Any other command that acts when it is played.
    Other,
}

/// The steps of the first channel that has any, each with its place in the text.
pub fn written_steps(text: &[u16]) -> Result<Vec<(WrittenStep, Range<usize>)>, MmlError> {
    let (letters, _) = macros::expand(text)?;
    let Some(channel) = parser::parse(&letters, text.len())?.into_iter().next() else {
        return Ok(Vec::new());
    };
    Ok(channel.steps.iter().map(describe).zip(channel.spans).collect())
}

fn describe(step: &TuneStep) -> WrittenStep {
    let is_fixed = |number: MmlValue| number.variable.is_none();
    match *step {
        TuneStep::Note(note) if note.slide != Slide::None => WrittenStep::Slide,
        TuneStep::Note(note) if is_fixed(note.key) && is_fixed(note.velocity) => {
            WrittenStep::Note {
                key: note.key.value as u8,
                velocity: note.velocity.value as u8,
                ticks: note.ticks.into(),
                gate: note.gate.into(),
                is_tied: note.tied,
            }
        }

        TuneStep::Rest { ticks } => WrittenStep::Rest { ticks: ticks.into() },
        TuneStep::Repeat { start, count, .. } if is_fixed(count) => {
            WrittenStep::Repeat { start, count: count.value as u32 }
        }
        TuneStep::Note(_) | TuneStep::Repeat { .. } => WrittenStep::Variable,
        TuneStep::Instrument(it) if is_fixed(it) => WrittenStep::Instrument(it.value as u16),
        TuneStep::Volume(it) if is_fixed(it) => WrittenStep::Volume(it.value as u8),
        TuneStep::Pan(it) if is_fixed(it) => WrittenStep::Pan(it.value as u8),
        _ => WrittenStep::Other,
    }
}
