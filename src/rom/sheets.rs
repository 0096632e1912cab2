//! The default sprite and BG sheets, compiled from `sprites/` and `tiles/`, and the sprite templates.

use super::words;
use crate::chips::page::Page;
use crate::chips::sprites::Template;

/// What GRP4 holds at the start.
pub fn sprite_sheet() -> Page {
    Page::from_pixels(words(include_bytes!(concat!(env!("OUT_DIR"), "/sprites.bin"))))
}

/// What GRP5 holds at the start.
pub fn bg_sheet() -> Page {
    Page::from_pixels(words(include_bytes!(concat!(env!("OUT_DIR"), "/tiles.bin"))))
}

/// The 4096 default sprite templates, from `templates.txt`.
pub fn templates() -> Vec<Template> {
    let words: Vec<u16> =
        words(include_bytes!(concat!(env!("OUT_DIR"), "/templates.bin"))).collect();
    let template = |&[u, v, w, h, x, y, attribute]: &[u16; 7]| Template {
        u,
        v,
        w,
        h,
        home_x: x as i16,
        home_y: y as i16,
        attribute: attribute as u8,
    };
    words.as_chunks().0.iter().map(template).collect()
}
