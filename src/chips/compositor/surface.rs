//! What a screen is painted on, sixteen pixels at a time.
//!
//! Most images are neither tinted nor translucent, so their texels merely replace what lies below.
//! Those are gathered in the pages' own 16-bit format, in a layer over the picture. Only the texel
//! that ends up on top is then converted to a pixel.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u16x16, u32x16};

use super::STRIDE;
use super::blend::{Blend, Blender, Colors, LANES};
use crate::chips::rect::Rect;

/// In the overlay, any opaque texel hides its pixel. These two transparent ones mean that the pixel
/// shows, and that the background colour does.
pub const CLEAR: u16 = 2;
pub const BACKGROUND: u16 = 0;

/// Both parts begin at the screen's top left, and have a spare row after its last.
pub struct Surface<'a> {
    pub pixels: &'a mut [u32],
    /// The texels that lie over the pixels, and are still to be converted.
    pub overlay: &'a mut [u16],
    /// 0x00RRGGBB.
    pub background: u32,
    /// Whether the overlay is known to be [`CLEAR`] all over, so that blending need not look at it.
    pub is_flat: bool,
    /// Counts the pixels of the areas that are painted.
    pub painted: usize,
}

impl Surface<'_> {
    /// An area that is not empty, to be painted with this blend.
    #[inline(always)]
    pub fn target(&mut self, area: Rect, blend: Blend) -> TargetArea<'_> {
        self.painted += (area.width() * area.height()) as usize;
        self.is_flat &= blend != Blend::PLAIN;
        let surface = Surface { pixels: self.pixels, overlay: self.overlay, ..*self };
        TargetArea { surface, area, blend }
    }

    /// Lays sixteen texels on the overlay, from an offset.
    #[inline(always)]
    fn lay<S: Simd>(&mut self, offset: usize, texels: u16x16<S>) {
        let overlay = &mut self.overlay[offset..offset + LANES];
        let below = u16x16::from_slice(texels.simd, overlay);
        is_opaque(texels).select(texels, below).store_slice(overlay);
    }

    /// Blends sixteen texels into the pixels, from an offset.
    #[inline(always)]
    fn blend<S: Simd>(&mut self, blender: &Blender<S>, offset: usize, texels: u16x16<S>) {
        let simd = texels.simd;
        let shown = is_opaque(texels);
        if !shown.any_true() {
            return;
        }
        let pixels = &mut self.pixels[offset..offset + LANES];
        let covers_all = blender.blend.hides() && shown.all_true();
        if !self.is_flat {
            let overlay = &mut self.overlay[offset..offset + LANES];
            if !covers_all {
                flatten(simd, overlay, pixels, self.background);
            }
            overlay.fill(CLEAR);
        }
        let mut colors = blender.tinted(Colors::of_texels(texels));
        if !covers_all {
            let below = Colors::of_pixels(u32x16::from_slice(simd, pixels));
            colors = blender.over(below, colors, shown);
        }
        colors.pixels().store_slice(pixels);
    }

    /// Converts the whole overlay into the pixels.
    #[inline(always)]
    pub fn flatten<S: Simd>(&mut self, simd: S) {
        if self.is_flat {
            return;
        }
        let overlays = self.overlay.as_chunks::<LANES>().0;
        let pixels = self.pixels.as_chunks_mut::<LANES>().0;
        for (overlay, pixels) in overlays.iter().zip(pixels) {
            flatten(simd, overlay, pixels, self.background);
        }
    }
}

#[inline(always)]
fn is_opaque<S: Simd>(texels: u16x16<S>) -> mask16x16<S> {
    (texels & 1).simd_eq(1)
}

/// Converts sixteen texels of the overlay into their pixels.
#[inline(always)]
fn flatten<S: Simd>(simd: S, overlay: &[u16], pixels: &mut [u32], background: u32) {
    let texels = u16x16::from_slice(simd, overlay);
    let is_clear = texels.simd_eq(CLEAR);
    let mut colors = Colors::of_texels(texels);
    if !is_opaque(texels).all_true() {
        if is_clear.all_true() {
            return;
        }
        colors = colors.replacing(texels.simd_eq(BACKGROUND), Colors::splat(simd, background));
        if is_clear.any_true() {
            colors =
                colors.replacing(is_clear, Colors::of_pixels(u32x16::from_slice(simd, pixels)));
        }
    }
    colors.pixels().store_slice(pixels);
}

/// An area of a surface, and how it is painted.
pub struct TargetArea<'a> {
    surface: Surface<'a>,
    pub area: Rect,
    blend: Blend,
}

impl TargetArea<'_> {
    #[inline(always)]
    pub fn size(&self) -> (i32, i32) {
        (self.area.right - self.area.left + 1, self.area.bottom - self.area.top + 1)
    }

    /// Paints `count` times sixteen pixels. For each number in turn, `next` gives the area's own column
    /// and row of the first, and their texels. A transparent texel leaves its pixel as it was.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &mut self,
        simd: S,
        count: usize,
        mut next: impl FnMut(usize) -> (i32, i32, u16x16<S>),
    ) {
        let corner = self.area.top * STRIDE as i32 + self.area.left;
        let offset = |x: i32, y: i32| (corner + y * STRIDE as i32 + x) as u32 as usize;
        if self.blend == Blend::PLAIN {
            for number in 0..count {
                let (x, y, texels) = next(number);
                self.surface.lay(offset(x, y), texels);
            }
        } else {
            let blender = &Blender::new(simd, self.blend);
            for number in 0..count {
                let (x, y, texels) = next(number);
                self.surface.blend(blender, offset(x, y), texels);
            }
        }
    }

    /// Paints sixteen pixels from column `x` in every row, from the top down.
    #[inline(always)]
    pub fn paint_column<S: Simd>(
        &mut self,
        simd: S,
        x: i32,
        mut texels_of_row: impl FnMut(i32) -> u16x16<S>,
    ) {
        self.paint(
            simd,
            self.size().1 as usize,
            #[inline(always)]
            |y| (x, y as i32, texels_of_row(y as i32)),
        );
    }
}
