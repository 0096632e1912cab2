//! A rectangle of a page in any orientation, and how screen pixels map into it.

use crate::chips::animation::Pair;
use crate::chips::page::{PAGE_PIXELS, PAGE_SIDE, Page};
use crate::chips::rect::Rect;

pub type Texels = [u16; PAGE_PIXELS];

/// An image's texel `x,y` is `page[origin + x*step[0] + y*step[1]]`, so mirroring or turning moves nothing.
#[derive(Clone, Copy)]
pub struct Image<'a> {
    pub page: &'a Texels,
    pub origin: i32,
    pub step: [i32; 2],
    pub size: [i32; 2],
}

impl<'a> Image<'a> {
    /// `orientation` has quarter turns in bits 0-1, which follow the mirrors in bits 2 and 3.
    #[inline(always)]
    pub fn new(page: &'a Page, [u, v]: [i32; 2], size: [i32; 2], orientation: u8) -> Self {
        let side = PAGE_SIDE as i32;
        let upright = Self { page: page.pixels(), origin: v * side + u, step: [1, side], size };
        if orientation == 0 {
            return upright;
        }
        let bit = |n: u8| orientation >> n & 1 != 0;
        let image = if bit(2) ^ bit(1) { upright.mirrored(0) } else { upright };
        let image = if bit(3) ^ bit(1) ^ bit(0) { image.mirrored(1) } else { image };
        if bit(0) { image.transposed() } else { image }
    }

    #[inline(always)]
    fn mirrored(mut self, axis: usize) -> Self {
        self.origin += self.step[axis] * (self.size[axis] - 1);
        self.step[axis] = -self.step[axis];
        self
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self { step: [self.step[1], self.step[0]], size: [self.size[1], self.size[0]], ..self }
    }

    #[inline(always)]
    pub fn index(&self, x: i32, y: i32) -> i32 {
        self.origin + x * self.step[0] + y * self.step[1]
    }
}

/// One texel in a [`Mapping`].
pub const ONE: i64 = 1 << 32;

/// Where each screen pixel's centre falls in an image, in fixed point.
#[derive(Clone, Copy)]
pub struct Mapping {
    /// For the pixel 0,0.
    pub origin: [i64; 2],
    /// What a pixel to the right adds.
    pub across: [i64; 2],
    /// What a pixel down adds.
    pub down: [i64; 2],
}

impl Mapping {
    /// `offset` gives the image's offset for an offset on screen, and the image's point `anchor`
    /// lies at the screen's point `at`. `None` if nothing can show: the image is far away, shrunk
    /// below 1/2000, or placed by a number that is not finite.
    pub fn new(at: Pair, anchor: Pair, offset: impl Fn(Pair) -> Pair) -> Option<Self> {
        /// Makes a centre that lies on a texel's edge take the same side however it was rounded.
        const NUDGE: f64 = 1.0 / 16384.0;
        let fixed = |pair: Pair, limit: f64| {
            let fits = pair[0].abs() < limit && pair[1].abs() < limit;
            fits.then(|| pair.map(|value| (value * ONE as f64) as i64))
        };
        let first = offset([0.5 - at[0], 0.5 - at[1]]);
        Some(Self {
            origin: fixed([0, 1].map(|i| anchor[i] + first[i] + NUDGE), 1e8)?,
            across: fixed(offset([1.0, 0.0]), 2000.0)?,
            down: fixed(offset([0.0, 1.0]), 2000.0)?,
        })
    }

    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> [i64; 2] {
        let along = |i: usize| self.across[i] * i64::from(x) + self.down[i] * i64::from(y);
        [self.origin[0] + along(0), self.origin[1] + along(1)]
    }

    /// The mapping for pixels that are counted from an area's top left.
    pub fn counted_from(self, area: Rect) -> Self {
        Self { origin: self.at(area.left, area.top), ..self }
    }

    /// The whole texel under a pixel.
    #[inline(always)]
    pub fn texel(&self, x: i32, y: i32) -> [i32; 2] {
        self.at(x, y).map(|at| (at >> 32) as i32)
    }

    /// Whether the image's rows lie along the screen's.
    pub fn is_axis_aligned(&self) -> bool {
        self.across[1] == 0 && self.down[0] == 0
    }

    /// The mapping for the transposed image.
    pub fn transposed(self) -> Self {
        let swap = |[u, v]: [i64; 2]| [v, u];
        Self { origin: swap(self.origin), across: swap(self.across), down: swap(self.down) }
    }

    /// The mapping for the part of the image that starts at `corner`.
    pub fn within(self, corner: [i32; 2]) -> Self {
        Self { origin: [0, 1].map(|i| self.origin[i] - i64::from(corner[i]) * ONE), ..self }
    }
}

/// Rounds down a number within the range of the result. Adding 1.5 * 2^52 leaves the nearest integer
/// in the low bits, which is several times quicker than a saturating cast or a call of `floor`.
#[inline(always)]
pub fn floor(value: f64) -> i32 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    let nearest = value + SHIFT;
    nearest.to_bits() as i32 - i32::from(nearest - SHIFT > value)
}
