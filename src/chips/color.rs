//! Colour codes (`&HAARRGGBB`), the 16-bit pixels of a page, and what the display shows.

/// The 0x00RRGGBB of each console colour. Colour 0 is transparent.
pub const TEXT_COLORS: [u32; 16] = [
    0x000000, 0x000000, 0x840000, 0xFF0000, 0x008400, 0x00FF00, 0x848400, 0xFFFF00, 0x000084,
    0x0000FF, 0x840084, 0xFF00FF, 0x008484, 0x00FFFF, 0x848484, 0xFFFFFF,
];

pub const fn is_opaque(pixel: u16) -> bool {
    pixel & 1 != 0
}

/// Keeps the top 5 bits of each channel. Only an alpha of exactly 255 is opaque.
pub const fn pixel_from_code(code: i32) -> u16 {
    let code = code as u32;
    let rgb = (code >> 8) & 0xF800 | (code >> 5) & 0x07C0 | (code >> 2) & 0x003E;
    rgb as u16 | (code >> 24 == 0xFF) as u16
}

/// What GSPOIT reads back: no channel passes 248, and a transparent pixel keeps its RGB.
pub const fn code_from_pixel(pixel: u16) -> i32 {
    let alpha = (pixel as u32 & 1) * 0xFF00_0000;
    (alpha | top_bits(pixel)) as i32
}

/// The 0x00RRGGBB that a pixel shows if it is opaque: each channel stretched to reach 255.
pub const fn rgb_from_pixel(pixel: u16) -> u32 {
    let rgb = top_bits(pixel);
    rgb | (rgb >> 5) & 0x07_0707
}

const fn top_bits(pixel: u16) -> u32 {
    let pixel = pixel as u32;
    (pixel & 0xF800) << 8 | (pixel & 0x07C0) << 5 | (pixel & 0x003E) << 2
}

/// Multiplies two pixels channel by channel, so that white times a colour is that colour.
#[inline]
pub fn multiply_pixels(a: u16, b: u16) -> u16 {
    let channel = |shift: u16| (((a >> shift) & 31) * ((b >> shift) & 31) / 31) << shift;
    channel(11) | channel(6) | channel(1) | a & b & 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_survives_a_trip_through_its_code() {
        assert!((0..=u16::MAX).all(|pixel| pixel_from_code(code_from_pixel(pixel)) == pixel));
    }

    #[test]
    fn the_display_stretches_channels_to_full_range() {
        assert_eq!(rgb_from_pixel(31 << 11 | 16 << 6 | 1 << 1 | 1), 0xFF8408);
    }
}
