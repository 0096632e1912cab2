//! Shading: moves colours along their ramps, as if lit from the top left.

use super::image::Bitmap;
use super::palette::{CLEAR, Palette};

/// Lightens the top and left edges of each area of one ramp, and darkens its bottom and right edges.
pub fn bevel(image: &Bitmap, palette: &Palette) -> Bitmap {
    image.map(|x, y, colour| {
        let edge = |dx, dy| palette.ramp_of(image.get(x + dx, y + dy)) != palette.ramp_of(colour);
        let lit = edge(0, -1) || edge(-1, 0);
        let shaded = edge(0, 1) || edge(1, 0);
        palette.shift(colour, i32::from(lit) - i32::from(shaded))
    })
}

/// Shades the silhouette as if it were inflated: a disc becomes a ball.
pub fn round(image: &Bitmap, palette: &Palette) -> Bitmap {
    image.map(|x, y, colour| {
        let towards_light = position(image, x, y, 1, 1);
        let sideways = position(image, x, y, 1, -1);
        let level = (position(image, x, y, 1, 0) + position(image, x, y, 0, 1) * 1.2) * 0.35
            + towards_light * 0.5;
        let steps = match level + sideways * sideways * 0.5 - 0.1 {
            0.88.. => -2,
            0.34.. => -1,
            -0.4.. => 0,
            _ => 1,
        };
        palette.shift(colour, steps)
    })
}

/// Shades each run of pixels in the direction `dx,dy` as the cross-section of a cylinder.
pub fn tube(image: &Bitmap, dx: i32, dy: i32, palette: &Palette) -> Bitmap {
    image.map(|x, y, colour| {
        let steps = match position(image, x, y, dx, dy) {
            0.8.. => -2,
            0.3.. => -1,
            -0.8..-0.2 => 1,
            _ => 0,
        };
        palette.shift(colour, steps)
    })
}

/// Where a pixel lies in its opaque run along `dx,dy`: from -1 at the start to 1 at the end.
fn position(image: &Bitmap, x: i32, y: i32, dx: i32, dy: i32) -> f64 {
    let run = |sign: i32| {
        (1..).take_while(|n| image.get(x + sign * n * dx, y + sign * n * dy) != CLEAR).count()
            as f64
    };
    let (before, after) = (run(-1), run(1));
    (before - after) / (before + after + 1.0)
}
