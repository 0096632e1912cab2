//! Shows an app's frames on the page's canvas.

use super::Host;
use crate::chips::picture::Picture;
use crate::platform::{App, Area, Scaling};

/// Browsers refuse a canvas with a longer side.
const LONGEST_SIDE: f64 = 8192.0;

/// What is done with a canvas that is no whole multiple of the game's size.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// The game has a margin, and each of its pixels is a square of the display's.
    WholePixels,
    /// The game is drawn at the next multiple, and the browser shrinks that a little. Only a display
    /// with very small pixels hides the seams.
    Fill,
}

pub struct Screen {
    host: Host,
    canvas_size: (usize, usize),
    game_size: (usize, usize),
    rgba: Vec<[u8; 4]>,
}

impl Screen {
    pub fn new(host: Host) -> Self {
        Self { host, canvas_size: (0, 0), game_size: (1, 1), rgba: Vec::new() }
    }

    /// Draws on a canvas that covers so many of the display's pixels.
    pub fn show(&mut self, app: &mut dyn App, display_size: (f64, f64), fit: Fit) {
        let size = self.canvas_size_for(display_size, fit);
        if size != self.canvas_size {
            self.canvas_size = size;
            self.host.resize_canvas(size.0, size.1);
        }
        let frame = app.draw(size, Scaling::ByPlatform);
        let game = frame.game;
        self.game_size = (game.width.max(1), game.height.max(1));
        for &area in &frame.repainted {
            self.convert(frame.window, area);
            self.host.paint(self.rgba.as_flattened(), &numbers(area));
        }
        if !frame.to_scale.is_empty() {
            self.convert(game, Area::new(0, 0, game.width as i32, game.height as i32));
            self.host.set_game(self.rgba.as_flattened(), game.width);
        }
        for &(clip, viewport) in &frame.to_scale {
            self.host.enlarge_game(&numbers(viewport.from), &numbers(viewport.to), &numbers(clip));
        }
    }

    /// A game that is larger than its frame is shrunk too, so that none of it is cut off.
    fn canvas_size_for(&self, (width, height): (f64, f64), fit: Fit) -> (usize, usize) {
        let zoom = f64::min(width / self.game_size.0 as f64, height / self.game_size.1 as f64);
        let scale = if fit == Fit::Fill || zoom < 1.0 { zoom.ceil() / zoom } else { 1.0 };
        let side = |length: f64| (length * scale).round().clamp(1.0, LONGEST_SIDE) as usize;
        (side(width), side(height))
    }

    fn convert(&mut self, picture: &Picture, area: Area) {
        self.rgba.clear();
        for y in area.y..area.bottom() {
            let start = y as usize * picture.width + area.x as usize;
            let row = &picture.pixels[start..start + area.width as usize];
            self.rgba.extend(row.iter().map(|pixel| (pixel << 8 | 0xFF).to_be_bytes()));
        }
    }
}

fn numbers(area: Area) -> [i32; 4] {
    [area.x, area.y, area.width, area.height]
}
