//! A game's icon, which is always a square PNG of one size.

use crate::chips::picture::{Picture, Rgba};
use crate::chips::video::SCREEN_HEIGHT;

const SIDE: usize = 256;

/// The middle of the upper screen.
pub fn of_screen(picture: &Picture) -> Vec<u8> {
    let left = (picture.width - SCREEN_HEIGHT) / 2;
    let rows = picture.pixels.chunks(picture.width).take(SCREEN_HEIGHT);
    let pixels = rows.flat_map(|row| &row[left..][..SCREEN_HEIGHT]);
    let pixels = pixels.map(|pixel| (pixel << 8 | 0xFF).to_be_bytes()).collect();
    of_picture(&Rgba { width: SCREEN_HEIGHT, height: SCREEN_HEIGHT, pixels })
}

/// The picture on a clear ground. A small one grows by a whole number, so that it stays sharp.
pub fn of_picture(picture: &Rgba) -> Vec<u8> {
    let longest = picture.width.max(picture.height);
    let fitted = if longest <= SIDE { SIDE / longest * longest } else { SIDE };
    let width = picture.width * fitted / longest;
    let height = picture.height * fitted / longest;
    let mut pixels = vec![[0; 4]; SIDE * SIDE];
    for y in 0..height {
        let from = &picture.pixels[y * longest / fitted * picture.width..];
        let to = &mut pixels[(y + (SIDE - height) / 2) * SIDE + (SIDE - width) / 2..][..width];
        for (x, pixel) in to.iter_mut().enumerate() {
            *pixel = from[x * longest / fitted];
        }
    }
    Rgba { width: SIDE, height: SIDE, pixels }.to_png()
}
