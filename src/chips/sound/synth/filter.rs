//! A resonant two-pole filter that stays stable while its cutoff moves.

use super::RATE;
use std::f32::consts::PI;

#[derive(Clone, Copy)]
pub enum Pass {
    Low,
    Band,
    High,
}

/// A trapezoidal state-variable filter, multiplied out so that each sample waits on few operations.
/// Each row weighs the input and the two states.
#[derive(Clone, Copy)]
pub struct Filter {
    output: [f32; 3],
    next: [[f32; 3]; 2],
}

impl Filter {
    pub fn new(pass: Pass, hertz: f32, resonance: f32) -> Self {
        let angle = PI * (hertz / RATE).clamp(0.0003, 0.42);
        let tangent = angle * (15.0 - angle * angle) / (15.0 - 6.0 * angle * angle);
        let damping = 1.0 / resonance;
        let a1 = 1.0 / (1.0 + tangent * (tangent + damping));
        let (a2, a3) = (tangent * a1, tangent * tangent * a1);
        let output = match pass {
            Pass::Low => [a3, a2, 1.0 - a3],
            Pass::Band => [damping * a2, damping * a1, -damping * a2],
            Pass::High => [a1, -damping * a1 - a2, -a1],
        };
        Self {
            output,
            next: [[2.0 * a2, 2.0 * a1 - 1.0, -2.0 * a2], [2.0 * a3, 2.0 * a2, 1.0 - 2.0 * a3]],
        }
    }

    #[inline(always)]
    pub fn run(&self, state: &mut [f32; 2], input: f32) -> f32 {
        let [band, low] = *state;
        let weigh = |row: [f32; 3]| row[0] * input + row[1] * band + row[2] * low;
        *state = [weigh(self.next[0]), weigh(self.next[1])];
        weigh(self.output)
    }
}
