//! Looping waves, each with copies of ever less bandwidth, so that high notes don't alias.

use std::cell::OnceCell;
use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

const CYCLE: usize = 2048;
const LEVELS: usize = 14;
/// Taps on each side of the filter that halves a wave's bandwidth.
const REACH: usize = 23;

/// Each sample, and the step to the next.
pub type Level = [[f32; 2]];

static SINE: LazyLock<Vec<[f32; 2]>> = LazyLock::new(|| {
    with_slopes((0..CYCLE).map(|at| libm::sinf(TAU * at as f32 / CYCLE as f32)).collect())
});

pub struct Wavetable {
    /// How many cycles of its note one pass holds.
    pub cycles: f32,
    /// Level n has 1/2^n of the bandwidth, and is made when first needed.
    levels: [OnceCell<Vec<[f32; 2]>>; LEVELS],
}

impl Wavetable {
    /// The length must be a power of two. Any offset from zero is removed, as it would thump.
    pub fn new(mut samples: Vec<f32>, cycles: f32) -> Self {
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        for sample in &mut samples {
            *sample -= mean;
        }
        let table = Self { cycles, levels: Default::default() };
        table.levels[0].get_or_init(|| with_slopes(samples));
        table
    }

    /// One cycle of a function of a phase from 0 to 1.
    pub fn shape(shape: impl Fn(f32) -> f32) -> Self {
        Self::new((0..CYCLE).map(|at| shape((at as f32 + 0.5) / CYCLE as f32)).collect(), 1.0)
    }

    /// A sum of harmonics, the first being the note itself.
    pub fn partials(levels: &[f32]) -> Self {
        let sample = |at: usize| {
            (1..).zip(levels).map(|(harmonic, level)| level * SINE[at * harmonic % CYCLE][0]).sum()
        };
        Self::new((0..CYCLE).map(sample).collect(), 1.0)
    }

    /// Six square waves that share no harmonics: the stuff of cymbals.
    pub fn metal() -> Self {
        const LENGTH: usize = 16384;
        const CYCLES: [usize; 6] = [53, 79, 97, 131, 139, 211];
        let square = |at: usize, cycles: usize| {
            if (at + 977) * cycles % LENGTH < LENGTH / 2 { 0.3 } else { -0.3 }
        };
        let sample = |at| CYCLES.iter().map(|&cycles| square(at, cycles)).sum();
        Self::new((0..LENGTH).map(sample).collect(), 53.0)
    }

    /// The brightest copy that can be played at this many passes a sample without audible aliasing.
    pub fn band_limited(&self, passes: f32) -> &Level {
        let step = 0.9 * passes * self.level(0).len() as f32;
        self.level((step as u32).checked_ilog2().map_or(0, |log| log as usize + 1).min(LEVELS - 1))
    }

    fn level(&self, level: usize) -> &Level {
        self.levels[level].get_or_init(|| halve_bandwidth(self.level(level - 1), 1 << (level - 1)))
    }
}

pub fn sine() -> &'static Level {
    &SINE
}

/// The wave at a phase that runs over all of `u32`.
#[inline(always)]
pub fn read(level: &Level, phase: u32) -> f32 {
    let position = u64::from(phase) * level.len() as u64;
    let [sample, slope] = level[(position >> 32) as usize];
    sample + slope * ((position as u32 >> 8) as i32 as f32 * (1.0 / (1 << 24) as f32))
}

fn with_slopes(samples: Vec<f32>) -> Vec<[f32; 2]> {
    let following = samples.iter().cycle().skip(1);
    samples.iter().zip(following).map(|(&sample, next)| [sample, next - sample]).collect()
}

/// A Blackman-windowed sinc, whose taps are spread out to match how dull the wave already is.
fn halve_bandwidth(level: &Level, spacing: usize) -> Vec<[f32; 2]> {
    const CUTOFF: f32 = 0.21;
    let length = level.len();
    let twice: Vec<f32> = level.iter().chain(level).map(|point| point[0]).collect();
    let mut filtered: Vec<f32> =
        twice[..length].iter().map(|sample| sample * 2.0 * CUTOFF).collect();
    for tap in 1..=REACH {
        let x = tap as f32;
        let edge = PI * tap as f32 / (REACH + 1) as f32;
        let window = 0.42 + 0.5 * libm::cosf(edge) + 0.08 * libm::cosf(2.0 * edge);
        let weight = window * libm::sinf(TAU * CUTOFF * x) / (PI * x);
        let offset = tap * spacing % length;
        for ((sum, ahead), behind) in
            filtered.iter_mut().zip(&twice[offset..]).zip(&twice[length - offset..])
        {
            *sum += weight * (ahead + behind);
        }
    }
    with_slopes(filtered)
}
