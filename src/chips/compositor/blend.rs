//! The colours of sixteen pixels at once: tints, alpha and additive blending.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u16x16, u16x32, u32x16};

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

    /// Whether what lies below an opaque texel makes no difference.
    pub fn hides(self) -> bool {
        self.alpha() == 255 && !self.additive
    }

    pub fn alpha(self) -> u16 {
        (self.color >> 24) as u16
    }
}

/// A [`Blend`] with its colour and alpha spread across vectors.
pub struct Blender<S: Simd> {
    pub blend: Blend,
    tint: Colors<S>,
    alpha: u16x16<S>,
}

impl<S: Simd> Blender<S> {
    #[inline(always)]
    pub fn new(simd: S, blend: Blend) -> Self {
        let tint = Colors::splat(simd, blend.color);
        Self { blend, tint, alpha: u16x16::splat(simd, blend.alpha()) }
    }

    #[inline(always)]
    pub fn tinted(&self, colors: Colors<S>) -> Colors<S> {
        if self.blend.color & 0xFF_FFFF == 0xFF_FFFF {
            return colors;
        }
        colors.zip(
            self.tint,
            #[inline(always)]
            |level, tint| div_255(level * tint),
        )
    }

    /// Lays `colors` over `below`, in the lanes that are `shown`.
    #[inline(always)]
    pub fn over(&self, below: Colors<S>, colors: Colors<S>, shown: mask16x16<S>) -> Colors<S> {
        let alpha = shown.select(self.alpha, u16x16::splat(self.alpha.simd, 0));
        if self.blend.additive {
            colors.zip(
                below,
                #[inline(always)]
                |level, below| (below + div_255(level * alpha)).min(255),
            )
        } else {
            colors.zip(
                below,
                #[inline(always)]
                |level, below| div_255(level * alpha + below * (alpha ^ 255)),
            )
        }
    }
}

/// Sixteen colours. Each channel is from 0 to 255, with room for a product.
#[derive(Clone, Copy)]
pub struct Colors<S: Simd> {
    red: u16x16<S>,
    green: u16x16<S>,
    blue: u16x16<S>,
}

impl<S: Simd> Colors<S> {
    /// One colour, 0xRRGGBB, sixteen times.
    #[inline(always)]
    pub fn splat(simd: S, color: u32) -> Self {
        let [_, red, green, blue] = color.to_be_bytes();
        Self {
            red: u16x16::splat(simd, red.into()),
            green: u16x16::splat(simd, green.into()),
            blue: u16x16::splat(simd, blue.into()),
        }
    }

    /// The same as [`rgb_from_pixel`](crate::chips::color::rgb_from_pixel) gives for each.
    #[inline(always)]
    pub fn of_texels(texels: u16x16<S>) -> Self {
        // This factor repeats five bits, and a channel is the top eight of the ten.
        const TWICE: u16 = 0b10_0001;
        Self {
            red: high_product(texels & 0xF800, TWICE << 3),
            green: high_product(texels & 0x07C0, TWICE << 8),
            blue: high_product(texels >> 1 << 11, TWICE << 3),
        }
    }

    #[inline(always)]
    pub fn of_pixels(pixels: u32x16<S>) -> Self {
        let (first, second) = pixels.bitcast::<u16x32<S>>().split();
        let (green_and_blue, red) = first.deinterleave(second);
        Self { red, green: green_and_blue >> 8, blue: green_and_blue & 255 }
    }

    /// These colours, with the other ones in some lanes.
    #[inline(always)]
    pub fn replacing(self, lanes: mask16x16<S>, other: Self) -> Self {
        self.zip(
            other,
            #[inline(always)]
            |own, other| lanes.select(other, own),
        )
    }

    /// Combines each channel with the same one of other colours.
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u16x16<S>, u16x16<S>) -> u16x16<S>) -> Self {
        Self {
            red: combine(self.red, other.red),
            green: combine(self.green, other.green),
            blue: combine(self.blue, other.blue),
        }
    }

    #[inline(always)]
    pub fn pixels(self) -> u32x16<S> {
        let (first, second) = (self.green << 8 | self.blue).interleave(self.red);
        first.combine(second).bitcast()
    }
}

/// Divides by 255, rounding down. Exact up to 255 * 255.
#[inline(always)]
fn div_255<S: Simd>(value: u16x16<S>) -> u16x16<S> {
    high_product(value + 1, 257)
}

/// The high sixteen bits of each lane's product.
#[inline(always)]
fn high_product<S: Simd>(values: u16x16<S>, factor: u16) -> u16x16<S> {
    let (first, second) = values.widening_mul(u16x16::splat(values.simd, factor));
    first.bitcast::<u16x16<S>>().unzip_high(second.bitcast::<u16x16<S>>())
}

/// The low half of each lane.
#[inline(always)]
pub fn narrow<S: Simd>(lanes: u32x16<S>) -> u16x16<S> {
    let (low, high) = lanes.split();
    low.narrow(high)
}

/// 0 to 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u32x16<S> {
    u32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: i32) -> mask16x16<S> {
    narrow(lane_numbers(simd)).cast_signed().simd_lt(count as i16)
}

/// All ones in a mask's lanes. ANDed with texels, it makes the rest transparent.
#[inline(always)]
pub fn all_ones<S: Simd>(mask: mask16x16<S>) -> u16x16<S> {
    mask.to_vector().cast_unsigned()
}
