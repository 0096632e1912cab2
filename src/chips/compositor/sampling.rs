//! Finds and fetches the texels of sixteen pixels, where those are not neighbours on their page.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u16x16};

use super::blend::{LANES, lane_numbers, narrow};
use super::image::{Mapping, Texels};
use crate::chips::page::PAGE_PIXELS;

/// The texel at each index, which is taken modulo the page.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, page: &Texels, indexes: &[u32; LANES]) -> u16x16<S> {
    gather_from(simd, |lane| page[indexes[lane] as usize % PAGE_PIXELS])
}

#[inline(always)]
pub fn gather_from<S: Simd>(simd: S, read_lane: impl Fn(usize) -> u16) -> u16x16<S> {
    let mut lanes = [0; LANES];
    for (number, lane) in lanes.iter_mut().enumerate() {
        *lane = read_lane(number);
    }
    u16x16::load_array(simd, lanes)
}

/// What each of sixteen pixels in a row adds to one coordinate of the first.
#[derive(Clone, Copy)]
pub struct LaneSteps<S: Simd> {
    whole: u16x16<S>,
    /// For the even pixels and for the odd, the greatest fraction that the first can have without
    /// carrying into one more texel. Each is offset by `i32::MIN`, as signed numbers compare faster.
    limits: (i32x8<S>, i32x8<S>),
}

impl<S: Simd> LaneSteps<S> {
    #[inline(always)]
    pub fn new(simd: S, step: i64) -> Self {
        let numbers = lane_numbers(simd);
        // Only 27 bits of the step's fraction count, so that fifteen steps fit.
        let fractions = numbers * (step as u32 >> 5);
        let whole = narrow(numbers * (step >> 32) as u32 + (fractions >> 27));
        let limits = !(fractions << 5).cast_signed() ^ i32::MIN;
        let (first, second) = limits.split();
        Self { whole, limits: first.deinterleave(second) }
    }

    /// The steps of both coordinates.
    #[inline(always)]
    pub fn of_mapping(simd: S, mapping: &Mapping) -> [Self; 2] {
        [Self::new(simd, mapping.across[0]), Self::new(simd, mapping.across[1])]
    }

    /// The whole texel of each pixel, modulo 65,536, where the first is at `first`.
    #[inline(always)]
    pub fn texels(self, first: i64) -> u16x16<S> {
        let fraction = first as i32 ^ i32::MIN;
        let even = self.limits.0.simd_lt(fraction).to_vector();
        let odd = self.limits.1.simd_lt(fraction).to_vector();
        // This is -1 for each pixel that carries.
        let carries: u16x16<S> = (even & 0xFFFF | odd & !0xFFFF).bitcast();
        self.whole + (first >> 32) as u16 - carries
    }
}
