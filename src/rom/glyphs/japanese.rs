//! Kana, kanji and Japanese signs, from the font BoutiqueBitmap7x7 (`docs/font-licence.txt`).

use std::convert::Infallible;

use embedded_graphics_core::Pixel;
use embedded_graphics_core::pixelcolor::BinaryColor;
use embedded_graphics_core::prelude::{DrawTarget, OriginDimensions, Point, Size};
use u8g2_fonts::types::{FontColor, VerticalPosition};
use u8g2_fonts::{FontRenderer, fonts};

use super::glyph::{GlyphImage, WHITE};

const FONT: FontRenderer = FontRenderer::new::<fonts::u8g2_font_boutique_bitmap_7x7_t_all>();
const BASELINE: Point = Point::new(0, 6);

pub fn glyph(character: char) -> Option<GlyphImage> {
    let mut glyph = GlyphImage::default();
    let ink = FontColor::Transparent(BinaryColor::On);
    FONT.render(character, BASELINE, VerticalPosition::Baseline, ink, &mut glyph).ok()?;
    Some(glyph)
}

impl OriginDimensions for GlyphImage {
    fn size(&self) -> Size {
        Size::new(8, 8)
    }
}

impl DrawTarget for GlyphImage {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<BinaryColor>>,
    {
        for Pixel(point, _) in pixels {
            if let (x @ 0..8, y @ 0..8) = (point.x, point.y) {
                self.0[y as usize][x as usize] = WHITE;
            }
        }
        Ok(())
    }
}
