//! A `.mml` file as a piano roll sees it.
//!
//! The text is the only state. A [`Score`] is read from it with the console's own parser, and each
//! edit gives a new text, in which only the channels that changed are written anew. A channel that
//! could not be written back is [`Locked`], and its text is never touched.

mod edits;
mod names;
mod part;
mod reading;
mod roll;
mod sections;
#[cfg(test)]
mod tests;
mod writing;

pub use edits::Refusal;
pub use names::{instrument_name, instruments, is_drum_kit, key_name};
pub use part::{Part, Setting};
pub use reading::Locked;
pub use roll::{Edit, NoteValue, Rhythm, Roll};
pub use writing::{notes_from_mml, notes_to_mml};

use std::ops::Range;
use std::rc::Rc;

use super::history::Snapshot;
use crate::chips::sound::{CHANNELS, Performance, PlayedChannel, TimedNote, Tune};
use crate::project::{Content, decode_text};
use crate::text::Buffer;
use sections::Source;

/// The ticks of a bar of four quarter notes.
pub const BAR: u32 = 192;
pub const BEAT: u32 = BAR / 4;
pub const MAX_LENGTH: u32 = Performance::LAST_TICK;
/// What a new file holds: four silent bars for a lead, a bass and drums.
pub const NEW_TUNE: &str = "T120

:0 @80 L1
[
  R R R R
]

:1 @38 L1
[
  R R R R
]

:2 @128 L1
[
  R R R R
]
";
const NEW_LENGTH: u32 = 4 * BAR;

/// The text of a `.mml` file, which need not be playable.
#[derive(Clone, PartialEq)]
pub struct Mml(pub Rc<str>);

impl Snapshot for Mml {
    fn to_plain(&self) -> Vec<u8> {
        self.0.as_bytes().to_vec()
    }

    fn from_plain(plain: &[u8]) -> Option<Self> {
        Some(Self(String::from_utf8_lossy(plain).into()))
    }

    fn decode(file: &[u8]) -> Option<Vec<u8>> {
        decode_text(file).map(String::into_bytes)
    }

    fn encode(&self, replaced: &[u8]) -> Vec<u8> {
        Buffer::new(&self.0).encode(replaced)
    }
}

pub struct Score {
    source: Source,
    pub tune: Rc<Tune>,
    /// The tempo at the start.
    pub tempo: u16,
    /// The length and the loop are those of the longest channel.
    pub length: u32,
    pub loop_start: Option<u32>,
    /// One for each of the console's channels.
    pub channels: Vec<Channel>,
}

pub struct Channel {
    /// What it plays until the tune's end, with its repeats.
    pub played: PlayedChannel,
    pub part: Result<Part, Locked>,
    /// Where it stands in the text, unless it is not there yet.
    section: Option<Range<usize>>,
}

/// What is wrong with a text that the console would not play.
#[derive(Debug, Clone)]
pub struct Fault {
    /// Both count from 0, and the column counts characters.
    pub line: usize,
    pub column: usize,
    pub reason: String,
}

impl Score {
    pub fn read(text: &str) -> Result<Self, Fault> {
        let source = Source::new(text);
        let performance = Performance::of(&source.units(0..text.len())).map_err(|error| {
            let before = &text[..text.floor_char_boundary(error.position)];
            let column = before.chars().rev().take_while(|&it| it != '\n').count();
            Fault { line: before.matches('\n').count(), column, reason: error.reason }
        })?;
        let mut played = vec![PlayedChannel::default(); CHANNELS];
        for channel in performance.channels {
            let number = channel.number;
            played[number] = channel;
        }
        let longest = played.iter().rev().max_by_key(|it| it.length).filter(|it| it.length > 0);
        let length = longest.map_or(NEW_LENGTH, |it| it.length.min(MAX_LENGTH));
        let loop_start = longest.map_or(Some(0), |it| it.loop_start.filter(|&at| at < length));

        let read_channel = |(played, section): (PlayedChannel, Result<_, Locked>)| {
            let part = section.clone().and_then(|section| reading::read(&source, section, &played));
            let part = part.map(|part| part.or_silent_for(length, loop_start));
            Channel { played, part, section: section.unwrap_or_default() }
        };
        let channels = played.into_iter().zip(source.sections()).map(read_channel).collect();
        let Performance { tune, tempo, .. } = performance;
        Ok(Self { source, tune, tempo, length, loop_start, channels })
    }

    /// The line on which a channel starts, counted from 0.
    pub fn line_of(&self, channel: usize) -> usize {
        let start = self.channels[channel].section.as_ref().map_or(0, |section| section.start);
        self.source.text[..start].matches('\n').count()
    }

    /// Where in the roll the tune is, after so many ticks of playing.
    pub fn place_after(&self, ticks: u64) -> u32 {
        let length = u64::from(self.length);
        let place = match self.loop_start.map(u64::from) {
            Some(start) if ticks >= length => start + (ticks - start) % (length - start),
            _ => ticks.min(length),
        };
        place as u32
    }
}

impl Channel {
    /// Its notes, with their written lengths if it can be edited.
    pub fn notes(&self) -> &[TimedNote] {
        self.part.as_ref().map_or(&self.played.notes, |part| &part.notes)
    }

    /// The later passes of a loop that is shorter than the tune.
    pub fn repeated_notes(&self) -> &[TimedNote] {
        let Ok(part) = &self.part else { return &[] };
        &self.played.notes[self.played.notes.partition_point(|note| note.start < part.length)..]
    }

    pub fn instrument(&self) -> u16 {
        match &self.part {
            Ok(part) => part.setting(Setting::Instrument),
            Err(_) => self.played.instrument.unwrap_or(0),
        }
    }

    pub fn is_used(&self) -> bool {
        self.section.is_some() || self.played.length > 0
    }
}
