//! Turns sixteen texels into screen pixels at once: colour, alpha and additive blending.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x16, u16x32, u32x16};

/// How many pixels are painted at once.
pub const LANES: usize = 16;

/// How an image is laid on the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Blend {
    /// 0xAARRGGBB. It multiplies each texel.
    pub color: u32,
    pub additive: bool,
}

impl Blend {
    pub const PLAIN: Self = Self::opaque(u32::MAX);

    pub const fn opaque(color: u32) -> Self {
        Self { color: color | 0xFF00_0000, additive: false }
    }

    pub fn alpha(self) -> u16 {
        (self.color >> 24) as u16
    }
}

/// A [`Blend`] with its colour and alpha spread across vectors.
#[derive(Clone, Copy)]
pub struct Blender<S: Simd> {
    simd: S,
    blend: Blend,
    tint: Channels<S>,
    alpha: u16x32<S>,
}

impl<S: Simd> Blender<S> {
    #[inline(always)]
    pub fn new(simd: S, blend: Blend) -> Self {
        let tint = Channels::of(u32x16::splat(simd, blend.color & 0xFF_FFFF));
        Self { simd, blend, tint, alpha: u16x32::splat(simd, blend.alpha()) }
    }

    /// Paints the first sixteen pixels of `row`. A transparent texel leaves its pixel as it was.
    #[inline(always)]
    pub fn paint(&self, row: &mut [u32], texels: u32x16<S>) {
        let row = &mut row[..LANES];
        self.over(u32x16::from_slice(self.simd, row), texels).store_slice(row);
    }

    #[inline(always)]
    pub fn over(&self, below: u32x16<S>, texels: u32x16<S>) -> u32x16<S> {
        let top_bits = (texels << 8 & 0xF8_0000) | (texels << 5 & 0xF800) | (texels << 2 & 0xF8);
        let mut color = top_bits | (top_bits >> 5 & 0x07_0707);
        if self.blend != Blend::PLAIN {
            color = self.tinted_over(below, Channels::of(color));
        }
        (texels & 1).simd_eq(0).select(below, color)
    }

    /// Lays the blend's own colour over `below`, weighted by its alpha.
    #[inline(always)]
    pub fn solid_over(&self, below: u32x16<S>) -> u32x16<S> {
        self.alpha_blend(below, self.tint)
    }

    #[inline(always)]
    fn alpha_blend(&self, below: u32x16<S>, Channels(even, odd): Channels<S>) -> u32x16<S> {
        let below = Channels::of(below);
        let rest = self.alpha ^ 255;
        let even = div_255(even * self.alpha + below.0 * rest);
        Channels(even, div_255(odd * self.alpha + below.1 * rest)).pixels()
    }

    #[inline(always)]
    fn tinted_over(&self, below: u32x16<S>, Channels(mut even, mut odd): Channels<S>) -> u32x16<S> {
        if self.blend.color & 0xFF_FFFF != 0xFF_FFFF {
            even = div_255(even * self.tint.0);
            odd = div_255(odd * self.tint.1);
        }
        if self.blend.additive {
            let light = Channels(div_255(even * self.alpha), div_255(odd * self.alpha));
            let below: u8x64<S> = below.to_bytes();
            return below.saturating_add(light.pixels().to_bytes()).bitcast();
        }
        let color = Channels(even, odd);
        if self.blend.alpha() == 255 { color.pixels() } else { self.alpha_blend(below, color) }
    }
}

/// The even and the odd bytes of sixteen pixels, each with room for a product.
#[derive(Clone, Copy)]
struct Channels<S: Simd>(u16x32<S>, u16x32<S>);

impl<S: Simd> Channels<S> {
    #[inline(always)]
    fn of(pixels: u32x16<S>) -> Self {
        let halves: u16x32<S> = pixels.bitcast();
        Self(halves & 255, halves >> 8)
    }

    #[inline(always)]
    fn pixels(self) -> u32x16<S> {
        (self.0 | self.1 << 8).bitcast()
    }
}

/// Divides by 255, rounding down. Exact up to 255 * 255.
#[inline(always)]
fn div_255<S: Simd>(value: u16x32<S>) -> u16x32<S> {
    (value + (value >> 8) + 1) >> 8
}

#[inline(always)]
pub fn widen<S: Simd>(simd: S, texels: u16x16<S>) -> u32x16<S> {
    let mut wide = [0; LANES];
    for i in 0..LANES {
        wide[i] = texels[i].into();
    }
    u32x16::load_array(simd, wide)
}

/// 0 to 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u32x16<S> {
    u32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// All ones in the first `count` lanes. ANDed with texels, it makes the rest transparent.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: i32) -> u32x16<S> {
    ((lane_numbers(simd) - count as u32).cast_signed() >> 31).cast_unsigned()
}
