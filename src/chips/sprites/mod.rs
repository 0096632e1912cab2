//! Sprites: rectangles of a graphic page, moved, turned and tinted.

mod template;

pub use template::{TEMPLATE_COUNT, Template};
