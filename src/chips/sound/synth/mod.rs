//! The synthesiser: follows a [`Sound`] frame by frame and makes its samples.

mod bank;
mod envelope;
mod filter;
mod layer;
mod limiter;
mod notation;
mod patch;
mod recipe;
mod reverb;
mod table;
mod vocal;
mod voice;

pub use recipe::render_effect;

use super::event::{Beep, ChannelId, Note, NoteChange, NoteControls, SoundAction, SoundEvent};
use super::{FRAME_SAMPLES, SAMPLE_RATE, Sound, Wave};
use bank::Bank;
use limiter::Limiter;
use reverb::{Reverberator, Tail};
use std::ops::Range;
use std::rc::Rc;
use voice::{Owner, Voice};

/// One frame of stereo samples, all within -1 to 1.
pub type SampleFrame = [[f32; 2]; FRAME_SAMPLES];
/// A frame's left samples, and its right.
type Bus = [[f32; FRAME_SAMPLES]; 2];

const RATE: f32 = SAMPLE_RATE as f32;
/// Pitches, filters and envelopes move in steps of at most this many samples.
const BLOCK: usize = 80;
const VOICES: usize = 48;
const MIDDLE_C: u8 = 60;
/// Puts one full-scale wave at default settings at 1/8 of full output.
const VOICE_GAIN: f32 = 0.35;
const PCM_GAIN: f32 = 0.5;
const INSTRUMENT_BEEP_SECONDS: f32 = 0.46;

pub struct Synth {
    bank: Bank,
    /// Oldest first.
    voices: Vec<Voice>,
    /// Effects, music and speech, which each have their own send to the reverb.
    buses: Box<[Bus; 3]>,
    reverb: Option<Reverberator>,
    limiter: Limiter,
    output: Box<SampleFrame>,
    /// The last PCM sample, which dies away when the stream stops.
    pcm_tail: [f32; 2],
    frames: u64,
}

impl Default for Synth {
    fn default() -> Self {
        Self {
            bank: Bank::default(),
            voices: Vec::new(),
            buses: Box::new([[[0.0; FRAME_SAMPLES]; 2]; 3]),
            reverb: None,
            limiter: Limiter::default(),
            output: Box::new([[0.0; 2]; FRAME_SAMPLES]),
            pcm_tail: [0.0; 2],
            frames: 0,
        }
    }
}

impl Synth {
    /// The samples of the frame that `sound` has just played.
    /// If that is not the frame after the last one rendered, the music restarts from the notes now held.
    pub fn render(&mut self, sound: &Sound) -> &SampleFrame {
        let mut events: Vec<&SoundEvent> = sound.events.iter().collect();
        events.sort_by_key(|event| event.at);
        let has_skipped = self.frames + 1 != sound.frames;
        self.frames = sound.frames;
        if has_skipped {
            events.retain(|event| {
                matches!(event.action, SoundAction::Beep(..) | SoundAction::Talk(_))
            });
            self.restart(sound);
        }
        self.buses.as_flattened_mut().as_flattened_mut().fill(0.0);
        let mut done = 0;
        for event in events {
            self.run_voices(sound, done..event.at.into());
            done = event.at.into();
            self.apply(sound, &event.action);
        }
        self.run_voices(sound, done..FRAME_SAMPLES);
        self.mix_buses(sound);
        self.mix_pcm(sound);
        self.limiter.process(&mut self.output);
        &self.output
    }

    fn restart(&mut self, sound: &Sound) {
        self.cut(|_| true);
        for (track, state) in (0..).zip(&sound.tracks) {
            for (channel, note) in
                state.sequencer.iter().flat_map(|sequencer| sequencer.held_notes())
            {
                self.key_on(sound, ChannelId { track, channel }, note);
            }
        }
    }

    fn apply(&mut self, sound: &Sound, action: &SoundAction) {
        match action {
            SoundAction::Channel(id, NoteChange::KeyOn(note)) => self.key_on(sound, *id, *note),
            SoundAction::Channel(id, change) => {
                let held = self.voices.iter_mut().find(|voice| voice.owner == Owner::Channel(*id));
                if let Some(voice) = held {
                    voice.follow(change);
                }
            }
            SoundAction::ReleaseTrack(track) => {
                for voice in &mut self.voices {
                    if voice.owner.track() == Some(*track) {
                        voice.abandon();
                    }
                }
            }
            SoundAction::CutMusic => self.cut(|owner| owner.bus() == Owner::Nobody.bus()),
            SoundAction::Beep(beep, wave) => self.beep(sound, *beep, wave.as_ref()),
            SoundAction::Talk(syllables) => {
                self.cut(|owner| owner == Owner::Speech);
                let controls = NoteControls::default();
                let note = Note { key: MIDDLE_C, instrument: 0, envelope: None, controls };
                let patch = self.bank.speech(syllables);
                self.start(Voice::new(patch, Owner::Speech, note));
            }
            SoundAction::Silence => self.cut(|_| true),
        }
    }

    fn cut(&mut self, chosen: impl Fn(Owner) -> bool) {
        for voice in self.voices.iter_mut().filter(|voice| chosen(voice.owner)) {
            voice.cut();
        }
    }

    fn key_on(&mut self, sound: &Sound, id: ChannelId, mut note: Note) {
        let wave = sound.waves.get(&note.instrument);
        note.envelope = note.envelope.or(wave.map(|wave| wave.envelope));
        let patch = match wave {
            Some(wave) => Some(self.bank.wave(note.instrument, wave)),
            None => self.bank.instrument(sound.rom, note.instrument, note.key),
        };
        if let Some(patch) = patch {
            self.start(Voice::new(patch, Owner::Channel(id), note));
        }
    }

    fn beep(&mut self, sound: &Sound, beep: Beep, wave: Option<&Rc<Wave>>) {
        let (patch, seconds) = match (wave, beep.sound) {
            (Some(wave), number) => (Some(self.bank.wave(number, wave)), wave.beep_seconds),
            (None, ..224) => (self.bank.effect(sound.rom, beep.sound), f32::INFINITY),
            (None, ..256) => (self.bank.instrument(sound.rom, beep.sound, MIDDLE_C), 1.0),
            (None, number) => {
                (self.bank.instrument(sound.rom, number - 256, MIDDLE_C), INSTRUMENT_BEEP_SECONDS)
            }
        };
        let note = Note {
            key: wave.map_or(MIDDLE_C, |wave| wave.reference_key),
            instrument: beep.sound,
            envelope: wave.map(|wave| wave.envelope),
            controls: NoteControls { pan: beep.pan, ..NoteControls::default() },
        };
        if let Some(patch) = patch {
            self.start(Voice::new(patch, Owner::Effect, note).beeping(beep, seconds));
        }
    }

    /// When the voices run out, the oldest gives way; one that has been released goes first.
    fn start(&mut self, voice: Voice) {
        self.voices.retain(|voice| !voice.is_over());
        if self.voices.iter().filter(|voice| !voice.is_cut()).count() >= VOICES {
            let sounding = self.voices.iter_mut().filter(|voice| !voice.is_cut());
            if let Some(oldest) = sounding.min_by_key(|voice| !voice.is_released()) {
                oldest.cut();
            }
        }
        self.voices.push(voice);
    }

    fn run_voices(&mut self, sound: &Sound, samples: Range<usize>) {
        if samples.is_empty() {
            return;
        }
        for voice in &mut self.voices {
            if let Some(track) = voice.owner.track() {
                voice.volume = sound.tracks[usize::from(track)].gain();
            }
            let [left, right] = &mut self.buses[voice.owner.bus()];
            let left = left[samples.clone()].chunks_mut(BLOCK);
            for (left, right) in left.zip(right[samples.clone()].chunks_mut(BLOCK)) {
                voice.render(left, right);
            }
        }
        self.voices.retain(|voice| !voice.is_over());
    }

    fn mix_buses(&mut self, sound: &Sound) {
        let sends = sound.reverb.sends.map(|send| f32::from(send) / 127.0);
        let mut wet = [0.0; FRAME_SAMPLES];
        self.output.fill([0.0; 2]);
        for ([left, right], send) in self.buses.iter().zip(sends) {
            for (((out, wet), left), right) in
                self.output.iter_mut().zip(&mut wet).zip(left).zip(right)
            {
                *out = [out[0] + left, out[1] + right];
                *wet += (left + right) * send;
            }
        }
        if sound.reverb.on {
            self.reverb.get_or_insert_default();
        }
        let silenced =
            sound.events.iter().any(|event| matches!(event.action, SoundAction::Silence));
        let tail = if silenced || !sound.reverb.on { Tail::FadesOut } else { Tail::Rings };
        if let Some(reverb) = &mut self.reverb {
            reverb.process(&sound.reverb.room, &wet, &mut self.output, tail);
        }
        if tail == Tail::FadesOut {
            self.reverb = None;
        }
    }

    fn mix_pcm(&mut self, sound: &Sound) {
        let pcm = &sound.pcm;
        let window = &sound.pcm.window;
        let gains = pcm.volume.map(|volume| PCM_GAIN * f32::from(volume) / (32767.0 * 32768.0));
        for (out, at) in self.output.iter_mut().zip(0..) {
            let travelled = window.fraction + at * pcm.rate;
            let between = (travelled % SAMPLE_RATE) as f32 / RATE;
            self.pcm_tail = match window.samples.get((travelled / SAMPLE_RATE) as usize..) {
                Some([from, to, ..]) => std::array::from_fn(|side| {
                    gains[side]
                        * (f32::from(from[side]) * (1.0 - between) + f32::from(to[side]) * between)
                }),
                _ if self.pcm_tail.iter().all(|tail| tail.abs() < 1e-6) => return,
                _ => self.pcm_tail.map(|tail| tail * 0.98),
            };
            *out = [out[0] + self.pcm_tail[0], out[1] + self.pcm_tail[1]];
        }
    }
}

/// Moves `gain` towards `target`, no faster than a block allows, and gives the gain before and its step per sample.
fn ramp(gain: &mut f32, target: f32, samples: usize) -> (f32, f32) {
    let from = *gain;
    let step = (target - from) / BLOCK as f32;
    *gain = if samples == BLOCK { target } else { from + step * samples as f32 };
    (from, step)
}

/// A sine of a phase in cycles, from two parabolas: plenty for vibrato.
fn wobble(cycles: f32) -> f32 {
    let x = 2.0 * fraction(cycles) - 1.0;
    4.0 * x * (x.abs() - 1.0)
}

fn fraction(positive: f32) -> f32 {
    positive - positive as i64 as f32
}
