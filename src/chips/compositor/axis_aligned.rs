//! The inner loops for images whose edges lie along the screen's.
//!
//! Each is inlined into a copy for every instruction set. They always paint whole vectors, and make
//! the texels that overhang the area transparent.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u16x16, u32x8, u32x16};

use super::STRIDE;
use super::blend::{Blend, Blender, LANES, first_lanes, lane_numbers, widen};
use super::image::{Image, Mapping, ONE, Texels};
use crate::chips::page::{PAGE_PIXELS, PAGE_SIDE};
use crate::chips::rect::Rect;

const SPAN: i32 = LANES as i32;
pub const STRIP: usize = LANES / 2;
pub const NO_STRIP: u32 = u32::MAX;

/// An area of a screen that is not empty.
pub struct TargetArea<'a> {
    pub pixels: &'a mut [u32],
    pub area: Rect,
}

impl TargetArea<'_> {
    #[inline(always)]
    pub fn size(&self) -> (i32, i32) {
        (self.area.right - self.area.left + 1, self.area.bottom - self.area.top + 1)
    }

    /// Where the area's top left is among the pixels.
    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.area.top as usize * STRIDE + self.area.left as usize
    }

    /// The area's rows, each from its column `x` on.
    #[inline(always)]
    pub fn rows(&mut self, x: i32) -> &mut [[u32; STRIDE]] {
        let start = self.offset() + x as usize;
        let height = self.size().1 as usize;
        &mut self.pixels[start..].as_chunks_mut().0[..height]
    }
}

/// Compiles `$body` twice, so that the copy for the plain blend does not test the mode at each pixel.
macro_rules! with_blender {
    ($simd:ident, $blend:ident, $blender:ident => $body:block) => {
        if $blend == Blend::PLAIN {
            let $blender = Blender::new($simd, Blend::PLAIN);
            $body
        } else {
            let $blender = Blender::new($simd, $blend);
            $body
        }
    };
}

#[inline(always)]
pub fn fill<S: Simd>(simd: S, mut target: TargetArea, blend: Blend) {
    let width = target.size().0 as usize;
    let blender = Blender::new(simd, blend);
    let color = u32x16::splat(simd, blend.color & 0xFF_FFFF);
    for row in target.rows(0) {
        let whole = row[..width].as_chunks_mut::<LANES>().0;
        if blend.alpha() == 255 {
            for pixels in whole {
                color.store_array(pixels);
            }
        } else {
            for pixels in whole {
                blender.solid_over(u32x16::load_array_ref(simd, pixels)).store_array(pixels);
            }
        }
    }
    if let rest @ 1.. = (width % LANES) as i32 {
        for row in target.rows(width as i32 - rest) {
            blender.paint(row, first_lanes(simd, rest));
        }
    }
}

#[inline(always)]
pub fn has_opaque(texels: &[u16]) -> bool {
    texels.iter().fold(0, |any, texel| any | texel) & 1 != 0
}

/// Sixteen texels from `index`, going right for a `step` of 1 and left for -1. Those past either
/// end of the page have no meaning.
#[inline(always)]
fn load<S: Simd>(simd: S, page: &Texels, index: i32, step: i32) -> u16x16<S> {
    let start = if step > 0 { index } else { index - (SPAN - 1) } as usize;
    let texels = if start <= PAGE_PIXELS - LANES {
        u16x16::from_slice(simd, &page[start..start + LANES])
    } else {
        std::hint::cold_path();
        let (low, high) = gather(simd, page, lane_numbers(simd) + start as u32).split();
        low.narrow(high)
    };
    if step > 0 { texels } else { texels.reverse() }
}

/// The texel at each index, which is taken modulo the page.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, page: &Texels, indexes: u32x16<S>) -> u32x16<S> {
    gather_from(simd, indexes, |index| page[index % PAGE_PIXELS])
}

#[inline(always)]
pub fn gather_from<S: Simd>(simd: S, indexes: u32x16<S>, read: impl Fn(usize) -> u16) -> u32x16<S> {
    let mut texels = [0; LANES];
    for i in 0..LANES {
        texels[i] = read(indexes[i] as usize);
    }
    widen(simd, u16x16::load_array(simd, texels))
}

/// For an image whose rows are rows of the page. It starts at the area's top left.
#[inline(always)]
pub fn copy_rows<S: Simd>(simd: S, mut target: TargetArea, image: &Image, blend: Blend) {
    let width = target.size().0;
    let [across, down] = image.step;
    with_blender!(simd, blend, blender => {
            let mut x = 0;
            while x < width {
    let mask = first_lanes(simd, width - x);
    let mut index = image.index(x, 0);
                for row in target.rows(x) {
                    blender.paint(row, widen(simd, load(simd, image.page, index, across)) & mask);
                    index += down;
                }
                x += SPAN;
            }
        });
}

/// As [`copy_rows`], for at most eight columns and an even count of rows: a vector holds two.
#[inline(always)]
pub fn copy_narrow<S: Simd>(simd: S, mut target: TargetArea, image: &Image, blend: Blend) {
    let mask = first_lanes(simd, target.size().0).split().0;
    let [across, down] = image.step;
    let mut index = image.origin;
    with_blender!(simd, blend, blender => {
        for [upper, lower] in target.rows(0).as_chunks_mut().0 {
            let (upper, lower) = (&mut upper[..8], &mut lower[..8]);
            let a = load(simd, image.page, index, across).split().0;
            let b = load(simd, image.page, index + down, across).split().0;
            let below = u32x8::from_slice(simd, upper).combine(u32x8::from_slice(simd, lower));
            let (a, b) = blender.over(below, widen(simd, a.combine(b)) & mask.combine(mask)).split();
            a.store_slice(upper);
            b.store_slice(lower);
            index += 2 * down;
        }
    });
}

/// Upright strips of eight texels, side by side from the area's left: each is the index of its top
/// left, or [`NO_STRIP`]. This is text, and the bulk of a BG layer.
#[inline(always)]
pub fn copy_strips<S: Simd>(
    simd: S,
    mut target: TargetArea,
    page: &Texels,
    strips: &[u32],
    blend: Blend,
) {
    let left_half = first_lanes(simd, STRIP as i32);
    let strip = |index: usize| {
        let start = index % PAGE_PIXELS / STRIP * STRIP;
        u16x8::from_slice(simd, &page[start..start + STRIP])
    };
    with_blender!(simd, blend, blender => {
        for (pair, &[a, b]) in strips.as_chunks().0.iter().enumerate() {
            if a == NO_STRIP && b == NO_STRIP {
                continue;
            }
            let wanted = |strip| if strip == NO_STRIP { 0 } else { u32::MAX };
            let mask = left_half & wanted(a) | !left_half & wanted(b);
            let (mut a, mut b) = (a as usize % PAGE_PIXELS, b as usize % PAGE_PIXELS);
            for row in target.rows(pair as i32 * SPAN) {
                blender.paint(row, widen(simd, strip(a).combine(strip(b))) & mask);
                a += PAGE_SIDE;
                b += PAGE_SIDE;
            }
        }
    });
}

/// For an image whose columns are rows of the page. It is transposed in blocks of 16x16.
#[inline(always)]
pub fn copy_columns<S: Simd>(simd: S, mut target: TargetArea, image: &Image, blend: Blend) {
    let (width, height) = target.size();
    let blender = Blender::new(simd, blend);
    for top in (0..height).step_by(LANES) {
        for left in (0..width).step_by(LANES) {
            let mut block = [u16x16::splat(simd, 0); LANES];
            for (x, column) in (left..width).zip(&mut block) {
                *column = load(simd, image.page, image.index(x, top), image.step[1]);
            }
            for _ in 0..LANES.ilog2() {
                let before = block;
                for i in 0..LANES / 2 {
                    let (low, high) = before[i].interleave(before[i + LANES / 2]);
                    block[2 * i] = low;
                    block[2 * i + 1] = high;
                }
            }
            for (row, &texels) in target.rows(left)[top as usize..].iter_mut().zip(&block) {
                blender.paint(row, widen(simd, texels));
            }
        }
    }
}

/// For an axis-aligned mapping at any scale. The area lies wholly within the image.
#[inline(always)]
pub fn stretch<S: Simd>(
    simd: S,
    mut target: TargetArea,
    image: &Image,
    mapping: &Mapping,
    blend: Blend,
) {
    let width = target.size().0;
    let first = mapping.at(target.area.left, target.area.top);
    // Sixteen pixels then show neighbouring texels, which one load and a shuffle can fetch.
    let enlarged = image.step[0].abs() == 1 && mapping.across[0].abs() <= ONE;
    let lanes = LaneSteps::new(simd, mapping.across[0]);
    for x in (0..width).step_by(LANES) {
        let mask = first_lanes(simd, width - x);
        let offsets =
            lanes.texels(first[0] + mapping.across[0] * i64::from(x)) * image.step[0] as u32;
        let lowest = (offsets[0] as i32).min(offsets[LANES - 1] as i32);
        let (low, high) = ((offsets - lowest as u32) * 0x0202 + 0x0100).split();
        let shuffle = low.narrow(high).to_bytes();
        let mut v = first[1];
        let mut shown = -1;
        let mut texels = mask;
        with_blender!(simd, blend, blender => {
            for row in target.rows(x) {
                let start = image.index(0, (v >> 32) as i32);
                if enlarged {
                    texels = widen(simd, load(simd, image.page, start + lowest, 1).swizzle_dyn(shuffle));
                } else if start != shown {
                    shown = start;
                    texels = gather(simd, image.page, offsets + start as u32);
                }
                blender.paint(row, texels & mask);
                v += mapping.down[1];
            }
        });
    }
}

/// What each of sixteen pixels in a row adds to one coordinate of the first.
#[derive(Clone, Copy)]
pub struct LaneSteps<S: Simd> {
    whole: u32x16<S>,
    /// With 27 bits of fraction, so that fifteen steps and a start fit.
    fraction: u32x16<S>,
}

impl<S: Simd> LaneSteps<S> {
    #[inline(always)]
    pub fn new(simd: S, step: i64) -> Self {
        let numbers = lane_numbers(simd);
        Self { whole: numbers * (step >> 32) as u32, fraction: numbers * (step as u32 >> 5) }
    }

    /// The whole texel of each pixel, where the first is at `first`.
    #[inline(always)]
    pub fn texels(self, first: i64) -> u32x16<S> {
        ((self.fraction + (first as u32 >> 5)) >> 27) + self.whole + (first >> 32) as u32
    }
}
