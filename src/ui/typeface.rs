//! The tools' monospaced text: Hack at any size, and the console's font for what that lacks.

use std::cell::OnceCell;
use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, ScaleFont, point};
use foldhash::HashMap;

use crate::chips::color::is_opaque;
use crate::chips::font::{Font, GLYPH_SIDE};
use crate::text::{FIRST_WIDE, columns};

static OUTLINES: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is sound")
});

#[derive(Default)]
pub struct Typeface {
    /// The size of one column of one line, in pixels.
    pub width: i32,
    pub height: i32,
    drawn: HashMap<char, Box<[u8]>>,
    console: OnceCell<Font>,
}

impl Typeface {
    pub fn new(height: i32) -> Self {
        Self { width: (height * 4 + 4) / 9, height, ..Self::default() }
    }

    /// How much of each pixel of its columns the character covers, row by row.
    pub fn coverage(&mut self, character: char) -> &[u8] {
        if !self.drawn.contains_key(&character) {
            let drawn = self.draw(character);
            self.drawn.insert(character, drawn);
        }
        &self.drawn[&character]
    }

    fn draw(&self, character: char) -> Box<[u8]> {
        let width = self.width * columns(character) as i32;
        let mut pixels = vec![0; (width * self.height) as usize].into_boxed_slice();
        let plot = |x: i32, y: i32, coverage: u8| {
            if (0..width).contains(&x) && (0..self.height).contains(&y) {
                pixels[(y * width + x) as usize] = coverage;
            }
        };
        if character < FIRST_WIDE && OUTLINES.glyph_id(character).0 != 0 {
            self.draw_outline(character, plot);
        } else if character != '\t' {
            self.draw_console_glyph(character, width, plot);
        }
        pixels
    }

    fn draw_outline(&self, character: char, mut plot: impl FnMut(i32, i32, u8)) {
        let id = OUTLINES.glyph_id(character);
        let scale = self.width as f32 / OUTLINES.as_scaled(1.0).h_advance(id).max(0.5);
        let baseline = (self.height as f32 * 0.74).round();
        let glyph = id.with_scale_and_position(scale, point(0.0, baseline));
        let Some(outline) = OUTLINES.outline_glyph(glyph) else { return };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            // Light strokes on a dark ground look too thin unless their edges are brightened.
            let bright = coverage.min(1.0) * (1.5 - coverage.min(1.0) / 2.0);
            plot(corner.x as i32 + x as i32, corner.y as i32 + y as i32, (bright * 255.0) as u8);
        });
    }

    fn draw_console_glyph(&self, character: char, width: i32, mut plot: impl FnMut(i32, i32, u8)) {
        let glyph = self
            .console
            .get_or_init(crate::rom::font)
            .built_in_glyph(u16::try_from(character).unwrap_or(u16::MAX));
        let zoom = (width / GLYPH_SIDE as i32).max(1);
        let side = GLYPH_SIDE as i32 * zoom;
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            if is_opaque(glyph[(y / zoom) as usize][(x / zoom) as usize]) {
                plot(x + (width - side) / 2, y + (self.height - side) / 2, u8::MAX);
            }
        }
    }
}
