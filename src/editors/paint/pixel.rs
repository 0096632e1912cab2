//! A pixel that can hold that of any PNG exactly.

use crate::cart::plain::pixel_from_rgba;
use crate::chips::color::{is_opaque, rgb_from_pixel};

/// Red, green, blue and alpha, each as two bytes with the high one first.
pub type Pixel = [u8; 8];

pub const CLEAR: Pixel = [0; 8];

pub fn from_channels(channels: [u16; 4]) -> Pixel {
    let [[a, b], [c, d], [e, f], [g, h]] = channels.map(u16::to_be_bytes);
    [a, b, c, d, e, f, g, h]
}

pub fn channels(pixel: Pixel) -> [u16; 4] {
    [0, 2, 4, 6].map(|at| u16::from_be_bytes([pixel[at], pixel[at + 1]]))
}

pub fn from_rgba([red, green, blue, alpha]: [u8; 4]) -> Pixel {
    [red, red, green, green, blue, blue, alpha, alpha]
}

pub fn to_rgba([red, _, green, _, blue, _, alpha, _]: Pixel) -> [u8; 4] {
    [red, green, blue, alpha]
}

/// The opaque pixel that the console's red, green and blue of 0 to 31 stand for.
pub fn from_levels(levels: [u8; 3]) -> Pixel {
    let [red, green, blue] = levels.map(|level| level << 3 | level >> 2);
    from_rgba([red, green, blue, u8::MAX])
}

pub fn levels([red, _, green, _, blue, ..]: Pixel) -> [u8; 3] {
    [red >> 3, green >> 3, blue >> 3]
}

/// The 0x00RRGGBB that a game shows for the pixel, unless it is transparent there.
pub fn shown(pixel: Pixel) -> Option<u32> {
    let on_page = pixel_from_rgba(to_rgba(pixel));
    is_opaque(on_page).then(|| rgb_from_pixel(on_page))
}
