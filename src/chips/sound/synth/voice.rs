//! One sounding note or effect: a patch under MML's pitch, envelope, level and pan.

use super::envelope::Envelope;
use super::layer::{LayerState, VoiceTime};
use super::patch::{Patch, PatchKind};
use super::{BLOCK, MIDDLE_C, RATE, VOICE_GAIN, ramp, wobble};
use crate::chips::sound::event::{
    Beep, ChannelId, Modulated, Modulation, Note, NoteChange, NoteControls,
};
use libm::exp2f;
use std::rc::Rc;

/// Further down than this an effect would last for many minutes, and be too low to hear.
const LOWEST_BEEP_OCTAVES: f32 = -7.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Effect,
    Speech,
    /// A note whose key is down.
    Channel(ChannelId),
    /// A released note, still under its track's volume.
    Track(u8),
    /// A note that outlived its tune.
    Nobody,
}

impl Owner {
    pub fn track(self) -> Option<u8> {
        match self {
            Self::Channel(ChannelId { track, .. }) | Self::Track(track) => Some(track),
            _ => None,
        }
    }

    /// In the order of the reverb's sends.
    pub fn bus(self) -> usize {
        match self {
            Self::Effect => 0,
            Self::Speech => 2,
            _ => 1,
        }
    }
}

pub struct Voice {
    pub owner: Owner,
    /// Linear: that of the track, or of the BEEP.
    pub volume: f32,
    patch: Rc<Patch>,
    layers: Vec<LayerState>,
    envelope: Envelope,
    controls: NoteControls,
    /// The key at which the patch sounds as written.
    root: f32,
    /// The key slides from the first of `keys` to the second, between the two ages in `slide`.
    keys: (f32, f32),
    slide: (u64, u64),
    /// Octaves by which BEEP changes the playback rate.
    playback_octaves: f32,
    speed: f32,
    decay_speed: f32,
    /// Samples since key-on.
    age: u64,
    /// When a BEEP lets go of its key, in the patch's own time.
    gate_seconds: f32,
    cut: bool,
    gains: [f32; 2],
}

impl Voice {
    pub fn new(patch: Rc<Patch>, owner: Owner, note: Note) -> Self {
        let key = f32::from(note.key);
        let root = if patch.kind == PatchKind::Drum { key } else { MIDDLE_C.into() };
        let octaves = (key - root) / 12.0;
        let seed = u32::from(note.instrument) << 16 | u32::from(note.key) << 8;
        Self {
            owner,
            volume: 0.5,
            layers: (0..patch.layers.len() as u32)
                .map(|number| LayerState::new(seed + number))
                .collect(),
            envelope: note.envelope.map_or(Envelope::releasing_in(patch.release), Envelope::new),
            controls: note.controls,
            root,
            keys: (key, key),
            slide: (0, 0),
            playback_octaves: 0.0,
            speed: if patch.kind == PatchKind::Effect { exp2f(octaves) } else { 1.0 },
            decay_speed: if patch.kind == PatchKind::Instrument {
                exp2f(0.4 * octaves)
            } else {
                1.0
            },
            age: 0,
            gate_seconds: f32::INFINITY,
            cut: false,
            gains: [0.0; 2],
            patch,
        }
    }

    pub fn beeping(self, beep: Beep, gate_seconds: f32) -> Self {
        let playback_octaves = (f32::from(beep.cents) / 1200.0).max(LOWEST_BEEP_OCTAVES);
        let speed = self.speed * exp2f(playback_octaves);
        let volume = f32::from(beep.volume) / 127.0;
        Self { volume, playback_octaves, speed, gate_seconds, ..self }
    }

    pub fn follow(&mut self, change: &NoteChange) {
        match *change {
            NoteChange::Tie(key, controls) => {
                self.controls = controls;
                self.keys = key.map_or(self.keys, |key| (key.into(), key.into()));
            }
            NoteChange::Slide { key, samples } => {
                self.keys = (self.key(), key.into());
                self.slide = (self.age, self.age + u64::from(samples));
            }
            NoteChange::KeyOn(_) | NoteChange::KeyOff => {
                self.owner = self.owner.track().map_or(self.owner, Owner::Track);
                self.envelope.release();
            }
        }
    }

    pub fn abandon(&mut self) {
        self.owner = Owner::Nobody;
        self.envelope.release();
    }

    pub fn cut(&mut self) {
        self.owner = self.owner.track().map_or(self.owner, |_| Owner::Nobody);
        self.cut = true;
        self.envelope.cut();
    }

    pub fn is_cut(&self) -> bool {
        self.cut
    }

    pub fn is_released(&self) -> bool {
        self.envelope.is_released()
    }

    pub fn is_over(&self) -> bool {
        self.envelope.is_over()
            || (self.cut && self.age == 0)
            || self.layers.iter().all(|layer| layer.ended)
    }

    fn key(&self) -> f32 {
        let (from, to) = self.keys;
        let (start, end) = self.slide;
        if self.age >= end {
            to
        } else {
            from + (to - from) * (self.age - start) as f32 / (end - start) as f32
        }
    }

    /// Adds a block to each side.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        let samples = left.len();
        self.age += samples as u64;
        let seconds = self.age as f32 / RATE * self.speed;
        if seconds >= self.gate_seconds {
            self.envelope.release();
        }
        let (semitones, targets) = self.pitch_and_gains(samples);
        let octaves = (semitones - self.root) / 12.0;
        let now = VoiceTime {
            seconds,
            octaves: octaves + self.playback_octaves,
            filter_octaves: octaves * self.patch.follow + self.playback_octaves,
            decay_speed: self.decay_speed,
        };
        let mono = &mut [0.0; BLOCK][..samples];
        for (state, layer) in self.layers.iter_mut().zip(&self.patch.layers) {
            state.render(layer, &now, mono);
        }
        for ((side, gain), target) in [left, right].into_iter().zip(&mut self.gains).zip(targets) {
            let (from, step) = ramp(gain, target, samples);
            for ((out, sample), at) in side.iter_mut().zip(&*mono).zip(1..BLOCK as i32 + 1) {
                *out += sample * (from + step * at as f32);
            }
        }
    }

    fn pitch_and_gains(&mut self, samples: usize) -> (f32, [f32; 2]) {
        let NoteControls { velocity, volume, pan, detune, modulation } = self.controls;
        let mut semitones = self.key() + f32::from(detune) / 64.0;
        let mut velocity = f32::from(velocity);
        let mut pan = f32::from(pan);
        if let Some(Modulation { swing, settings }) = modulation {
            let [depth, range, speed, delay] = settings.map(f32::from);
            let cycles = (self.age as f32 / RATE - delay * 0.0195).max(0.0) * speed / 2.5;
            let amount = depth * range;
            match swing {
                Modulated::Pitch => semitones += wobble(cycles) * amount / 128.0,
                Modulated::Level => {
                    velocity = (velocity - (1.0 - wobble(cycles + 0.25)) * amount / 4.0).max(0.0)
                }
                Modulated::Pan => pan = (pan + wobble(cycles) * amount / 2.0).clamp(0.0, 127.0),
            }
        }
        let level = velocity * f32::from(volume) / (127.0 * 127.0);
        let gain =
            VOICE_GAIN * level * level * self.volume * self.envelope.advance(samples as f32 / RATE);
        (semitones, [gain * (1.0 - pan / 128.0).sqrt(), gain * (pan / 128.0).sqrt()])
    }
}
