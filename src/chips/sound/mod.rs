//! Sound. [`Sound`] is the machine's part: it knows which notes play when, and runs on frames alone.
//! [`Synth`] is a listener that turns those notes into samples, and that no program can observe.

mod event;
mod merge;
mod mml;
mod pcm;
mod performance;
mod rom;
mod sequencer;
mod speech;
mod synth;
mod track;
mod wav;
mod wave;

pub use event::{Adsr, Beep};
pub use mml::{
    CHANNELS, MAX_LENGTH as MAX_MML_LENGTH, MmlError, Tune, WrittenStep, expand_stretch,
    written_steps,
};
pub use pcm::Pcm;
pub use performance::{Performance, PlayedChannel, TimedNote};
pub use rom::SoundRom;
pub use synth::{SampleFrame, Synth, render_effect};
pub use track::TrackCommand;
pub use wav::WavRecorder;
pub use wave::Wave;

use crate::chips::FRAMES_A_SECOND;
use crate::footprint::Footprint;
use event::{ChannelId, Digest, NoteChange, SoundAction, SoundEvent, Tag};
use sequencer::Sequencer;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;
use track::Track;

pub const SAMPLE_RATE: u32 = 48_000;
pub const FRAME_SAMPLES: usize = SAMPLE_RATE as usize / FRAMES_A_SECOND as usize;
pub const TRACKS: usize = 8;
pub const PRESET_TUNES: usize = 43;
pub const PRESET_EFFECTS: usize = 134;
pub const USER_WAVES: RangeInclusive<u16> = 224..=255;
/// The tune that playing MML directly defines.
pub const SCRATCH_TUNE: u8 = 255;
/// Effects past this many in one frame could only take each other's voices, so they are not passed on.
const BEEPS_PER_FRAME: usize = 32;

/// The shape of the reverb. Times are in milliseconds, and the rest run from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Room {
    pub early: u16,
    pub delay: u16,
    pub decay: u16,
    /// How much treble is lost on the way in, and on each reflection.
    pub filters: [f32; 2],
    pub early_gain: f32,
    pub gain: f32,
}

impl Room {
    /// A bathroom, a cave and outer space.
    pub const PRESETS: [Self; 3] = [
        Self { early: 9, delay: 12, decay: 1000, filters: [0.1, 0.1], early_gain: 0.5, gain: 0.7 },
        Self { early: 70, delay: 45, decay: 3000, filters: [0.4, 0.3], early_gain: 0.4, gain: 0.7 },
        Self {
            early: 260,
            delay: 120,
            decay: 8000,
            filters: [0.3, 0.15],
            early_gain: 0.3,
            gain: 0.7,
        },
    ];
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reverb {
    pub on: bool,
    pub room: Room,
    /// How much of the effects, the music and the speech goes in, from 0 to 127.
    pub sends: [u8; 3],
}

#[derive(Debug, Clone)]
pub struct Sound {
    pub pcm: Pcm,
    /// Whether the console's own clicks and error beep are wanted.
    pub system_beeps: i32,
    rom: &'static SoundRom,
    presets: Rc<[OnceCell<Rc<Tune>>; PRESET_TUNES]>,
    tunes: Rc<BTreeMap<u8, Rc<Tune>>>,
    waves: Rc<BTreeMap<u16, Rc<Wave>>>,
    tracks: [Track; TRACKS],
    reverb: Reverb,
    speech_samples: u32,
    /// What the program has asked for since the last tick.
    requests: Vec<SoundAction>,
    /// What happened in the last frame, in order for each track.
    events: Vec<SoundEvent>,
    frames: u64,
    digest: Digest,
}

impl Sound {
    pub fn new(rom: &'static SoundRom) -> Self {
        Self {
            pcm: Pcm::default(),
            system_beeps: 1,
            rom,
            presets: Rc::new([const { OnceCell::new() }; PRESET_TUNES]),
            tunes: Rc::default(),
            waves: Rc::default(),
            tracks: Default::default(),
            reverb: Reverb { on: false, room: Room::PRESETS[0], sends: [64; 3] },
            speech_samples: 0,
            requests: Vec::new(),
            events: Vec::new(),
            frames: 0,
            digest: Digest::default(),
        }
    }

    /// Plays one frame. Call it after the program has run, so that its commands sound in that same frame.
    pub fn tick(&mut self) {
        let start = self.now();
        self.events.clear();
        self.events.extend(self.requests.drain(..).map(|action| SoundEvent { at: 0, action }));
        for (number, track) in (0..).zip(&mut self.tracks) {
            let preset = track.preset;
            track.tick(|at, channel, change| {
                let id = ChannelId { track: number, channel };
                if !preset {
                    self.digest.change(start + u64::from(at), id, &change);
                    if let NoteChange::KeyOn(note) = change
                        && let Some(wave) = self.waves.get(&note.instrument)
                    {
                        self.digest.word(wave.hash);
                    }
                }
                self.events.push(SoundEvent { at, action: SoundAction::Channel(id, change) });
            });
        }
        self.speech_samples = self.speech_samples.saturating_sub(FRAME_SAMPLES as u32);
        self.frames += 1;
    }

    /// Plays one frame of the PCM stream, from a loop of `length` samples that the program may have rewritten.
    pub fn tick_pcm(&mut self, length: usize, sample: impl Fn(usize) -> [i16; 2]) {
        self.pcm.tick(length, sample);
        if !self.pcm.window.samples.is_empty() {
            let pair =
                |[left, right]: [i16; 2]| u64::from(left as u16) << 16 | u64::from(right as u16);
            self.digest.entry(self.now(), Tag::Pcm, [self.pcm.rate.into(), pair(self.pcm.volume)]);
            for &sample in &self.pcm.window.samples {
                self.digest.word(pair(sample));
            }
        }
    }

    /// A hash of everything played so far, with its timing; the same on every platform and in every release.
    /// Presets count by their numbers, so that a change to the ROM fails no replay.
    pub fn digest(&self) -> u64 {
        self.digest.0
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        let sequencers = || self.tracks.iter().filter_map(|track| track.sequencer.as_ref());
        footprint.own(sequencers().map(Sequencer::bytes).sum());
        footprint.own(size_of_val(&self.events[..]) + size_of_val(&self.pcm.window.samples[..]));
        for tune in self.tunes.values().chain(sequencers().map(|sequencer| &sequencer.tune)) {
            footprint.shared(tune, tune.bytes());
        }
        for wave in self.waves.values() {
            footprint.shared(wave, wave.samples.len());
        }
    }

    pub fn beep(&mut self, beep: Beep) {
        let wave = self.waves.get(&beep.sound).cloned();
        let settings =
            [beep.sound, beep.cents as u16, beep.volume.into(), beep.pan.into()].map(u64::from);
        let wave_hash = wave.as_ref().map(|wave| wave.hash);
        self.digest.entry(self.now(), Tag::Beep, settings.into_iter().chain(wave_hash));
        let is_beep = |action: &SoundAction| matches!(action, SoundAction::Beep(..));
        if self.requests.iter().filter(|action| is_beep(action)).count() == BEEPS_PER_FRAME
            && let Some(oldest) = self.requests.iter().position(is_beep)
        {
            self.requests.remove(oldest);
        }
        self.requests.push(SoundAction::Beep(beep, wave));
    }

    pub fn define_wave(&mut self, number: u16, wave: Wave) {
        Rc::make_mut(&mut self.waves).insert(number, Rc::new(wave));
    }

    /// A track that is playing the tune keeps the old version.
    pub fn define_tune(&mut self, number: u8, tune: Tune) {
        Rc::make_mut(&mut self.tunes).insert(number, Rc::new(tune));
    }

    /// The expanded length of all the user's tunes but one.
    pub fn length_of_other_tunes(&self, number: u8) -> usize {
        let others = self.tunes.iter().filter(|&(&other, _)| other != number);
        others.map(|(_, tune)| tune.expanded_length()).sum()
    }

    pub fn forget_tunes(&mut self, numbers: RangeInclusive<u8>) {
        Rc::make_mut(&mut self.tunes).retain(|number, _| !numbers.contains(number));
    }

    /// An undefined tune leaves the track stopped.
    pub fn play(&mut self, track: usize, tune: u8, volume: u8) {
        self.transport(track, TrackCommand::Stop, 0);
        let parse = || Rc::new(self.rom.tune(tune.into()));
        let preset = self.presets.get(usize::from(tune)).map(|cell| cell.get_or_init(parse));
        if let Some(found) = preset.or(self.tunes.get(&tune)) {
            self.tracks[track] = Track::playing(Sequencer::new(found.clone()), volume);
            self.tracks[track].preset = preset.is_some();
            let name = if preset.is_some() { tune } else { SCRATCH_TUNE };
            self.digest.entry(self.now(), Tag::Play, [track as u64, name.into(), volume.into()]);
        }
    }

    /// Plays a tune from one of its ticks, as an editor does to try it out.
    pub fn play_from(&mut self, track: usize, tune: Rc<Tune>, tick: u32, volume: u8) {
        self.transport(track, TrackCommand::Stop, 0);
        if let Some(sequencer) = Sequencer::at_tick(tune, tick) {
            self.tracks[track] = Track::playing(sequencer, volume);
        }
    }

    /// How many ticks into its tune a track is, counting every pass of a repeat.
    pub fn ticks_played(&self, track: usize) -> Option<u64> {
        Some(self.tracks[track].sequencer.as_ref()?.next_tick())
    }

    /// Stops, pauses or resumes a track, with a linear fade.
    pub fn transport(&mut self, track: usize, transport: TrackCommand, fade_frames: u32) {
        if self.is_playing(track) {
            let words = [track as u64, transport as u64, fade_frames.into()];
            self.digest.entry(self.now(), Tag::TrackCommand, words);
        }
        self.tracks[track].fade(transport, fade_frames);
        let release = |action: &SoundAction| matches!(action, SoundAction::ReleaseTrack(other) if usize::from(*other) == track);
        if !self.is_playing(track) && !self.requests.iter().any(release) {
            self.requests.push(SoundAction::ReleaseTrack(track as u8));
        }
    }

    /// Stops every track, and the tails of released notes too.
    pub fn cut_music(&mut self) {
        for track in 0..TRACKS {
            self.transport(track, TrackCommand::Stop, 0);
        }
        self.requests.retain(|action| !matches!(action, SoundAction::CutMusic));
        self.requests.push(SoundAction::CutMusic);
    }

    pub fn set_volume(&mut self, track: usize, volume: u8) {
        if self.is_playing(track) && self.tracks[track].volume != volume {
            self.tracks[track].volume = volume;
            self.digest.entry(self.now(), Tag::Play, [track as u64, volume.into()]);
        }
    }

    /// True during rests, fades and pauses, and false once the longest channel has ended.
    pub fn is_playing(&self, track: usize) -> bool {
        self.tracks[track].sequencer.is_some()
    }

    pub fn is_paused(&self, track: usize) -> bool {
        self.is_playing(track) && self.tracks[track].transport == TrackCommand::Pause
    }

    /// The MML variables `$0` to `$7`, while the track plays.
    pub fn variables(&mut self, track: usize) -> Option<&mut [i32; 8]> {
        Some(&mut self.tracks[track].sequencer.as_mut()?.shared.variables)
    }

    pub fn reverb(&self) -> Reverb {
        self.reverb
    }

    pub fn set_reverb(&mut self, reverb: Reverb) {
        let Room { early, delay, decay, filters: [first, second], early_gain, gain } = reverb.room;
        let whole =
            [reverb.on.into(), early, delay, decay].into_iter().chain(reverb.sends.map(u16::from));
        let real = [first, second, early_gain, gain].map(|value| u64::from(value.to_bits()));
        self.digest.entry(self.now(), Tag::Reverb, whole.map(u64::from).chain(real));
        self.reverb = reverb;
    }

    /// Cuts off any earlier speech, so empty text just stops it.
    pub fn talk(&mut self, text: &str) {
        let syllables = speech::syllables(text);
        self.speech_samples = syllables.iter().map(|syllable| syllable.samples).sum();
        self.digest.entry(self.now(), Tag::Talk, text.chars().map(u64::from));
        self.requests.retain(|action| !matches!(action, SoundAction::Talk(_)));
        self.requests.push(SoundAction::Talk(syllables.into()));
    }

    pub fn is_talking(&self) -> bool {
        self.speech_samples > 0
    }

    /// Whether more is to come, even if this is a rest.
    pub fn has_more(&self) -> bool {
        self.is_talking()
            || (0..TRACKS).any(|track| self.is_playing(track) && !self.is_paused(track))
    }

    /// Silences tracks, effects, speech and PCM at once. Tunes and waves stay defined.
    pub fn silence(&mut self) {
        self.digest.entry(self.now(), Tag::Silence, []);
        self.tracks = Default::default();
        self.speech_samples = 0;
        self.pcm.playing = false;
        self.requests = vec![SoundAction::Silence];
    }

    /// The first sample of the frame that the next tick plays.
    fn now(&self) -> u64 {
        self.frames * FRAME_SAMPLES as u64
    }
}
