//! The builtins of the screens, sprites and BG layers.

mod actors;
mod animation;
pub mod bg;
pub mod collision;
pub mod screen;
pub mod sprites;
mod templates;
