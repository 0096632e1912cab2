//! What an app gives its window to show.

use super::{Area, Point};
use crate::chips::picture::Picture;

/// Who enlarges the game's picture to its size in the window.
#[derive(Clone, Copy, PartialEq)]
pub enum Scaling {
    /// The app does, so that [`Frame::window`] is complete.
    ByApp,
    /// The platform does wherever nothing lies over the game, because it can do so more cheaply.
    ByPlatform,
}

/// How the window differs from the last frame.
pub struct Frame<'a> {
    /// The window's pixels. Under [`Scaling::ByPlatform`], only the repainted areas are current.
    pub window: &'a Picture,
    /// The areas of `window` that have changed.
    pub repainted: Vec<Area>,
    /// The game's screens at their own size.
    pub game: &'a Picture,
    /// The areas of the window that the platform must fill from `game`, each through its viewport.
    pub to_scale: Vec<(Area, Viewport)>,
}

/// A part of a picture, and the area of the window that shows it at a whole multiple of its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Viewport {
    /// The part of the picture.
    pub from: Area,
    /// The area of the window.
    pub to: Area,
}

impl Viewport {
    /// How many times the picture is enlarged.
    pub fn zoom(self) -> i32 {
        (self.to.width / self.from.width.max(1)).max(1)
    }

    /// The pixel of the picture that shows at a point of the window.
    pub fn to_picture(self, (x, y): Point) -> Point {
        let across = (x - self.to.x).div_euclid(self.zoom());
        let down = (y - self.to.y).div_euclid(self.zoom());
        (self.from.x + across, self.from.y + down)
    }

    /// Where a point of the picture shows. Far-off points are brought near enough to calculate with.
    pub fn to_window(self, [x, y]: [f64; 2]) -> Point {
        const FARTHEST: f64 = 20_000.0;
        let offset = |at: f64, from: i32| {
            let offset = (at - f64::from(from)) * f64::from(self.zoom());
            offset.clamp(-FARTHEST, FARTHEST) as i32
        };
        (self.to.x + offset(x, self.from.x), self.to.y + offset(y, self.from.y))
    }
}
