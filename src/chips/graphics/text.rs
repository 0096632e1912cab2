//! Text drawn on a page.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x8};

use super::canvas::{Canvas, RUN, STEP};
use crate::chips::color::{is_opaque, multiply_pixels};
use crate::chips::font::{Font, GLYPH_SIDE, Glyph, GlyphSpan};
use crate::chips::page::PAGE_SIDE;
use crate::chips::rect::Rect;

const SIDE: i64 = GLYPH_SIDE as i64;

impl Canvas<'_> {
    /// Draws one line of glyphs multiplied by `tint`, each pixel as a block of `scale`.
    pub fn text(
        &mut self,
        font: &Font,
        at: (i32, i32),
        codes: &[u16],
        scale: (i32, i32),
        tint: u16,
    ) {
        let (x, y) = (i64::from(at.0), i64::from(at.1));
        let scale = (i64::from(scale.0), i64::from(scale.1));
        let Rect { left, top, right, bottom } = self.clip;
        if scale.0 <= 0
            || scale.1 <= 0
            || y > i64::from(bottom)
            || y + SIDE * scale.1 <= i64::from(top)
        {
            return;
        }
        let advance = SIDE * scale.0;
        let first = ((i64::from(left) - x) / advance).max(0);
        let end = ((i64::from(right) - x).div_euclid(advance) + 1).min(codes.len() as i64);
        let rows_are_plain =
            scale == (1, 1) && y >= i64::from(top) && y + SIDE - 1 <= i64::from(bottom);
        let level = Level::new();
        for index in first..end {
            let code = codes[index as usize];
            let x = x + index * advance;
            if rows_are_plain && x >= i64::from(left) && x + SIDE - 1 <= i64::from(right) {
                self.plain_glyph(level, font.glyph_span(code), (x as usize, y as usize), tint);
            } else {
                self.any_glyph(&font.glyph(code), (x, y), scale, tint);
            }
        }
    }

    /// The common case, unscaled and unclipped, in which each row is one vector operation.
    fn plain_glyph(&mut self, level: Level, glyph: &GlyphSpan, (x, y): (usize, usize), tint: u16) {
        self.effort += GLYPH_SIDE * (RUN + GLYPH_SIDE);
        let from_corner = &mut self.pixels[y * PAGE_SIDE + x..];
        let target = from_corner.first_chunk_mut().expect("the glyph is within the clip");
        dispatch!(level, simd => stamp(simd, target, glyph, tint));
    }

    fn any_glyph(&mut self, glyph: &Glyph, (x, y): (i64, i64), scale: (i64, i64), tint: u16) {
        self.effort += 96 * STEP;
        for (row, pixels) in (0..).zip(glyph) {
            let mut column = 0;
            for run in pixels.chunk_by(u16::eq) {
                let end = column + run.len() as i64;
                if is_opaque(run[0]) {
                    let block = Rect {
                        left: near_page(x + column * scale.0),
                        top: near_page(y + row * scale.1),
                        right: near_page(x + end * scale.0 - 1),
                        bottom: near_page(y + (row + 1) * scale.1 - 1),
                    };
                    self.fill(block, multiply_pixels(run[0], tint));
                }
                column = end;
            }
        }
    }
}

/// Draws a glyph's opaque pixels, multiplied by a tint.
#[inline(always)]
fn stamp<S: Simd>(simd: S, target: &mut GlyphSpan, glyph: &GlyphSpan, tint: u16) {
    let zero = u16x8::splat(simd, 0);
    let mut short_of_white = zero;
    for y in 0..GLYPH_SIDE {
        let pixels = u16x8::from_slice(simd, &glyph[row(y)]);
        short_of_white |= !pixels & (zero - (pixels & 1));
    }
    // Most glyphs are white, and so need no multiplying.
    let is_white = *short_of_white == [0; GLYPH_SIDE];
    for y in 0..GLYPH_SIDE {
        let pixels = u16x8::from_slice(simd, &glyph[row(y)]);
        let mut colors = u16x8::splat(simd, tint);
        if !is_white {
            colors = u16x8::from_fn(simd, |x| multiply_pixels(pixels[x], tint));
        }
        let opaque = zero - (pixels & 1);
        let below = u16x8::from_slice(simd, &target[row(y)]);
        (colors & opaque | below & !opaque).store_slice(&mut target[row(y)]);
    }
}

/// Where a row lies in a [`GlyphSpan`].
#[inline(always)]
fn row(y: usize) -> Range<usize> {
    y * PAGE_SIDE..y * PAGE_SIDE + GLYPH_SIDE
}

fn near_page(coordinate: i64) -> i32 {
    coordinate.clamp(-1, PAGE_SIDE as i64) as i32
}
