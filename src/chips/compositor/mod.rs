//! Paints the screens into a picture. It changes nothing that a program can see.

mod affine;
mod axis_aligned;
mod blend;
mod canvas;
mod image;
mod layers;
mod runs;
mod sampling;
mod surface;

use blend::Blend;
use canvas::ScreenCanvas;
use fearless_simd::Level;
use surface::{BACKGROUND, CLEAR, Surface};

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

/// A slice of composing ends once it has painted this many pixels, which takes a few milliseconds at
/// most. An ordinary frame is one slice.
const PIXELS_IN_A_SLICE: usize = 2_000_000;

/// How far a picture has been composed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Progress {
    screens_done: usize,
    /// How many of the next screen's items have been painted, from the farthest on.
    items_done: usize,
}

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
        let mut progress = Progress::default();
        while !self.compose_slice(level, cover, picture, &mut progress) {}
    }

    /// Composes some more of a picture, and returns whether that is now complete.
    pub fn compose_slice(
        &self,
        level: Level,
        cover: Option<&Picture>,
        picture: &mut Picture,
        progress: &mut Progress,
    ) -> bool {
        if *progress == Progress::default() {
            self.paint_bars(self.picture_height(cover.is_some()), picture);
        }
        while let Some(screen) = self.shown_screens().get(progress.screens_done) {
            let ground = if progress.items_done == 0 { BACKGROUND } else { CLEAR };
            let is_complete =
                self.with_canvas(progress.screens_done, ground, level, picture, |canvas| {
                    self.paint(screen, canvas, &mut progress.items_done)
                });
            if !is_complete {
                return false;
            }
            *progress = Progress { screens_done: progress.screens_done + 1, items_done: 0 };
        }
        if let Some(cover) = cover {
            let rows = picture.pixels.chunks_exact_mut(STRIDE).skip(SCREEN_HEIGHT);
            for (row, pixels) in rows.zip(cover.pixels.chunks_exact(TOUCH_WIDTH)) {
                row[BAR..STRIDE - BAR].copy_from_slice(pixels);
            }
        }
        true
    }

    pub fn picture_height(&self, has_cover: bool) -> usize {
        if self.layout() == Layout::Upper && !has_cover { SCREEN_HEIGHT } else { 2 * SCREEN_HEIGHT }
    }

    /// Sizes the picture, and paints the black bars beside its narrow screens.
    fn paint_bars(&self, height: usize, picture: &mut Picture) {
        picture.width = STRIDE;
        picture.height = height;
        // Reserving the canvas's spare row now saves moving the pixels for it.
        picture.pixels.resize((height + 1) * STRIDE, 0);
        picture.pixels.truncate(height * STRIDE);
        let wide_rows = if self.layout() == Layout::Tall { 0 } else { SCREEN_HEIGHT };
        for row in picture.pixels.chunks_exact_mut(STRIDE).skip(wide_rows) {
            row[..BAR].fill(0);
            row[STRIDE - BAR..].fill(0);
        }
    }

    /// Has `draw` paint over one screen's part of the picture, where the overlay starts as `ground`.
    fn with_canvas<T>(
        &self,
        screen: usize,
        ground: u16,
        level: Level,
        picture: &mut Picture,
        draw: impl FnOnce(&mut ScreenCanvas) -> T,
    ) -> T {
        let Rect { left, top, .. } = self.screen_area(screen);
        let Screen { width, height, back_color, .. } = self.screens[screen];
        let length = picture.pixels.len();
        picture.pixels.resize(length + STRIDE, 0);
        let pixels = &mut picture.pixels[top as usize * STRIDE + left as usize..];
        let overlay = &mut vec![ground; (height + 1) * STRIDE];
        for (y, row) in overlay.chunks_exact_mut(STRIDE).enumerate() {
            let on_screen = if y < height { width } else { 0 };
            row[on_screen..].fill(CLEAR);
        }
        let surface = Surface {
            pixels,
            overlay,
            background: back_color & 0xFF_FFFF,
            is_flat: false,
            painted: 0,
        };
        let mut canvas = ScreenCanvas::new(surface, [width, height], level);
        let result = draw(&mut canvas);
        canvas.finish();
        picture.pixels.truncate(length);
        result
    }

    /// Paints more sprites over a composed picture, each at a position of one screen.
    pub fn paint_sprites_over(
        &self,
        screen: usize,
        sprites: &[(Sprite, [f32; 2])],
        picture: &mut Picture,
    ) {
        let Some(shown) = self.shown_screens().get(screen) else { return };
        self.with_canvas(screen, CLEAR, Level::new(), picture, |canvas| {
            for (sprite, position) in sprites {
                layers::sprite(canvas, sprite, *position, &self.pages[shown.sprites.page]);
            }
        });
    }

    /// Where screen 0 or 1 lies in the picture.
    pub fn screen_area(&self, index: usize) -> Rect {
        let Screen { width, height, .. } = self.screens[index];
        let (left, top) = ((STRIDE - width) / 2, index * SCREEN_HEIGHT);
        let (right, bottom) = (left + width - 1, top + height - 1);
        Rect::from_corners(left as i32, top as i32, right as i32, bottom as i32)
    }

    /// Paints one slice's worth of the items that are not done. Returns whether the screen is complete.
    fn paint(&self, screen: &Screen, canvas: &mut ScreenCanvas, items_done: &mut usize) -> bool {
        let mut is_flattened = false;
        for (_, item) in far_to_near(screen).iter().skip(*items_done) {
            if canvas.painted() >= PIXELS_IN_A_SLICE {
                return false;
            }
            *items_done += 1;
            match *item {
                Drawable::Graphics if self.is_untouched_blank(screen.graphics.shown_page) => {}
                Drawable::Graphics => canvas.clipped(screen.graphics.display_clip, |canvas| {
                    let page = &self.pages[screen.graphics.shown_page];
                    layers::graphics(canvas, page, screen.graphics.offset);
                }),
                Drawable::Bg(layer) => canvas.clipped(layer.clip, |canvas| {
                    layers::bg(canvas, layer, &self.pages[screen.bg_page]);
                }),
                Drawable::Text(cells, first) => {
                    let size = screen.console.cell_size() as i32;
                    layers::text(canvas, &self.font, cells, first, size);
                }
                Drawable::Sprite(sprite, position) => {
                    if !is_flattened && sprite.color != -1 {
                        canvas.flatten();
                        is_flattened = true;
                    }
                    canvas.clipped(screen.sprites.clip, |canvas| {
                        layers::sprite(canvas, sprite, position, &self.pages[screen.sprites.page]);
                    });
                }
            }
        }
        let fade = Blend { color: screen.fade.color() as u32, additive: false };
        if fade.alpha() != 0 {
            canvas.fill(Rect::EVERYWHERE, fade);
        }
        true
    }
}

/// Everything that shows, with its depth.
fn far_to_near(screen: &Screen) -> Vec<(f32, Drawable<'_>)> {
    // The sort is stable, so at equal depth, what is listed last lies in front.
    let mut items = Vec::with_capacity(screen.sprites.count() + 64);
    if screen.visible.graphics {
        items.push((screen.graphics.z as f32, Drawable::Graphics));
    }
    if screen.visible.bg {
        let layers = screen.layers.iter().filter(|layer| layer.visible);
        items.extend(layers.map(|layer| (layer.z, Drawable::Bg(layer))));
    }
    if screen.visible.text {
        let shows = |cells: &[Cell]| cells.iter().any(|cell| cell.color | cell.back != 0);
        for row in (0..screen.console.rows()).filter(|&row| shows(screen.console.row(row))) {
            let mut column = 0;
            for run in screen.console.row(row).chunk_by(|a, b| a.z == b.z) {
                if shows(run) {
                    items.push((run[0].z.into(), Drawable::Text(run, [column, row as i32])));
                }
                column += run.len() as i32;
            }
        }
    }
    if screen.visible.sprites {
        screen.sprites.for_each_placed(|_, sprite, place| {
            if sprite.visible && sprite.color as u32 >> 24 != 0 {
                items.push((place.z, Drawable::Sprite(sprite, place.position)));
            }
        });
    }
    // Adding 0 turns -0 into 0.
    items.sort_by(|a, b| (b.0 + 0.0).total_cmp(&(a.0 + 0.0)));
    items
}
