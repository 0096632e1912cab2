//! The PCM stream: a position that moves with the frames through samples that the program owns.

use super::{FRAME_SAMPLES, SAMPLE_RATE};

#[derive(Debug, Clone)]
pub struct Pcm {
    /// The subscript now playing. With no stream it keeps whatever it is given.
    pub position: i32,
    /// Samples a second.
    pub rate: u32,
    /// Left and right; 32767 is full.
    pub volume: [i16; 2],
    pub playing: bool,
    /// How far past `position` the stream is, in 1/48000ths of a sample.
    fraction: u32,
    /// What the last frame played.
    pub(super) window: Window,
}

/// The samples that one frame passed over, and the next two, for interpolation.
#[derive(Debug, Clone, Default)]
pub(super) struct Window {
    pub samples: Vec<[i16; 2]>,
    pub fraction: u32,
}

impl Default for Pcm {
    fn default() -> Self {
        let volume = [i16::MAX; 2];
        Self {
            position: 0,
            rate: Self::DEFAULT_RATE,
            volume,
            playing: false,
            fraction: 0,
            window: Window::default(),
        }
    }
}

impl Pcm {
    pub const DEFAULT_RATE: u32 = 32730;
    pub const MAX_RATE: u32 = 192_000;

    pub fn start(&mut self, rate: u32) {
        *self = Self { rate, playing: true, ..Self::default() };
    }

    /// Plays one frame of a loop of `length` stereo samples.
    pub(super) fn tick(&mut self, length: usize, sample: impl Fn(usize) -> [i16; 2]) {
        self.window.samples.clear();
        if !self.playing || length == 0 {
            return;
        }
        let first = i64::from(self.position).rem_euclid(length as i64) as usize;
        let travelled = self.fraction + self.rate * FRAME_SAMPLES as u32;
        let passed = (travelled / SAMPLE_RATE) as usize;
        let looped = (first..length).chain((0..length).cycle());
        self.window.samples.extend(looped.take(passed + 2).map(sample));
        self.window.fraction = std::mem::replace(&mut self.fraction, travelled % SAMPLE_RATE);
        self.position = ((first + passed) % length) as i32;
    }
}
