//! What the editors of pictures, maps and sounds work on. Nothing here draws.

pub mod history;
pub mod paint;
