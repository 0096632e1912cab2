//! Seeded textures that cover a piece. All but `gradient` join up when the piece is tiled.

use super::image::{Bitmap, IntPair};
use super::palette::{Colour, Palette};
use super::words::Words;

/// The layer that the step's first words describe, if they name a texture.
pub fn draw(words: &mut Words, size: IntPair, palette: &Palette) -> Result<Option<Bitmap>, String> {
    Ok(Some(if words.take("noise") {
        noise(size, &palette.colours(words)?, words.size()?, words.number()?)
    } else if words.take("stones") {
        stones(size, &palette.colours(words)?, words.size()?, words.number()?)
    } else if words.take("gradient") {
        gradient(size, &palette.colours(words)?)
    } else {
        return Ok(None);
    }))
}

/// A number from 0 up to 1 that depends on nothing but its arguments.
pub fn random(seed: i32, x: i32, y: i32) -> f64 {
    let mix = |hash: u32, value: i32| {
        let hash = (hash ^ value as u32).wrapping_mul(0x9e37_79b1);
        (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    f64::from([seed, x, y, 0].into_iter().fold(0x2545_f491, mix)) / 4_294_967_296.0
}

fn pick(colours: &[Colour], level: f64) -> Colour {
    colours[((level * colours.len() as f64) as usize).min(colours.len() - 1)]
}

/// How many grains fit across and down.
fn lattice(size: IntPair, grain: IntPair) -> IntPair {
    ((size.0 / grain.0).max(1), (size.1 / grain.1).max(1))
}

fn noise(size: IntPair, colours: &[Colour], grain: IntPair, seed: i32) -> Bitmap {
    let (columns, rows) = lattice(size, grain);
    Bitmap::from_fn(size, |x, y| {
        let (u, v) =
            (f64::from(x * columns) / f64::from(size.0), f64::from(y * rows) / f64::from(size.1));
        let corner =
            |right, down| random(seed, (u as i32 + right) % columns, (v as i32 + down) % rows);
        let blend = |from: f64, to: f64, at: f64| from + (to - from) * at.fract();
        let upper = blend(corner(0, 0), corner(1, 0), u);
        let lower = blend(corner(0, 1), corner(1, 1), u);
        pick(colours, blend(upper, lower, v))
    })
}

/// Irregular stones in the later colours, with joints of the first.
fn stones(size: IntPair, colours: &[Colour], grain: IntPair, seed: i32) -> Bitmap {
    let (columns, rows) = lattice(size, grain);
    let stone_at = |x: i32, y: i32| {
        let (u, v) =
            (f64::from(x * columns) / f64::from(size.0), f64::from(y * rows) / f64::from(size.1));
        let nearby =
            (0..9).map(|at| (u as i32 + at % 3 - 1, v as i32 + at / 3 - 1)).map(|(column, row)| {
                let stone = (column.rem_euclid(columns), row.rem_euclid(rows));
                let centre =
                    |cell: i32, seed| f64::from(cell) + 0.1 + 0.8 * random(seed, stone.0, stone.1);
                let (across, down) = (centre(column, seed) - u, centre(row, !seed) - v);
                (across * across + down * down, stone)
            });
        nearby.min_by(|a, b| a.0.total_cmp(&b.0)).map_or((0, 0), |(_, stone)| stone)
    };
    Bitmap::from_fn(size, |x, y| {
        let stone = stone_at(x, y);
        let joint = stone != stone_at(x + 1, y) || stone != stone_at(x, y + 1);
        if joint || colours.len() == 1 {
            colours[0]
        } else {
            pick(&colours[1..], random(seed + 1, stone.0, stone.1))
        }
    })
}

/// From top to bottom, with an ordered dither between the bands.
fn gradient(size: IntPair, colours: &[Colour]) -> Bitmap {
    const DITHER: [[i32; 2]; 2] = [[-3, 1], [3, -1]];
    let bands = colours.len() as f64;
    Bitmap::from_fn(size, |x, y| {
        let nudge = f64::from(DITHER[y as usize % 2][x as usize % 2]) / 12.0 / bands;
        pick(colours, (f64::from(y) + 0.5) / f64::from(size.1) + nudge)
    })
}
