//! Turns a loud mix down just before its peaks, so that it never clips.

use super::SampleFrame;

/// How far it looks ahead, and so how late the output is.
const AHEAD: usize = 40;
const CEILING: f32 = 0.98;
/// The part of the way back to full gain that each step takes: about 0.15 s in all.
const RECOVERY: f32 = 0.006;

type Lookahead = [[f32; 2]; AHEAD];

pub struct Limiter {
    waiting: Lookahead,
    /// The most gain that the waiting samples can take.
    allowed: f32,
    gain: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { waiting: [[0.0; 2]; AHEAD], allowed: 1.0, gain: 1.0 }
    }
}

impl Limiter {
    pub fn process(&mut self, frame: &mut SampleFrame) {
        for step in frame.as_chunks_mut::<AHEAD>().0 {
            // The bits of positive floats sort as the floats do, and compare faster.
            let peak =
                step.as_flattened().iter().map(|sample| sample.abs().to_bits()).max().unwrap_or(0);
            let allowed = CEILING / f32::from_bits(peak).max(CEILING);
            let recovered = self.gain + (1.0 - self.gain) * RECOVERY + 1e-6;
            let target = recovered.min(allowed).min(self.allowed);
            let from = std::mem::replace(&mut self.gain, target);
            self.allowed = allowed;
            std::mem::swap(step, &mut self.waiting);
            if from < 1.0 || target < 1.0 {
                for (sample, at) in step.iter_mut().zip(1..) {
                    *sample = sample
                        .map(|side| side * (from + (target - from) * at as f32 / AHEAD as f32));
                }
            }
        }
    }
}
