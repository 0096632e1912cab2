//! Reads a channel's text as a [`Part`], if nothing would be lost in writing it back.

use std::ops::Range;

use strum::Display;

use super::part::{Mark, Part, Setting};
use super::sections::Source;
use super::{MAX_LENGTH, writing};

use crate::chips::sound::{Performance, PlayedChannel, TimedNote, WrittenStep, written_steps};

/// Why the roll cannot change a channel. Each reads on from "Channel 3".
#[derive(Debug, Clone, Copy, PartialEq, Display)]
pub enum Locked {
    #[strum(to_string = "has macros")]
    Macros,
    #[strum(to_string = "has repeats")]
    Repeats,
    #[strum(to_string = "has slides or slurs")]
    Slides,
    #[strum(to_string = "depends on variables")]
    Variables,
    #[strum(to_string = "changes how long keys are held (Q)")]
    Gates,
    #[strum(to_string = "has ties that the roll would play differently")]
    Ties,
    #[strum(to_string = "is written in several places")]
    Scattered,
    #[strum(to_string = "is longer than 256 bars")]
    TooLong,
}

/// A channel with more steps than this, once its repeats are written out, is too long.
const MOST_STEPS: usize = 1 << 17;

/// Steps, each with its place in the text of its section.
type Steps = Vec<(WrittenStep, Range<usize>)>;

pub fn read(
    source: &Source,
    section: Option<Range<usize>>,
    played: &PlayedChannel,
) -> Result<Part, Locked> {
    if played.length > MAX_LENGTH {
        return Err(Locked::TooLong);
    }
    let Some(section) = section else {
        return if played.length == 0 { Ok(Part::default()) } else { Err(Locked::Macros) };
    };
    if source.code[section.clone()].contains(&b'{') {
        return Err(Locked::Macros);
    }
    let steps = written_steps(&source.units(section.clone())).or(Err(Locked::Macros))?;
    read_steps(source, section, steps, played)
}

/// The same, with the macros substituted and the counted repeats written out.
pub fn read_written_out(
    source: &Source,
    section: Range<usize>,
    played: &PlayedChannel,
) -> Result<Part, Locked> {
    let source = Source::new(&source.expanded(section).ok_or(Locked::Macros)?);
    let section = 0..source.text.len();
    let steps = written_steps(&source.units(section.clone())).or(Err(Locked::Macros))?;
    read_steps(&source, section, unrolled(steps)?, played)
}

fn unrolled(steps: Steps) -> Result<Steps, Locked> {
    let mut unrolled = Steps::new();
    let mut new_indices = Vec::new();
    for (step, span) in steps {
        new_indices.push(unrolled.len());
        let WrittenStep::Repeat { start, count } = step else {
            unrolled.push((step, span));
            continue;
        };
        let start = new_indices[start];
        let pass = start..unrolled.len();
        if start + pass.len().saturating_mul(count as usize) > MOST_STEPS {
            return Err(Locked::TooLong);
        }
        for _ in 1..count {
            unrolled.extend_from_within(pass.clone());
        }
        if count == 0 {
            unrolled.push((WrittenStep::Repeat { start, count }, span));
        }
    }
    Ok(unrolled)
}

fn read_steps(
    source: &Source,
    section: Range<usize>,
    mut steps: Steps,
    played: &PlayedChannel,
) -> Result<Part, Locked> {
    let mut loop_start = None;
    if let Some(&(WrittenStep::Repeat { start, count: 0 }, _)) = steps.last() {
        loop_start = Some(start);
        steps.pop();
    }
    let code = &source.code[section.clone()];
    let comments = source.comments.iter().filter(|comment| section.contains(&comment.start));
    let mut comments = comments.peekable();
    let mut reader = PartReader { part: Part::default(), gates: (0..=8).collect(), is_tied: false };
    for (index, (step, span)) in steps.into_iter().enumerate() {
        if loop_start == Some(index) {
            let bracket = code[..span.start].iter().rposition(|&byte| byte == b'[').unwrap_or(0);
            while let Some(comment) = comments.next_if(|it| it.start < section.start + bracket) {
                reader.comment(source, comment);
            }
            reader.mark(Mark::LoopStart);
        }
        while let Some(comment) = comments.next_if(|it| it.start < section.start + span.start) {
            reader.comment(source, comment);
        }
        reader.step(step, &code[span])?;
    }
    for comment in comments {
        reader.comment(source, comment);
    }
    let gate_eighths = *reader.gates.last().ok_or(Locked::Gates)?;
    let part = Part { gate_eighths, ..reader.part };
    if plays_the_same(&part, played) { Ok(part) } else { Err(Locked::Ties) }
}

/// The proof that nothing is lost: written back, the part plays what the channel does.
fn plays_the_same(part: &Part, played: &PlayedChannel) -> bool {
    let text = writing::write(part);
    Performance::of(&Source::new(&text).units(0..text.len())).is_ok_and(|rewritten| {
        let notes = rewritten.channels.first().map_or(&[][..], |channel| &channel.notes);
        notes.iter().eq(played.notes.iter().take_while(|note| note.start < played.length))
    })
}

struct PartReader {
    part: Part,
    /// The values of `Q` that agree with every note so far.
    gates: Vec<u32>,
    /// Whether the last note goes on.
    is_tied: bool,
}

impl PartReader {
    fn step(&mut self, step: WrittenStep, text: &[u8]) -> Result<(), Locked> {
        match step {
            WrittenStep::Note { key, velocity, ticks, gate, is_tied } => {
                self.note(TimedNote { start: self.part.length, length: ticks, key, velocity })?;
                self.gates.retain(|eighths| is_tied || (ticks * eighths / 8).max(1) == gate);
                self.is_tied = is_tied;
            }
            WrittenStep::Rest { ticks } => self.part.length += ticks,
            WrittenStep::Slide => return Err(Locked::Slides),
            WrittenStep::Variable => return Err(Locked::Variables),
            WrittenStep::Repeat { .. } => return Err(Locked::Repeats),
            WrittenStep::Instrument(number) => self.mark(Mark::Set(Setting::Instrument, number)),
            WrittenStep::Volume(volume) => self.mark(Mark::Set(Setting::Volume, volume.into())),
            WrittenStep::Pan(pan) => self.mark(Mark::Set(Setting::Pan, pan.into())),
            WrittenStep::Other => {
                let command = String::from_utf8_lossy(text).split_whitespace().collect();
                self.mark(Mark::Command(command));
            }
        }
        Ok(())
    }

    fn note(&mut self, note: TimedNote) -> Result<(), Locked> {
        match self.part.notes.last_mut().filter(|_| self.is_tied) {
            None => self.part.notes.push(note),
            Some(held) if held.key == note.key && held.velocity == note.velocity => {
                held.length += note.length;
            }
            Some(_) => return Err(Locked::Slides),
        }
        self.part.length += note.length;
        Ok(())
    }

    fn comment(&mut self, source: &Source, comment: &Range<usize>) {
        let before = source.text[..comment.start].trim_end_matches([' ', '\t']);
        let text = source.text[comment.clone()].to_owned();
        self.mark(Mark::Comment { text, has_own_line: before.ends_with('\n') });
    }

    fn mark(&mut self, mark: Mark) {
        self.part.marks.push((self.part.length, mark));
    }
}
