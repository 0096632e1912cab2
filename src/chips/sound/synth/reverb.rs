//! Reverb: a few early echoes, and eight delay lines that feed each other.

use super::{FRAME_SAMPLES, RATE, SampleFrame};
use crate::chips::sound::Room;

/// Holds the longest delay that a room may ask for, 2 s.
const HISTORY: usize = 1 << 17;
const LINE: usize = 4096;
/// Primes, so that the echoes never line up.
const DELAYS: [usize; 8] = [1031, 1327, 1559, 1871, 2203, 2591, 2999, 3541];
/// When each early echo comes, as a part of the room's early time, with its left and right levels.
const ECHOES: [(f32, [f32; 2]); 3] = [(0.43, [0.1, 0.35]), (0.71, [0.35, 0.1]), (1.0, [0.3, 0.3])];
/// Too small to hear, and large enough to keep a dying tail out of the slow denormal numbers.
const FLOOR: f32 = 1e-15;

/// Whether the reverb goes on after this frame, or fades out over it.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    Rings,
    FadesOut,
}

pub struct Reverberator {
    history: Box<[f32; HISTORY]>,
    lines: Box<[[f32; 8]; LINE]>,
    input: f32,
    damped: [f32; 8],
    at: usize,
}

impl Default for Reverberator {
    fn default() -> Self {
        Self { history: filled(0.0), lines: filled([0.0; 8]), input: 0.0, damped: [0.0; 8], at: 0 }
    }
}

/// Made on the heap, as it is too large for a small stack.
fn filled<T: Clone + std::fmt::Debug, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().expect("the length is N")
}

impl Reverberator {
    /// Adds the reverb of `input` to `out`.
    pub fn process(
        &mut self,
        room: &Room,
        input: &[f32; FRAME_SAMPLES],
        out: &mut SampleFrame,
        tail: Tail,
    ) {
        let samples = |milliseconds: u16| f32::from(milliseconds) * RATE / 1000.0;
        let kept = DELAYS.map(|delay| libm::exp10f(-3.0 * delay as f32 / samples(room.decay)));
        let feedback = kept.map(|kept| kept / 8_f32.sqrt());
        // A long decay piles up energy, so it is fed less.
        let feed = 0.3 * (1.0 - kept[4] * kept[4]).sqrt().sqrt();
        let [input_speed, damping_speed] = room.filters.map(|filter| 1.0 - 0.9 * filter.sqrt());
        let echoes = ECHOES.map(|(part, levels)| ((part * samples(room.early)) as usize, levels));
        let delay = samples(room.delay) as usize;
        let mut level = 1.0;
        let fade = if tail == Tail::FadesOut { 1.0 / FRAME_SAMPLES as f32 } else { 0.0 };
        let mut smooth = self.input;
        let mut damped = self.damped;
        for ((out, input), at) in out.iter_mut().zip(input).zip(self.at + HISTORY..) {
            smooth += (input + FLOOR - smooth) * input_speed;
            self.history[at % HISTORY] = smooth;
            let taps: [f32; 8] =
                std::array::from_fn(|line| self.lines[(at - DELAYS[line]) % LINE][line]);
            damped = std::array::from_fn(|line| {
                damped[line] + (taps[line] - damped[line]) * damping_speed
            });
            let mixed = hadamard(std::array::from_fn(|line| damped[line] * feedback[line]));
            let fed = self.history[(at - delay) % HISTORY] * feed;
            self.lines[at % LINE] = mixed.map(|sample| sample + fed);
            level -= fade;
            for (side, out) in out.iter_mut().enumerate() {
                let late = taps[side] - taps[side + 2] + taps[side + 4] - taps[side + 6];
                let early: f32 = echoes
                    .iter()
                    .map(|(ago, levels)| self.history[(at - ago) % HISTORY] * levels[side])
                    .sum();
                *out += level * (late * room.gain + early * room.early_gain);
            }
        }
        self.input = smooth;
        self.damped = damped;
        self.at = (self.at + FRAME_SAMPLES) % HISTORY;
    }
}

/// Spreads each line evenly over all eight.
#[inline(always)]
fn hadamard(lines: [f32; 8]) -> [f32; 8] {
    let butterfly = |[a, b, c, d, e, f, g, h]: [f32; 8]| {
        [a + e, a - e, b + f, b - f, c + g, c - g, d + h, d - h]
    };
    butterfly(butterfly(butterfly(lines)))
}
