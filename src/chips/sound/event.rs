//! The events that the machine sends to the synthesiser, and the hash of them that replays check.

use super::speech::Syllable;
use super::wave::Wave;
use std::rc::Rc;

#[derive(Debug, Clone)]
pub(super) struct SoundEvent {
    /// The sample of the frame at which it happens.
    pub at: u16,
    pub action: SoundAction,
}

#[derive(Debug, Clone)]
pub(super) enum SoundAction {
    Channel(ChannelId, NoteChange),
    /// The track's notes fade by their release, whatever the track does next.
    ReleaseTrack(u8),
    /// Every note of every track ends at once.
    CutMusic,
    Beep(Beep, Option<Rc<Wave>>),
    /// Replaces any earlier speech, so that no syllables mean silence.
    Talk(Rc<[Syllable]>),
    Silence,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ChannelId {
    pub track: u8,
    pub channel: u8,
}

/// What a channel does to its one note.
#[derive(Debug, Clone)]
pub(super) enum NoteChange {
    KeyOn(Note),
    /// The note goes on with no new attack. With no key, its pitch is left to a slide.
    Tie(Option<u8>, NoteControls),
    Slide {
        key: u8,
        samples: u32,
    },
    KeyOff,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Note {
    pub key: u8,
    pub instrument: u16,
    pub envelope: Option<Adsr>,
    pub controls: NoteControls,
}

/// Attack, decay and release are rates, 127 being instant. Sustain is a level.
pub type Adsr = [u8; 4];

/// The settings that reach a note while it sounds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct NoteControls {
    pub velocity: u8,
    pub volume: u8,
    pub pan: u8,
    /// In 64ths of a semitone.
    pub detune: i8,
    pub modulation: Option<Modulation>,
}

impl Default for NoteControls {
    fn default() -> Self {
        Self { velocity: 127, volume: 127, pan: 64, detune: 0, modulation: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Modulation {
    pub swing: Modulated,
    /// Depth, range, speed and delay.
    pub settings: [u8; 4],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Modulated {
    Pitch = 1,
    Level = 2,
    Pan = 3,
}

#[derive(Debug, Clone, Copy)]
pub struct Beep {
    /// 0-133 is a preset effect, 224-255 a user wave, and 256-383 an instrument.
    pub sound: u16,
    pub cents: i16,
    pub volume: u8,
    pub pan: u8,
}

/// What a word of the digest describes. Stored replays depend on these numbers.
#[derive(Clone, Copy)]
pub(super) enum Tag {
    KeyOn = 1,
    Tie = 2,
    Slide = 3,
    KeyOff = 4,
    Play = 5,
    TrackCommand = 6,
    Beep = 7,
    Talk = 8,
    Silence = 9,
    Reverb = 10,
    Pcm = 11,
}

/// A running hash: for each 64-bit word, xor, multiply by 2^64/phi and rotate left by 29.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Digest(pub u64);

impl Digest {
    pub fn word(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    }

    pub fn entry(&mut self, sample: u64, tag: Tag, words: impl IntoIterator<Item = u64>) {
        self.word(sample << 8 | tag as u64);
        for word in words {
            self.word(word);
        }
    }

    pub fn change(&mut self, sample: u64, id: ChannelId, change: &NoteChange) {
        let (tag, what, controls) = match *change {
            NoteChange::KeyOn(Note { key, instrument, envelope, controls }) => {
                let envelope = envelope.map_or(u32::MAX, u32::from_le_bytes);
                let what = u64::from(envelope) << 16 | u64::from(instrument) << 7 | u64::from(key);
                (Tag::KeyOn, what, controls.word())
            }
            NoteChange::Tie(key, controls) => {
                (Tag::Tie, key.unwrap_or(128).into(), controls.word())
            }
            NoteChange::Slide { key, samples } => (Tag::Slide, key.into(), samples.into()),
            NoteChange::KeyOff => (Tag::KeyOff, 0, 0),
        };
        self.entry(sample, tag, [what << 8 | u64::from(id.track << 4 | id.channel), controls]);
    }
}

impl NoteControls {
    fn word(self) -> u64 {
        let fields = u32::from_le_bytes([self.velocity, self.volume, self.pan, self.detune as u8]);
        let modulation = self.modulation.map_or(0, |Modulation { swing, settings }| {
            settings.iter().fold(swing as u64, |word, &setting| word << 7 | u64::from(setting))
        });
        modulation << 32 | u64::from(fields)
    }
}
