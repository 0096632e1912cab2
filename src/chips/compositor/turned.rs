//! The inner loops for any mapping at all: each pixel looks its texel up.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::image::{Image, Mapping, ONE, Texels};
use super::ink::{Ink, LANES, Pen, first_lanes};
use super::loops::{Target, gather};
use crate::chips::bg::{Layer, TILE_NUMBER_BITS};
use crate::chips::page::PAGE_SIDE;

#[inline(always)]
pub fn image<S: Simd>(simd: S, target: Target, image: &Image, mapping: &Mapping, ink: Ink) {
    paint(
        simd,
        target,
        mapping,
        image.size,
        ink,
        #[inline(always)]
        |x, y| {
            let indexes = x * image.step[0] as u32 + y * image.step[1] as u32 + image.origin as u32;
            gather(simd, image.page, indexes)
        },
    );
}

#[inline(always)]
pub fn map<S: Simd>(
    simd: S,
    target: Target,
    layer: &Layer,
    page: &Texels,
    mapping: &Mapping,
    ink: Ink,
) {
    let (cells, bounds) = (layer.map.cells(), layer.map.bounds());
    let (columns, last_cell) = (bounds.width() as u32, cells.len() - 1);
    let size = [bounds.width(), bounds.height()].map(|cells| cells as i32 * layer.tile_size);
    let (tile_bits, edge) = (layer.tile_size.ilog2(), layer.tile_size as u32 - 1);
    let (page_bits, page_edge) = (PAGE_SIDE.ilog2(), PAGE_SIDE as u32 - 1);
    let zero = u32x16::splat(simd, 0);
    paint(
        simd,
        target,
        mapping,
        size,
        ink,
        #[inline(always)]
        |x, y| {
            let indexes = (y >> tile_bits) * columns + (x >> tile_bits);
            let mut words = zero;
            for i in 0..LANES {
                words[i] = cells[(indexes[i] as usize).min(last_cell)].into();
            }
            let number = words & u32::from(TILE_NUMBER_BITS);
            // The same mirrors and transposition as in `Image::new`.
            let upright = (words & 0x1000).simd_eq(0);
            let (mirror_u, mirror_v) =
                (words >> 14 ^ words >> 13, words >> 15 ^ words >> 13 ^ words >> 12);
            let u = (upright.select(x, y) ^ (zero - (mirror_u & 1))) & edge;
            let v = (upright.select(y, x) ^ (zero - (mirror_v & 1))) & edge;
            let along = number << tile_bits;
            let row = (along >> page_bits << tile_bits) + v;
            let texels = gather(simd, page, (row << page_bits) + (along & page_edge) + u);
            number.simd_eq(0).select(zero, texels)
        },
    );
}

/// Paints the part of the target that maps to within `size`. `sample` is also given points outside
/// that, whose texels are dropped.
#[inline(always)]
fn paint<S: Simd>(
    simd: S,
    mut target: Target,
    mapping: &Mapping,
    size: [i32; 2],
    ink: Ink,
    sample: impl Fn(u32x16<S>, u32x16<S>) -> u32x16<S>,
) {
    let (width, height) = target.size();
    let pen = Pen::new(simd, ink);
    let zero = u32x16::splat(simd, 0);
    // What each lane adds to the first, with 16 bits of fraction.
    let (mut lanes_u, mut lanes_v) = (zero, zero);
    for i in 0..LANES {
        lanes_u[i] = ((mapping.across[0] * i as i64) >> 16) as u32;
        lanes_v[i] = ((mapping.across[1] * i as i64) >> 16) as u32;
    }
    let first = mapping.at(target.area.left, target.area.top);
    let bands = [0, 1].map(|i| Band::new(first[i], mapping.across[i], mapping.down[i], size[i]));
    for y in 0..height {
        let (a, b) = (bands[0].in_row(y), bands[1].in_row(y));
        let (mut x, end) = (a.0.max(b.0).max(0), a.1.min(b.1).min(width));
        while x < end {
            let at = mapping.at(target.area.left + x, target.area.top + y);
            let (u, v) = (whole_texels(lanes_u, at[0]), whole_texels(lanes_v, at[1]));
            let inside = u.simd_lt(size[0] as u32) & v.simd_lt(size[1] as u32);
            let texels = inside.select(sample(u, v), zero) & first_lanes(simd, end - x);
            pen.paint(target.at(x, y), texels);
            x += LANES as i32;
        }
    }
}

#[inline(always)]
fn whole_texels<S: Simd>(lanes: u32x16<S>, first: i64) -> u32x16<S> {
    ((lanes + (first as u32 >> 16)).cast_signed() >> 16).cast_unsigned() + (first >> 32) as u32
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
        /// More than the error of [`whole_texels`].
        const MARGIN: i64 = ONE >> 12;
        let per_texel = 1.0 / if across == 0 { 1.0 } else { across as f64 };
        let near = (-MARGIN - first) as f64 * per_texel;
        let far = (i64::from(size) * ONE + MARGIN - first) as f64 * per_texel;
        Self { start: near.min(far), width: (far - near).abs(), slant: -down as f64 * per_texel }
    }

    #[inline(always)]
    fn in_row(&self, y: i32) -> (i32, i32) {
        let start = self.start + self.slant * f64::from(y);
        (start as i32, (start + self.width + 1.0) as i32)
    }
}
