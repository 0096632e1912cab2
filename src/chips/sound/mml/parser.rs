//! Turns MML commands into steps, settling everything that depends only on text order.

use super::macros::Letter;
use super::reader::Reader;
use super::{CHANNELS, MAX_NESTING, MmlError, MmlValue, Slide, TuneStep, WrittenNote};
use crate::chips::sound::event::Modulated;
use std::ops::Range;

const WHOLE_NOTE: i32 = 192;
/// Bounds the time that one tick of a channel can take to play.
const MAX_STEPS_BETWEEN_NOTES: usize = 1024;
/// Semitones above C of the letters A to G.
const SCALE: [i32; 7] = [9, 11, 0, 2, 4, 5, 7];

pub struct ParsedChannel {
    pub number: usize,
    pub steps: Vec<TuneStep>,
    /// Where each step stands in the text.
    pub spans: Vec<Range<usize>>,
}

/// The channels that have steps, in order of their numbers.
pub fn parse(letters: &[Letter], end: usize) -> Result<Vec<ParsedChannel>, MmlError> {
    let mut reader = Reader::new(letters, end);
    let mut channels: [ChannelParser; CHANNELS] = std::array::from_fn(|_| ChannelParser::new());
    let mut current = 0;
    loop {
        let more = channels[current].read(&mut reader).map_err(|mut error| {
            error.reason += &format!(" in channel {current}");
            error
        })?;
        if !more {
            let parsed = channels.into_iter().enumerate().map(|(number, channel)| ParsedChannel {
                number,
                steps: channel.steps,
                spans: channel.spans,
            });
            return Ok(parsed.filter(|channel| !channel.steps.is_empty()).collect());
        }
        current = reader.number("a channel", 0..=CHANNELS as i32 - 1)? as usize;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum NoteLink {
    Tie,
    Slide,
}

/// Tied notes of one key. A slide spreads over all of them.
struct Chain {
    first: usize,
    last: usize,
    ticks: u32,
    /// None once a bracket or a slide has closed the chain.
    key: Option<MmlValue>,
}

struct ChannelParser {
    steps: Vec<TuneStep>,
    spans: Vec<Range<usize>>,
    octave: i32,
    /// What `<` adds to the octave.
    upward: i32,
    default_ticks: i32,
    gate_eighths: i32,
    velocity: MmlValue,
    /// The first step and the text position of each open repeat.
    repeats: Vec<(usize, usize)>,
    /// How many steps there were after the last note or rest.
    timed_steps: usize,
    chain: Option<Chain>,
    link: Option<NoteLink>,
}

impl ChannelParser {
    fn new() -> Self {
        Self {
            steps: Vec::new(),
            spans: Vec::new(),
            octave: 4,
            upward: 1,
            default_ticks: WHOLE_NOTE / 4,
            gate_eighths: 8,
            velocity: MmlValue::fixed(127),
            repeats: Vec::new(),
            timed_steps: 0,
            chain: None,
            link: None,
        }
    }

    /// Reads up to the end of the text or past a `:`, and tells whether it was a `:`.
    fn read(&mut self, reader: &mut Reader) -> Result<bool, MmlError> {
        loop {
            let position = reader.position();
            match reader.take() {
                end @ (None | Some(b':')) => {
                    return match self.repeats.last() {
                        Some(&(_, open)) => Err(reader.fault(open, "[ has no matching ]")),
                        None => Ok(end.is_some()),
                    };
                }
                Some(letter) => self.command(letter, position, reader)?,
            }
            self.spans.resize(self.steps.len(), position..reader.position());
            if self.steps.len() - self.timed_steps > MAX_STEPS_BETWEEN_NOTES {
                let reason =
                    format!("more than {MAX_STEPS_BETWEEN_NOTES} commands with no note or rest");
                return Err(reader.fault(position, reason));
            }
        }
    }

    fn command(
        &mut self,
        letter: u8,
        position: usize,
        reader: &mut Reader,
    ) -> Result<(), MmlError> {
        match letter {
            b'A'..=b'G' => {
                let (accidentals, ticks) = self.accidentals_and_length(reader)?;
                let key = 12 * (self.octave + 1) + SCALE[usize::from(letter - b'A')] + accidentals;
                self.note(MmlValue::fixed(key.clamp(0, 127)), ticks);
            }
            b'N' => self.note(reader.operand("N", 0..=127)?, None),
            b'R' => {
                let ticks = self.accidentals_and_length(reader)?.1.unwrap_or(self.default_ticks);
                self.push_timed(TuneStep::Rest { ticks: ticks as u16 });
                self.chain = None;
            }
            b'L' => {
                self.default_ticks =
                    dotted(WHOLE_NOTE / reader.number("L", 1..=WHOLE_NOTE)?, reader.dots())
            }
            b'O' => self.octave = reader.number("O", 0..=8)?,
            b'<' => self.octave += self.upward,
            b'>' => self.octave -= self.upward,
            b'!' => self.upward = -self.upward,
            b'Q' => self.gate_eighths = reader.number("Q", 0..=8)?,
            b'V' => self.velocity = reader.operand("V", 0..=127)?,
            b'(' | b')' => {
                let change = reader.optional_number("a change of V", 0..=127)?.unwrap_or(1);
                let lowest = if self.velocity.variable.is_some() { -127 } else { 0 };
                let changed = self.velocity.value + if letter == b'(' { change } else { -change };
                self.velocity.value = changed.clamp(lowest, 127);
            }
            b'&' => self.link = self.link.or(Some(NoteLink::Tie)),
            b'_' => self.link = Some(NoteLink::Slide),
            b'[' => self.open_repeat(position, reader)?,
            b']' => self.close_repeat(position, reader)?,
            b'T' => self.steps.push(TuneStep::Tempo(reader.operand("T", 1..=512)?)),
            b'P' => self.steps.push(TuneStep::Pan(reader.operand("P", 0..=127)?)),
            b'@' => self.steps.push(at_command(reader)?),
            b'$' => {
                let variable = reader.variable()?;
                reader.expect("=")?;
                let value = reader.operand("a variable's value", 0..=255)?;
                self.steps.push(TuneStep::Assign { variable, value });
            }
            _ => return Err(reader.fault(position, "unknown command")),
        }
        Ok(())
    }

    /// Accidentals may stand on either side of the length. The ticks are None if it has none of its own.
    fn accidentals_and_length(&self, reader: &mut Reader) -> Result<(i32, Option<i32>), MmlError> {
        let mut accidentals = reader.accidentals();
        let length = reader.optional_number("a length", 1..=WHOLE_NOTE)?;
        accidentals += reader.accidentals();
        let dots = reader.dots();
        let ticks = dotted(length.map_or(self.default_ticks, |length| WHOLE_NOTE / length), dots);
        Ok((accidentals + reader.accidentals(), (length.is_some() || dots > 0).then_some(ticks)))
    }

    fn note(&mut self, key: MmlValue, own_ticks: Option<i32>) {
        let link = self.link.take().filter(|_| self.chain.is_some());
        if link == Some(NoteLink::Slide) {
            self.slide_to(key);
            if own_ticks.is_none() {
                return;
            }
        }
        let ticks = own_ticks.unwrap_or(self.default_ticks);
        let index = self.steps.len();
        let mut chain = Chain { first: index, last: index, ticks: ticks as u32, key: Some(key) };
        if let Some(before) = self.chain.take().filter(|_| link.is_some()) {
            if let TuneStep::Note(note) = &mut self.steps[before.last] {
                note.tied = true;
            }
            if before.key == Some(key) {
                chain.first = before.first;
                chain.ticks += before.ticks;
            }
        }
        self.chain = Some(chain);
        let gate = (ticks * self.gate_eighths / 8).max(1) as u16;
        let velocity = self.velocity;
        let ticks = ticks as u16;
        let note = WrittenNote { key, velocity, ticks, gate, tied: false, slide: Slide::None };
        self.push_timed(TuneStep::Note(note));
    }

    fn slide_to(&mut self, key: MmlValue) {
        let Some(chain) = &mut self.chain else { return };
        let mut slide = Slide::To { key, ticks: chain.ticks };
        for step in &mut self.steps[chain.first..=chain.last] {
            let TuneStep::Note(note) = step else { continue };
            // `C_D_E` names a new target for a slide whose later notes are marked already.
            let marked = note.slide != Slide::None;
            note.slide = slide;
            slide = Slide::Passing;
            if marked {
                break;
            }
        }
        chain.key = None;
    }

    fn push_timed(&mut self, step: TuneStep) {
        self.steps.push(step);
        self.timed_steps = self.steps.len();
    }

    fn open_repeat(&mut self, position: usize, reader: &Reader) -> Result<(), MmlError> {
        if self.repeats.len() == MAX_NESTING {
            let reason = format!("repeats nest more than {MAX_NESTING} deep");
            return Err(reader.fault(position, reason));
        }
        self.repeats.push((self.steps.len(), position));
        self.close_chain();
        Ok(())
    }

    fn close_repeat(&mut self, position: usize, reader: &mut Reader) -> Result<(), MmlError> {
        let (start, _) =
            self.repeats.pop().ok_or_else(|| reader.fault(position, "] has no matching ["))?;
        if self.timed_steps <= start {
            return Err(reader.fault(position, "a repeat needs a note or a rest"));
        }
        let count = if reader.at_operand() {
            reader.operand("a repeat count", 0..=65535)?
        } else {
            MmlValue::fixed(0)
        };
        self.steps.push(TuneStep::Repeat { start, depth: self.repeats.len() as u8, count });
        self.close_chain();
        Ok(())
    }

    fn close_chain(&mut self) {
        if let Some(chain) = &mut self.chain {
            chain.key = None;
        }
    }
}

/// The longest known name wins: `@ERR` is `@ER` and a rest.
fn at_command(reader: &mut Reader) -> Result<TuneStep, MmlError> {
    for (name, swing) in
        [("MP", Modulated::Pitch), ("MA", Modulated::Level), ("ML", Modulated::Pan)]
    {
        if reader.accept(name) {
            let settings = reader.four_operands("each part of a modulation")?;
            return Ok(TuneStep::Modulation(swing, settings));
        }
    }
    Ok(if reader.accept("MON") {
        TuneStep::Modulate(true)
    } else if reader.accept("MOF") {
        TuneStep::Modulate(false)
    } else if reader.accept("ER") {
        TuneStep::Envelope(None)
    } else if reader.accept("E") {
        TuneStep::Envelope(Some(reader.four_operands("each part of @E")?))
    } else if reader.accept("V") {
        TuneStep::Volume(reader.operand("@V", 0..=127)?)
    } else if reader.accept("D") {
        TuneStep::Detune(reader.operand("@D", -128..=127)?)
    } else {
        TuneStep::Instrument(reader.operand("an instrument", 0..=511)?)
    })
}

/// floor(ticks * (2 - 1/2^dots))
fn dotted(ticks: i32, dots: usize) -> i32 {
    let halvings = dots.min(16);
    ((ticks << (halvings + 1)) - ticks) >> halvings
}
