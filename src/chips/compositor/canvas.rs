//! Draws images on one screen. It clips, and picks the quickest loop for each image.

use fearless_simd::{Level, dispatch};

use super::STRIDE;
use super::affine::{self, Lookups};
use super::axis_aligned::{self, NO_STRIP, STRIP};
use super::blend::Blend;
use super::image::{Image, Mapping, ONE};
use super::surface::{CLEAR, Surface};
use crate::chips::bg::Layer;
use crate::chips::page::{PAGE_SIDE, Page};
use crate::chips::rect::Rect;

/// A square on the page's grid of that size: its corner, and its orientation as in [`Image::new`].
type Tile = Option<([i32; 2], u8)>;

pub struct ScreenCanvas<'a> {
    surface: Surface<'a>,
    /// Never larger than the screen.
    pub clip: Rect,
    level: Level,
    lookups: Lookups,
}

impl<'a> ScreenCanvas<'a> {
    pub fn new(surface: Surface<'a>, [width, height]: [usize; 2], level: Level) -> Self {
        let clip = Rect::from_corners(0, 0, width as i32 - 1, height as i32 - 1);
        Self { surface, clip, level, lookups: Lookups::default() }
    }

    /// How many pixels the areas that have been painted add up to.
    pub fn painted(&self) -> usize {
        self.surface.painted
    }

    /// Leaves all that has been drawn in the surface's pixels.
    pub fn finish(&mut self) {
        dispatch!(self.level, simd => self.surface.flatten(simd));
    }

    /// Readies the whole screen for blending. That is quicker than readying it sprite by sprite.
    pub fn flatten(&mut self) {
        self.finish();
        self.surface.overlay.fill(CLEAR);
        self.surface.is_flat = true;
    }

    /// Has `draw` draw within a tighter clip, unless nothing is left of that.
    #[inline(always)]
    pub fn clipped(&mut self, clip: Rect, draw: impl FnOnce(&mut Self)) {
        let wider = self.clip;
        if let Some(clip) = wider.intersect(clip) {
            self.clip = clip;
            draw(self);
            self.clip = wider;
        }
    }

    /// Covers an area with the blend's colour.
    pub fn fill(&mut self, area: Rect, blend: Blend) {
        if let Some(area) = self.clip.intersect(area) {
            dispatch!(self.level, simd => axis_aligned::fill(simd, self.surface.target(area, blend)));
        }
    }

    /// Whether any of these texels is opaque.
    pub fn has_opaque(&self, texels: &[u16]) -> bool {
        dispatch!(self.level, _ => axis_aligned::has_opaque(texels))
    }

    /// Draws an image at its own size, with its top left at `x,y`.
    #[inline(always)]
    pub fn blit(&mut self, image: Image, x: i32, y: i32, blend: Blend) {
        let (right, bottom) =
            (x.saturating_add(image.size[0] - 1), y.saturating_add(image.size[1] - 1));
        if image.size[0] > 0
            && image.size[1] > 0
            && let Some(area) = self.clip.intersect(Rect { left: x, top: y, right, bottom })
        {
            let origin = image.index(area.left - x, area.top - y);
            self.copy(Image { origin, ..image }, area, blend);
        }
    }

    /// Blits square tiles side by side from `x,y`.
    #[inline(always)]
    pub fn blit_row(
        &mut self,
        page: &Page,
        tiles: impl Iterator<Item = Tile>,
        [x, y]: [i32; 2],
        size: i32,
        blend: Blend,
    ) {
        let row = Rect { top: y, bottom: y + size - 1, ..self.clip };
        let Some(mut area) = self.clip.intersect(row) else { return };
        let mut strips = [NO_STRIP; STRIDE / STRIP + 1];
        let mut count = 0;
        let mut left = x;
        for tile in tiles {
            let unclipped = left >= self.clip.left && left + size - 1 <= self.clip.right;
            match tile {
                Some(([u, v], 0)) if unclipped => {
                    if count == 0 {
                        area.left = left;
                    }
                    let first = (left - area.left) as usize / STRIP;
                    count = first + size as usize / STRIP;
                    let index = (v + area.top - y) as usize * PAGE_SIDE + u as usize;
                    for (i, strip) in strips[first..count].iter_mut().enumerate() {
                        *strip = (index + i * STRIP) as u32;
                    }
                }
                Some((corner, orientation)) => {
                    self.blit(Image::new(page, corner, [size; 2], orientation), left, y, blend);
                }
                None => {}
            }
            left += size;
        }
        if count > 0 {
            let strips = &strips[..count.next_multiple_of(2)];
            dispatch!(self.level, simd => axis_aligned::copy_strips(simd, self.surface.target(area, blend), page.pixels(), strips));
        }
    }

    #[inline(always)]
    fn copy(&mut self, image: Image, area: Rect, blend: Blend) {
        if image.step[0].abs() != 1 {
            dispatch!(self.level, simd => axis_aligned::copy_columns(simd, self.surface.target(area, blend), image));
        } else {
            dispatch!(self.level, simd => axis_aligned::copy_rows(simd, self.surface.target(area, blend), image));
        }
    }

    /// Draws an image through any mapping.
    pub fn draw(&mut self, image: Image, mapping: Mapping, blend: Blend) {
        if mapping.is_axis_aligned() {
            self.draw_axis_aligned(image, mapping, blend);
        } else if mapping.transposed().is_axis_aligned() {
            self.draw_axis_aligned(image.transposed(), mapping.transposed(), blend);
        } else {
            let target = self.surface.target(self.clip, blend);
            dispatch!(self.level, simd => affine::image(simd, target, &mut self.lookups, image, mapping));
        }
    }

    /// Draws square tiles that lie side by side from the mapping's 0,0.
    pub fn draw_row(
        &mut self,
        page: &Page,
        tiles: impl Iterator<Item = Tile>,
        mapping: Mapping,
        size: i32,
        blend: Blend,
    ) {
        for (column, tile) in (0..).zip(tiles) {
            if let Some((corner, orientation)) = tile {
                let image = Image::new(page, corner, [size; 2], orientation);
                self.draw(image, mapping.within([column * size, 0]), blend);
            }
        }
    }

    fn draw_axis_aligned(&mut self, image: Image, mapping: Mapping, blend: Blend) {
        let steps = [mapping.across[0], mapping.down[1]];
        let [(left, right), (top, bottom)] =
            [0, 1].map(|i| covered(mapping.origin[i], steps[i], image.size[i]));
        let Some(area) = self.clip.intersect(Rect { left, top, right, bottom }) else { return };
        if steps.map(i64::abs) == [ONE; 2] {
            let [x, y] = mapping.texel(area.left, area.top);
            let step = [0, 1].map(|i| image.step[i] * steps[i].signum() as i32);
            self.copy(Image { origin: image.index(x, y), step, ..image }, area, blend);
        } else {
            dispatch!(self.level, simd => axis_aligned::stretch(simd, self.surface.target(area, blend), image, mapping));
        }
    }

    /// Draws a whole layer pixel by pixel, at a cost that does not depend on how many tiles show.
    pub fn draw_map(&mut self, layer: &Layer, page: &Page, mapping: Mapping, blend: Blend) {
        let target = self.surface.target(self.clip, blend);
        dispatch!(self.level, simd => affine::map(simd, target, &mut self.lookups, layer, page.pixels(), mapping));
    }
}

/// The first and last pixel `p` for which `origin + p*step` lies within `size` texels.
fn covered(origin: i64, step: i64, size: i32) -> (i32, i32) {
    let last = i64::from(size) * ONE - 1;
    let (origin, step) = if step < 0 { (last - origin, -step) } else { (origin, step) };
    let step = step.max(1);
    let pixel = |p: i64| p.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    (pixel(-origin.div_euclid(step)), pixel((last - origin).div_euclid(step)))
}
