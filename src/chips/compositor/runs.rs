//! Finds the pixels that a slanting image may cover.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i32x8};

use super::blend::LANES;
use super::image::{Mapping, ONE};

/// The rows that are measured at once, counted from the first.
const ROWS: [f64; 8] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

/// Up to sixteen pixels in a row.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Run {
    pub x: u16,
    pub y: u16,
    pub length: u16,
}

/// The pixels of an area that map to within `size`, and some that miss it by at most a pixel.
#[inline(always)]
pub fn runs_within<S: Simd>(
    simd: S,
    mapping: &Mapping,
    size: [i32; 2],
    (width, height): (i32, i32),
) -> Vec<Run> {
    let band = |i: usize| Band::new(mapping.origin[i], mapping.across[i], mapping.down[i], size[i]);
    let (a, b) = (band(0), band(1));
    // Filling places that are already there is quicker than pushing.
    let mut runs = vec![Run::default(); height as usize * (width as usize).div_ceil(LANES)];
    let mut count = 0;
    for top in (0..height).step_by(ROWS.len()) {
        let rows = f64x8::load_array(simd, ROWS) + f64::from(top);
        let a_starts = rows * a.slant + a.start;
        let b_starts = rows * b.slant + b.start;
        let starts = floor(a_starts.max(b_starts).max(0.0).min(f64::from(width)));
        let lasts = (a_starts + a.width).min(b_starts + b.width);
        let ends = floor(lasts.max(-1.0).min(f64::from(width - 1))) + 1;
        for (y, (&start, &end)) in (top..height).zip(starts.iter().zip(ends.iter())) {
            let mut x = start;
            while x < end {
                let length = (end - x).min(LANES as i32);
                runs[count] = Run { x: x as u16, y: y as u16, length: length as u16 };
                count += 1;
                x += LANES as i32;
            }
        }
    }
    runs.truncate(count);
    runs
}

#[inline(always)]
fn floor<S: Simd>(values: f64x8<S>) -> i32x8<S> {
    let (low, high) = values.floor().split();
    low.narrow(high).to_int()
}

/// The slanting band of the screen that lies between two opposite edges of an image, or a bit more.
struct Band {
    start: f64,
    width: f64,
    slant: f64,
}

impl Band {
    #[inline(always)]
    fn new(first: i64, across: i64, down: i64, size: i32) -> Self {
        /// More than the error of [`LaneSteps`](super::sampling::LaneSteps).
        const MARGIN: i64 = ONE >> 12;
        let per_texel = 1.0 / if across == 0 { 1.0 } else { across as f64 };
        let near = (-MARGIN - first) as f64 * per_texel;
        let far = (i64::from(size) * ONE + MARGIN - first) as f64 * per_texel;
        Self { start: near.min(far), width: (far - near).abs(), slant: -down as f64 * per_texel }
    }
}
