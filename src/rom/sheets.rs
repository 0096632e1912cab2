//! The default sprite and BG sheets, compiled from `sprites/` and `tiles/`.

use super::words;
use crate::chips::page::Page;

/// What GRP4 holds at the start.
pub fn sprite_sheet() -> Page {
    Page::from_pixels(words(include_bytes!(concat!(env!("OUT_DIR"), "/sprites.bin"))))
}

/// What GRP5 holds at the start.
pub fn bg_sheet() -> Page {
    Page::from_pixels(words(include_bytes!(concat!(env!("OUT_DIR"), "/tiles.bin"))))
}
