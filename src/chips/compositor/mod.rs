//! Paints the screens into a picture. It changes nothing that a program can see.

mod affine;
mod axis_aligned;
mod blend;
mod canvas;
mod image;
mod layers;

use blend::Blend;
use canvas::ScreenCanvas;
use fearless_simd::Level;

use super::bg::Layer;
use super::console::Cell;
use super::picture::Picture;
use super::rect::Rect;
use super::screen::Screen;
use super::sprites::Sprite;
use super::video::{Layout, SCREEN_HEIGHT, TOUCH_WIDTH, UPPER_WIDTH, Video};

/// The width of every picture. Narrower screens are centred between black bars.
const STRIDE: usize = UPPER_WIDTH;
const BAR: usize = (UPPER_WIDTH - TOUCH_WIDTH) / 2;

#[derive(Clone, Copy)]
enum Drawable<'a> {
    Graphics,
    Bg(&'a Layer),
    /// Cells of one depth, and the column and row of the first.
    Text(&'a [Cell], [i32; 2]),
    Sprite(&'a Sprite, [f32; 2]),
}

impl Video {
    /// Makes `picture` 400x240, or 400x480 when the touch screen shows. A `cover` of 320x240, such
    /// as a dialog, takes the touch screen's place.
    pub fn compose(&self, cover: Option<&Picture>, picture: &mut Picture) {
        self.compose_with(Level::new(), cover, picture);
    }

    /// [`Video::compose`] with a chosen set of vector instructions. All give the same pixels.
    pub fn compose_with(&self, level: Level, cover: Option<&Picture>, picture: &mut Picture) {
        let screens = if self.layout() == Layout::Upper && cover.is_none() { 1 } else { 2 };
        picture.width = STRIDE;
        picture.height = screens * SCREEN_HEIGHT;
        let length = picture.width * picture.height;
        picture.pixels.resize(length + STRIDE, 0);
        let wide_rows = if self.layout() == Layout::Tall { 0 } else { SCREEN_HEIGHT };
        for row in picture.pixels.chunks_exact_mut(STRIDE).skip(wide_rows) {
            row[..BAR].fill(0);
            row[STRIDE - BAR..].fill(0);
        }
        for (index, screen) in self.shown_screens().iter().enumerate() {
            let Rect { left, top, .. } = self.screen_area(index);
            let pixels = &mut picture.pixels[top as usize * STRIDE + left as usize..];
            self.paint(screen, &mut ScreenCanvas::new(pixels, screen.width, screen.height, level));
        }
        picture.pixels.truncate(length);
        if let Some(cover) = cover {
            let rows = picture.pixels.chunks_exact_mut(STRIDE).skip(SCREEN_HEIGHT);
            for (row, pixels) in rows.zip(cover.pixels.chunks_exact(TOUCH_WIDTH)) {
                row[BAR..STRIDE - BAR].copy_from_slice(pixels);
            }
        }
    }

    /// Paints more sprites over a composed picture, each at a position of one screen.
    pub fn paint_sprites_over(
        &self,
        screen: usize,
        sprites: &[(Sprite, [f32; 2])],
        picture: &mut Picture,
    ) {
        let Rect { left, top, .. } = self.screen_area(screen);
        let Some(screen) = self.shown_screens().get(screen) else { return };
        let length = picture.pixels.len();
        picture.pixels.resize(length + STRIDE, 0);
        let pixels = &mut picture.pixels[top as usize * STRIDE + left as usize..];
        let mut canvas = ScreenCanvas::new(pixels, screen.width, screen.height, Level::new());
        for (sprite, position) in sprites {
            layers::sprite(&mut canvas, sprite, *position, &self.pages[screen.sprites.page]);
        }
        picture.pixels.truncate(length);
    }

    /// Where screen 0 or 1 lies in the picture.
    pub fn screen_area(&self, index: usize) -> Rect {
        let Screen { width, height, .. } = self.screens[index];
        let (left, top) = ((STRIDE - width) / 2, index * SCREEN_HEIGHT);
        let (right, bottom) = (left + width - 1, top + height - 1);
        Rect::from_corners(left as i32, top as i32, right as i32, bottom as i32)
    }

    fn paint(&self, screen: &Screen, canvas: &mut ScreenCanvas) {
        canvas.fill(Rect::EVERYWHERE, Blend::opaque(screen.back_color));
        for (_, item) in near_to_far(screen).iter().rev() {
            let clip = match *item {
                Drawable::Graphics => screen.graphics.display_clip,
                Drawable::Bg(layer) => layer.clip,
                Drawable::Text(..) => Rect::EVERYWHERE,
                Drawable::Sprite(..) => screen.sprites.clip,
            };
            let Some(canvas) = &mut canvas.clipped(clip) else { continue };
            match *item {
                Drawable::Graphics => {
                    let page = &self.pages[screen.graphics.shown_page];
                    layers::graphics(canvas, page, screen.graphics.offset);
                }
                Drawable::Bg(layer) => layers::bg(canvas, layer, &self.pages[screen.bg_page]),
                Drawable::Text(cells, first) => {
                    let size = screen.console.cell_size() as i32;
                    layers::text(canvas, &self.font, cells, first, size);
                }
                Drawable::Sprite(sprite, position) => {
                    layers::sprite(canvas, sprite, position, &self.pages[screen.sprites.page]);
                }
            }
        }
        let fade = Blend { color: screen.fade.color() as u32, additive: false };
        if fade.alpha() != 0 {
            canvas.fill(Rect::EVERYWHERE, fade);
        }
    }
}

/// Everything that shows, with its depth.
fn near_to_far(screen: &Screen) -> Vec<(f32, Drawable<'_>)> {
    // The sort is stable, so at equal depth, what is listed first lies in front.
    let mut items = Vec::with_capacity(screen.sprites.count() + 64);
    if screen.visible.sprites {
        screen.sprites.for_each_placed(|_, sprite, place| {
            if sprite.visible && sprite.color as u32 >> 24 != 0 {
                items.push((place.z, Drawable::Sprite(sprite, place.position)));
            }
        });
        items.reverse();
    }
    if screen.visible.text {
        for row in 0..screen.console.rows() {
            let mut column = 0;
            for run in screen.console.row(row).chunk_by(|a, b| a.z == b.z) {
                if run.iter().any(|cell| cell.color | cell.back != 0) {
                    items.push((run[0].z.into(), Drawable::Text(run, [column, row as i32])));
                }
                column += run.len() as i32;
            }
        }
    }
    if screen.visible.bg {
        let layers = screen.layers.iter().rev().filter(|layer| layer.visible);
        items.extend(layers.map(|layer| (layer.z, Drawable::Bg(layer))));
    }
    if screen.visible.graphics {
        items.push((screen.graphics.z as f32, Drawable::Graphics));
    }
    // Adding 0 turns -0 into 0.
    items.sort_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)));
    items
}
