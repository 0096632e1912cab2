//! The graphics layer: one screen's drawing state, and drawing on a page.

mod blocks;
mod canvas;
mod circle;
mod flood;
mod slope;
#[cfg(test)]
mod tests;
mod text;
mod triangle;

pub use blocks::{CopyMode, PixelBlock, pixel_at};
pub use canvas::{Canvas, STEP};

use super::page::PAGE_SIDE;
use super::rect::Rect;

pub const WHOLE_PAGE: Rect =
    Rect { left: 0, top: 0, right: PAGE_SIDE as i32 - 1, bottom: PAGE_SIDE as i32 - 1 };

#[derive(Clone, Debug)]
pub struct Graphics {
    /// A page number, 0 to 5.
    pub shown_page: usize,
    /// A page number, 0 to 5.
    pub drawing_page: usize,
    /// The colour code of a drawing instruction that names none.
    pub color: i32,
    /// The part of the drawing page that can change. It lies within [`WHOLE_PAGE`].
    pub write_clip: Rect,
    /// The part of the screen that shows this layer. It may reach past the screen.
    pub display_clip: Rect,
    pub z: i32,
    /// Where on the screen the top left of the shown page is. The page does not repeat.
    pub offset: (i32, i32),
}

impl Graphics {
    /// The start-up state of a screen that shows and draws on `page`.
    pub fn new(page: usize) -> Self {
        Self {
            shown_page: page,
            drawing_page: page,
            color: -1,
            write_clip: WHOLE_PAGE,
            display_clip: Rect::EVERYWHERE,
            z: 512,
            offset: (0, 0),
        }
    }

    pub fn reset_clips(&mut self) {
        self.write_clip = WHOLE_PAGE;
        self.display_clip = Rect::EVERYWHERE;
    }
}
