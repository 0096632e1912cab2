//! The inner loops for images whose edges lie along the screen's.
//!
//! Each is inlined into a copy for every instruction set. They always paint whole vectors, and make
//! the texels that overhang the area transparent.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u16x16};

use super::blend::{LANES, all_ones, first_lanes, lane_numbers, narrow};
use super::image::{Image, Mapping, ONE, Texels};
use super::sampling::{LaneSteps, gather};
use super::surface::TargetArea;
use crate::chips::page::{PAGE_PIXELS, PAGE_SIDE};

const SPAN: i32 = LANES as i32;
pub const STRIP: usize = LANES / 2;
pub const NO_STRIP: u32 = u32::MAX;

/// Paints white texels, which the blend turns into its own colour.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, mut target: TargetArea) {
    let (width, height) = target.size();
    for y in 0..height {
        target.paint(
            simd,
            (width as usize).div_ceil(LANES),
            #[inline(always)]
            |column| {
                let x = column as i32 * SPAN;
                (x, y, all_ones(first_lanes(simd, width - x)))
            },
        );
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
        gather(simd, page, &(lane_numbers(simd) + start as u32))
    };
    if step > 0 { texels } else { texels.reverse() }
}

/// For an image whose rows are rows of the page. It starts at the area's top left.
#[inline(always)]
pub fn copy_rows<S: Simd>(simd: S, mut target: TargetArea, image: Image) {
    let width = target.size().0;
    for x in (0..width).step_by(LANES) {
        let mask = all_ones(first_lanes(simd, width - x));
        target.paint_column(
            simd,
            x,
            #[inline(always)]
            |y| load(simd, image.page, image.index(x, y), image.step[0]) & mask,
        );
    }
}

/// Upright strips of eight texels, side by side from the area's left: each is the index of its top
/// left, or [`NO_STRIP`]. This is text, and the bulk of a BG layer.
#[inline(always)]
pub fn copy_strips<S: Simd>(simd: S, mut target: TargetArea, page: &Texels, strips: &[u32]) {
    let left_half = all_ones(first_lanes(simd, STRIP as i32));
    let row_of = |strip: u32, y: i32| {
        let index = (strip as usize).wrapping_add(y as usize * PAGE_SIDE);
        let start = index % PAGE_PIXELS / STRIP * STRIP;
        u16x8::from_slice(simd, &page[start..start + STRIP])
    };
    for (pair, &[a, b]) in strips.as_chunks().0.iter().enumerate() {
        if a == NO_STRIP && b == NO_STRIP {
            continue;
        }
        let wanted = |strip| if strip == NO_STRIP { 0 } else { u16::MAX };
        let mask = left_half & wanted(a) | !left_half & wanted(b);
        target.paint_column(
            simd,
            pair as i32 * SPAN,
            #[inline(always)]
            |y| row_of(a, y).combine(row_of(b, y)) & mask,
        );
    }
}

/// For an image whose columns are rows of the page. It is transposed in blocks of 16x16.
#[inline(always)]
pub fn copy_columns<S: Simd>(simd: S, mut target: TargetArea, image: Image) {
    let (width, height) = target.size();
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
            let rows = (height - top).min(SPAN) as usize;
            target.paint(
                simd,
                rows,
                #[inline(always)]
                |row| (left, top + row as i32, block[row]),
            );
        }
    }
}

/// For an axis-aligned mapping at any scale. The area lies wholly within the image.
#[inline(always)]
pub fn stretch<S: Simd>(simd: S, mut target: TargetArea, image: Image, mapping: Mapping) {
    let width = target.size().0;
    let first = mapping.at(target.area.left, target.area.top);
    // Sixteen pixels then show neighbouring texels, which one load and a shuffle can fetch.
    let enlarged = image.step[0].abs() == 1 && mapping.across[0].abs() <= ONE;
    let lanes = LaneSteps::new(simd, mapping.across[0]);
    let start_of_row =
        |y: i32| image.index(0, ((first[1] + mapping.down[1] * i64::from(y)) >> 32) as i32);
    for x in (0..width).step_by(LANES) {
        let mask = all_ones(first_lanes(simd, width - x));
        let columns = lanes.texels(first[0] + mapping.across[0] * i64::from(x));
        let (low, high) = columns.cast_signed().widen();
        let offsets = (low.combine(high) * image.step[0]).cast_unsigned();
        if enlarged {
            let lowest = (offsets[0] as i32).min(offsets[LANES - 1] as i32);
            let shuffle = (narrow(offsets - lowest as u32) * 0x0202 + 0x0100).to_bytes();
            target.paint_column(
                simd,
                x,
                #[inline(always)]
                |y| load(simd, image.page, start_of_row(y) + lowest, 1).swizzle_dyn(shuffle) & mask,
            );
        } else {
            let mut fetched_start = -1;
            let mut texels = mask;
            target.paint_column(
                simd,
                x,
                #[inline(always)]
                |y| {
                    let start = start_of_row(y);
                    if start != fetched_start {
                        fetched_start = start;
                        texels = gather(simd, image.page, &(offsets + start as u32)) & mask;
                    }
                    texels
                },
            );
        }
    }
}
