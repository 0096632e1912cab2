//! The recipe for a sound: layers of oscillator, filter and envelope. `docs/sound-rom.md` describes each setting.

use super::filter::Pass;
use super::table::Wavetable;
use std::rc::Rc;

pub const MIDDLE_C_HERTZ: f32 = 261.6256;

/// Describes the sound as played on middle C.
pub struct Patch {
    pub kind: PatchKind,
    pub layers: Vec<PatchLayer>,
    /// Seconds to fall 60 dB after key-off.
    pub release: f32,
    /// How far filters move with the key: 1 is all the way.
    pub follow: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PatchKind {
    /// Higher keys die away sooner, as strings do.
    Instrument,
    /// The key chooses the drum, and it rings on past key-off.
    Drum,
    /// Higher keys play it faster, as with a recording.
    Effect,
}

#[derive(Clone)]
pub struct PatchLayer {
    pub source: Oscillator,
    /// In octaves above 1 Hz, as are cutoffs.
    pub pitch: Curve,
    /// Octaves added to the pitch and the filters.
    pub shift: f32,
    pub modulator: Option<Modulator>,
    pub shaping: Shaping,
    pub resonance: f32,
    pub gain: f32,
    pub level: Curve,
    /// Times are in seconds. All but `start` count from the start.
    pub start: f32,
    pub attack: f32,
    pub decay: f32,
    pub gate: f32,
    pub release: f32,
    pub vibrato: Wobble,
    pub tremolo: Wobble,
    pub wah: Wobble,
    /// A level that falls and jumps back.
    pub chop: Wobble,
    /// A level, and a pitch, that jump at random.
    pub grain: Wobble,
    pub jitter: Wobble,
}

#[derive(Clone)]
pub enum Oscillator {
    Wave(Rc<Wavetable>),
    Noise,
    /// Noise that takes a new value once a cycle.
    Crunch,
}

/// A sine that bends the phase of the wave.
#[derive(Clone)]
pub struct Modulator {
    pub ratio: f32,
    /// In radians.
    pub index: Curve,
}

#[derive(Clone)]
pub enum Shaping {
    None,
    Filter(Pass, Curve),
    /// The three formants of a voice.
    Vowel([Curve; 3]),
}

#[derive(Clone, Copy, Default)]
pub struct Wobble {
    pub hertz: f32,
    pub depth: f32,
}

impl PatchLayer {
    pub fn new(source: Oscillator) -> Self {
        Self {
            source,
            pitch: Curve::flat(libm::log2f(MIDDLE_C_HERTZ)),
            shift: 0.0,
            modulator: None,
            shaping: Shaping::None,
            resonance: 0.8,
            gain: 1.0,
            level: Curve::flat(1.0),
            start: 0.0,
            attack: 0.0,
            decay: f32::INFINITY,
            gate: f32::INFINITY,
            release: 0.05,
            vibrato: Wobble::default(),
            tremolo: Wobble::default(),
            wah: Wobble::default(),
            chop: Wobble::default(),
            grain: Wobble::default(),
            jitter: Wobble::default(),
        }
    }

    /// The same, `seconds` later and `semitones` higher.
    pub fn moved(&self, seconds: f32, semitones: f32) -> Self {
        Self { start: self.start + seconds, shift: self.shift + semitones / 12.0, ..self.clone() }
    }
}

/// Straight lines between points of (seconds, value), and level beyond them. It has at least one point.
#[derive(Clone)]
pub struct Curve(pub Vec<(f32, f32)>);

impl Curve {
    pub fn flat(value: f32) -> Self {
        Self(vec![(0.0, value)])
    }

    pub fn last(&self) -> (f32, f32) {
        self.0[self.0.len() - 1]
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self(self.0.iter().map(|&(time, value)| (time, change(value))).collect())
    }

    #[inline]
    pub fn at(&self, time: f32) -> f32 {
        if time >= self.last().0 {
            return self.last().1;
        }
        let next = self.0.partition_point(|point| point.0 <= time);
        let Some(&(start, from)) = self.0[..next].last() else { return self.0[0].1 };
        let (end, to) = self.0[next];
        from + (to - from) * (time - start) / (end - start)
    }
}
