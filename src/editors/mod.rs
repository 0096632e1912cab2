//! What the editors of pictures, maps and sounds work on. Nothing here draws.

pub mod effect;
pub mod history;
pub mod map;
pub mod music;
pub mod paint;
