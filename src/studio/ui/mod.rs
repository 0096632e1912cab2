//! What every tool draws with.

mod area;
mod painter;
pub mod theme;
mod typeface;

pub use area::Area;
pub use painter::{Painter, mix};
pub use typeface::{Typeface, columns, text_columns, wrap};

use super::event::Point;

/// What a click does in each part of the window, noted while that part is drawn.
pub struct Targets<T>(Vec<(Area, T)>);

impl<T> Default for Targets<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Targets<T> {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, area: Area, target: T) {
        self.0.push((area, target));
    }

    /// What was drawn last is on top.
    pub fn at(&self, point: Point) -> Option<T> {
        self.0.iter().rev().find(|(area, _)| area.contains(point)).map(|(_, target)| target.clone())
    }
}
