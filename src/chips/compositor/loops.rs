//! The inner loops for images whose edges lie along the screen's.
//!
//! Each is inlined into a copy for every instruction set. They always paint whole vectors, and make
//! the texels that overhang the area transparent.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u16x16, u32x8, u32x16};

use super::STRIDE;
use super::image::{Image, Mapping, ONE, Texels};
use super::ink::{Ink, LANES, Pen, first_lanes, lane_numbers, widen};
use crate::chips::page::PAGE_PIXELS;
use crate::chips::rect::Rect;

const SPAN: i32 = LANES as i32;

/// An area of a screen that is not empty.
pub struct Target<'a> {
    pub pixels: &'a mut [u32],
    pub area: Rect,
}

impl Target<'_> {
    #[inline(always)]
    pub fn size(&self) -> (i32, i32) {
        (self.area.right - self.area.left + 1, self.area.bottom - self.area.top + 1)
    }

    /// The pixels from `x,y` on, counted from the area's top left.
    #[inline(always)]
    pub fn at(&mut self, x: i32, y: i32) -> &mut [u32] {
        &mut self.pixels[(self.area.top + y) as usize * STRIDE + (self.area.left + x) as usize..]
    }
}

#[inline(always)]
pub fn fill<S: Simd>(simd: S, mut target: Target, ink: Ink) {
    let (width, height) = target.size();
    let pen = Pen::new(simd, ink);
    let white = u32x16::splat(simd, 0xFFFF);
    for y in 0..height {
        let mut x = 0;
        if ink.alpha() == 255 {
            let color = u32x16::splat(simd, ink.color & 0xFF_FFFF);
            for whole in target.at(0, y)[..width as usize].chunks_exact_mut(LANES) {
                color.store_slice(whole);
            }
            x = width - width % SPAN;
        }
        while x < width {
            pen.paint(target.at(x, y), white & first_lanes(simd, width - x));
            x += SPAN;
        }
    }
}

#[inline(always)]
pub fn has_opaque(texels: &[u16]) -> bool {
    texels.iter().fold(0, |any, texel| any | texel) & 1 != 0
}

/// `N` texels in a row from `index`. Those past either end of the page have no meaning.
#[inline(always)]
fn run<const N: usize>(page: &Texels, index: i32) -> [u16; N] {
    #[cold]
    fn wrapped<const N: usize>(page: &Texels, index: i32) -> [u16; N] {
        std::array::from_fn(|i| page[(index as usize).wrapping_add(i) % PAGE_PIXELS])
    }
    if index as usize <= PAGE_PIXELS - N {
        *page[index as usize..].first_chunk().expect("the run is inside the page")
    } else {
        wrapped(page, index)
    }
}

/// Sixteen texels from `index`, going right for a `step` of 1 and left for -1.
#[inline(always)]
fn load<S: Simd>(simd: S, page: &Texels, index: i32, step: i32) -> u16x16<S> {
    if step > 0 {
        u16x16::load_array(simd, run(page, index))
    } else {
        u16x16::load_array(simd, run(page, index - (SPAN - 1))).reverse()
    }
}

/// The texel at each index, which is taken modulo the page.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, page: &Texels, indexes: u32x16<S>) -> u32x16<S> {
    let mut texels = [0; LANES];
    for i in 0..LANES {
        texels[i] = page[indexes[i] as usize % PAGE_PIXELS];
    }
    widen(simd, u16x16::load_array(simd, texels))
}

/// For an image whose rows are rows of the page. It starts at the area's top left.
#[inline(always)]
pub fn copy_rows<S: Simd>(simd: S, mut target: Target, image: &Image, ink: Ink) {
    let (width, height) = target.size();
    let pen = Pen::new(simd, ink);
    let mut x = 0;
    while x < width {
        let keep = first_lanes(simd, width - x);
        let pixels = target.at(x, 0);
        let mut index = image.index(x, 0);
        for y in 0..height as usize {
            let texels = widen(simd, load(simd, image.page, index, image.step[0]));
            pen.paint(&mut pixels[y * STRIDE..], texels & keep);
            index += image.step[1];
        }
        x += SPAN;
    }
}

/// As [`copy_rows`], for at most eight columns: one vector holds two rows.
#[inline(always)]
pub fn copy_narrow<S: Simd>(simd: S, mut target: Target, image: &Image, ink: Ink) {
    let (width, height) = target.size();
    let pen = Pen::new(simd, ink);
    let keep = first_lanes(simd, width).split().0;
    let pixels = target.at(0, 0);
    let mirrored = image.step[0] < 0;
    let first = if mirrored { 7 } else { 0 };
    for pair in 0..(height + 1) / 2 {
        // An odd last row is its own partner.
        let (upper, lower) = (2 * pair, (2 * pair + 1).min(height - 1));
        let mut a = u16x8::load_array(simd, run(image.page, image.index(first, upper)));
        let mut b = u16x8::load_array(simd, run(image.page, image.index(first, lower)));
        if mirrored {
            (a, b) = (a.reverse(), b.reverse());
        }
        let (upper, lower) = (upper as usize * STRIDE, lower as usize * STRIDE);
        let below = u32x8::from_slice(simd, &pixels[upper..upper + 8])
            .combine(u32x8::from_slice(simd, &pixels[lower..lower + 8]));
        let (a, b) = pen.over(below, widen(simd, a.combine(b)) & keep.combine(keep)).split();
        a.store_slice(&mut pixels[upper..upper + 8]);
        b.store_slice(&mut pixels[lower..lower + 8]);
    }
}

/// For an image whose columns are rows of the page. It is transposed in blocks of 16x16.
#[inline(always)]
pub fn copy_columns<S: Simd>(simd: S, mut target: Target, image: &Image, ink: Ink) {
    let (width, height) = target.size();
    let pen = Pen::new(simd, ink);
    for top in (0..height).step_by(LANES) {
        for left in (0..width).step_by(LANES) {
            let mut block = [u16x16::splat(simd, 0); LANES];
            for (x, column) in (left..width).zip(&mut block) {
                *column = load(simd, image.page, image.index(x, top), image.step[1]);
            }
            for _ in 0..LANES.ilog2() {
                let before = block;
                for i in 0..LANES / 2 {
                    (block[2 * i], block[2 * i + 1]) = before[i].interleave(before[i + LANES / 2]);
                }
            }
            for (y, &row) in (top..height).zip(&block) {
                pen.paint(target.at(left, y), widen(simd, row));
            }
        }
    }
}

/// For an upright mapping at any scale. The area lies wholly within the image.
#[inline(always)]
pub fn stretch<S: Simd>(simd: S, mut target: Target, image: &Image, mapping: &Mapping, ink: Ink) {
    let ((width, height), Rect { left, top, .. }) = (target.size(), target.area);
    let pen = Pen::new(simd, ink);
    // Sixteen pixels then show neighbouring texels, which one load and a shuffle can fetch.
    let enlarged = image.step[0].abs() == 1 && mapping.across[0].abs() <= ONE;
    for x in (0..width).step_by(LANES) {
        let keep = first_lanes(simd, width - x);
        let mut columns = lane_numbers(simd);
        for i in 0..LANES {
            columns[i] = mapping.texel(left + x + i as i32, top)[0] as u32;
        }
        let offsets = columns * image.step[0] as u32;
        let lowest = (offsets[0] as i32).min(offsets[LANES - 1] as i32);
        let (low, high) = ((offsets - lowest as u32) * 0x0202 + 0x0100).split();
        let shuffle = low.narrow(high).to_bytes();
        let (mut shown_row, mut texels) = (-1, keep);
        for y in 0..height {
            let row = mapping.texel(left, top + y)[1];
            if row != shown_row {
                shown_row = row;
                let start = image.index(0, row);
                texels = keep
                    & if enlarged {
                        widen(simd, load(simd, image.page, start + lowest, 1).swizzle_dyn(shuffle))
                    } else {
                        gather(simd, image.page, offsets + start as u32)
                    };
            }
            pen.paint(target.at(x, y), texels);
        }
    }
}
