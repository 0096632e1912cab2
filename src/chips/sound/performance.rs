//! The notes that MML plays, found by running the sequencer over it.

use super::event::NoteChange;
use super::mml::{MmlError, Tune, TuneStep, WrittenNote};
use super::sequencer::Sequencer;
use std::rc::Rc;

/// Times are in ticks, of which a whole note has 192.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimedNote {
    pub start: u32,
    pub length: u32,
    pub key: u8,
    pub velocity: u8,
}

impl TimedNote {
    pub fn end(self) -> u32 {
        self.start + self.length
    }
}

/// A tune, until its longest channel has ended or has come to the end of its endless repeat.
#[derive(Debug)]
pub struct Performance {
    pub tune: Rc<Tune>,
    /// The tempo at the start.
    pub tempo: u16,
    /// Only the channels that have steps.
    pub channels: Vec<PlayedChannel>,
}

#[derive(Debug, Clone, Default)]
pub struct PlayedChannel {
    pub number: usize,
    /// Each lasts from key-on to key-off, or to a tie that changes the key.
    pub notes: Vec<TimedNote>,
    /// The instrument of the first note.
    pub instrument: Option<u16>,
    /// The tick at which the channel ends, or first goes back to `loop_start`.
    pub length: u32,
    pub loop_start: Option<u32>,
}

impl Performance {
    /// No note after this tick is listed. It ends bar 256.
    pub const LAST_TICK: u32 = 256 * 192;

    pub fn of(text: &[u16]) -> Result<Self, MmlError> {
        let (tune, numbers) = Tune::parse_with_numbers(text)?;
        let mut channels: Vec<_> = numbers.into_iter().zip(&tune.channels).map(measure).collect();
        let longest = channels.iter().map(|channel| channel.length).max().unwrap_or(0);
        let end = longest.min(Self::LAST_TICK);

        let tune = Rc::new(tune);
        let mut sequencer = Sequencer::new(tune.clone());
        let mut tempo = None;
        loop {
            let now = sequencer.due_tick() as u32;
            let goes_on = sequencer
                .play_due_tick(|index, change| channels[usize::from(index)].hear(change, now));
            tempo.get_or_insert(sequencer.tempo());
            if !goes_on || sequencer.due_tick() >= u64::from(end) {
                break;
            }
        }
        for channel in &mut channels {
            channel.hear(NoteChange::KeyOff, end);
        }
        Ok(Self { tune, tempo: tempo.unwrap_or_default(), channels })
    }
}

impl PlayedChannel {
    /// A note has a length of 0 for as long as its key is down.
    fn hear(&mut self, change: NoteChange, now: u32) {
        let held = self.notes.last_mut().filter(|note| note.length == 0);
        let pressed = |key, velocity| TimedNote { start: now, length: 0, key, velocity };
        match (change, held) {
            (NoteChange::KeyOn(note), _) => {
                self.instrument.get_or_insert(note.instrument);
                self.notes.push(pressed(note.key, note.controls.velocity));
            }
            (NoteChange::Tie(Some(key), controls), Some(held)) if key != held.key => {
                held.length = now - held.start;
                self.notes.push(pressed(key, controls.velocity));
            }
            (NoteChange::KeyOff, Some(held)) => held.length = now - held.start,
            _ => {}
        }
    }
}

/// A channel's length and loop, while no variable has been set.
fn measure((number, steps): (usize, &Vec<TuneStep>)) -> PlayedChannel {
    let mut channel = PlayedChannel { number, ..PlayedChannel::default() };
    let mut starts = Vec::with_capacity(steps.len());
    for step in steps {
        starts.push(channel.length);
        let ticks = match *step {
            TuneStep::Note(WrittenNote { ticks, .. }) | TuneStep::Rest { ticks } => ticks.into(),
            TuneStep::Repeat { start, count, .. } => {
                let passes = count.read(&[-1; 8], 0..=65535) as u32;
                if passes == 0 {
                    channel.loop_start = Some(starts[start]);
                    break;
                }
                (channel.length - starts[start]).saturating_mul(passes - 1)
            }
            _ => 0,
        };
        channel.length = channel.length.saturating_add(ticks);
    }
    channel
}
