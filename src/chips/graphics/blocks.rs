//! Moves blocks of pixels between pages and arrays.

use super::WHOLE_PAGE;
use super::canvas::{Canvas, RUN, STEP};
use crate::chips::color::is_opaque;
use crate::chips::page::{PAGE_SIDE, Page};
use crate::chips::rect::Rect;

/// The pixel at a point, or 0 off the page.
pub fn pixel_at(page: &Page, x: i32, y: i32) -> u16 {
    if WHOLE_PAGE.contains(x, y) { page.pixels()[y as usize * PAGE_SIDE + x as usize] } else { 0 }
}

/// A rectangle that an array holds row by row. It may hang over any edge of the page.
#[derive(Clone, Copy)]
pub struct PixelBlock {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl From<Rect> for PixelBlock {
    fn from(area: Rect) -> Self {
        Self { x: area.left, y: area.top, width: area.width() as u32, height: area.height() as u32 }
    }
}

impl PixelBlock {
    /// How many elements hold it.
    pub fn area(self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }

    fn within(self, clip: Rect) -> Option<Rect> {
        let last = |first: i32, count: u32| first.saturating_add_unsigned(count).saturating_sub(1);
        let (right, bottom) = (last(self.x, self.width), last(self.y, self.height));
        Rect { left: self.x, top: self.y, right, bottom }.intersect(clip)
    }

    fn index_of(self, x: i32, y: i32) -> usize {
        y.abs_diff(self.y) as usize * self.width as usize + x.abs_diff(self.x) as usize
    }

    /// Stores the block's pixels in the first [`PixelBlock::area`] elements. Off the page they are 0.
    pub fn save<T: Copy>(self, page: &Page, elements: &mut [T], convert: impl Fn(u16) -> T) {
        let visible = self.within(WHOLE_PAGE);
        if visible.is_none_or(|visible| Self::from(visible).area() < self.area()) {
            elements[..self.area()].fill(convert(0));
        }
        let Some(Rect { left, top, right, bottom }) = visible else { return };
        for y in top..bottom + 1 {
            let row = &page.pixels()[y as usize * PAGE_SIDE..][left as usize..=right as usize];
            for (element, &pixel) in elements[self.index_of(left, y)..].iter_mut().zip(row) {
                *element = convert(pixel);
            }
        }
    }
}

/// Which pixels GCOPY and GLOAD write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CopyMode {
    All,
    OpaqueOnly,
}

impl Canvas<'_> {
    /// Draws a block from at least [`PixelBlock::area`] elements.
    pub fn load<T: Copy>(
        &mut self,
        block: PixelBlock,
        elements: &[T],
        mode: CopyMode,
        convert: impl Fn(T) -> u16,
    ) {
        let Some(visible) = block.within(self.clip) else { return };
        for y in visible.top..visible.bottom + 1 {
            let source = elements[block.index_of(visible.left, y)..].iter();
            let row = self.run(y, visible.left, visible.right);
            write_row(row, source.map(|&element| convert(element)), mode);
        }
        self.effort += STEP * PixelBlock::from(visible).area();
    }

    /// Copies `area` of a page, or of this one, so that its top left lands on `to`. An
    /// overlapping source is read before it is written.
    pub fn copy(&mut self, source: Option<&Page>, area: Rect, to: (i32, i32), mode: CopyMode) {
        let shift = (i64::from(to.0) - i64::from(area.left), i64::from(to.1) - i64::from(area.top));
        let (Ok(dx), Ok(dy)) = (i16::try_from(shift.0), i16::try_from(shift.1)) else { return };
        let (dx, dy) = (i32::from(dx), i32::from(dy));
        let Some(Rect { left, top, right, bottom }) = area.intersect(WHOLE_PAGE) else { return };
        let moved = Rect { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy };
        let Some(Rect { left, top, right, bottom }) = moved.intersect(self.clip) else { return };

        let mut buffer = [0; PAGE_SIDE];
        let buffer = &mut buffer[..(right + 1 - left) as usize];
        for step in 0..bottom + 1 - top {
            let y = if dy > 0 { bottom - step } else { top + step };
            let start = (y - dy) as usize * PAGE_SIDE + (left - dx) as usize;
            let pixels = source.map_or(&*self.pixels, Page::pixels);
            buffer.copy_from_slice(&pixels[start..start + buffer.len()]);
            write_row(self.run(y, left, right), buffer.iter().copied(), mode);
            self.effort += 2 * RUN + buffer.len();
        }
    }
}

#[inline]
fn write_row(row: &mut [u16], source: impl Iterator<Item = u16>, mode: CopyMode) {
    for (old, new) in row.iter_mut().zip(source) {
        *old = if mode == CopyMode::All || is_opaque(new) { new } else { *old };
    }
}
