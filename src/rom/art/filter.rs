//! The words that change a layer, and those that say how it is painted.

use super::image::{Bitmap, IntPair};
use super::light;
use super::palette::{CLEAR, Colour, INK, Palette};
use super::texture::random;
use super::words::Words;

/// Applies the next filter in `words`. `canvas` is the size of the piece being drawn.
pub fn apply(
    words: &mut Words,
    image: Bitmap,
    canvas: IntPair,
    palette: &Palette,
) -> Result<Bitmap, String> {
    let (width, height) = image.size();
    let flipped = |x, y| image.get(width - 1 - x, y);
    let upended = |x, y| image.get(x, height - 1 - y);
    Ok(match words.word("a filter")? {
        "at" => {
            words.points()?.into_iter().fold(Bitmap::new(canvas.0, canvas.1), |copies, point| {
                image.placed(canvas, point).over(|x, y| copies.get(x, y))
            })
        }
        "centre" => image.placed(canvas, ((canvas.0 - width) / 2, (canvas.1 - height) / 2)),
        "crop" => {
            let (left, top) = words.point()?;
            image.placed(words.size()?, (-left, -top))
        }
        "repeat" => Bitmap::from_fn(canvas, |x, y| image.get_wrapped(x, y)),
        "roll" => {
            let (dx, dy) = words.point()?;
            image.map(|x, y, _| image.get_wrapped(x - dx, y - dy))
        }
        "flip" => Bitmap::from_fn(image.size(), flipped),
        "flipv" => Bitmap::from_fn(image.size(), upended),
        "sym" => image.over(flipped),
        "symv" => image.over(upended),
        "sym4" => {
            let half = image.over(|x, y| image.get(y, height - 1 - x));
            half.over(|x, y| half.get(width - 1 - x, height - 1 - y))
        }
        "mirror" => mirror(&image, 2 * width),
        "mirror1" => mirror(&image, 2 * width - 1),
        "turn" => (0..words.number()?.rem_euclid(4)).fold(image, |image, _| {
            Bitmap::from_fn((image.height, image.width), |x, y| image.get(y, image.height - 1 - x))
        }),
        "rotate" => rotate(&image, words.number()?),
        "scale" => {
            let size = words.size()?;
            Bitmap::from_fn(size, |x, y| {
                image.get((2 * x + 1) * width / (2 * size.0), (2 * y + 1) * height / (2 * size.1))
            })
        }
        "thick" => {
            let (across, down) = words.size()?;
            let wide = (1..across).fold(image, |image, _| image.over(|x, y| image.get(x - 1, y)));
            (1..down).fold(wide, |image, _| image.over(|x, y| image.get(x, y - 1)))
        }
        "swap" => {
            let (from, to) = (palette.colours(words)?, palette.colours(words)?);
            if to.len() != from.len() && to.len() != 1 {
                return Err("`swap` needs as many new colours as old ones, or just one".into());
            }
            image.map(|_, _, colour| {
                from.iter().position(|&old| old == colour).map_or(colour, |at| to[at % to.len()])
            })
        }
        "solid" => {
            let solid = palette.colour(words)?;
            image.map(|_, _, colour| if colour == CLEAR { CLEAR } else { solid })
        }
        "lighter" => image.map(|_, _, colour| palette.shift(colour, 1)),
        "darker" => image.map(|_, _, colour| palette.shift(colour, -1)),
        "bevel" => light::bevel(&image, palette),
        "emboss" => {
            let padded =
                Bitmap::from_fn((width + 2, height + 2), |x, y| image.get_wrapped(x - 1, y - 1));
            light::bevel(&padded, palette).placed(image.size(), (-1, -1))
        }
        "skew" => {
            let drop = words.number()?;
            image.map(|x, y, _| image.get_wrapped(x, y - (x * drop).div_euclid(width)))
        }
        "round" => light::round(&image, palette),
        "tube" => light::tube(&image, 1, 0, palette),
        "tubeh" => light::tube(&image, 0, 1, palette),
        "outline" => outline(&image, INK),
        "edge" => outline(&image, palette.colour(words)?),
        "checker" => image.map(|x, y, colour| if (x + y) % 2 == 0 { colour } else { CLEAR }),
        "thin" => {
            let share = f64::from(words.number()?) / 100.0;
            let seed = words.number()?;
            image.map(|x, y, colour| if random(seed, x, y) < share { colour } else { CLEAR })
        }
        word => {
            return Err(format!("`{word}` is not a shape, texture or filter that can stand here"));
        }
    })
}

fn mirror(half: &Bitmap, width: i32) -> Bitmap {
    Bitmap::from_fn((width, half.height), |x, y| half.get(x.min(width - 1 - x), y))
}

/// Ink is not outlined again, so outlined parts can be combined and the whole outlined.
fn outline(image: &Bitmap, colour: Colour) -> Bitmap {
    image.over(|x, y| {
        let beside = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| image.get(x + dx, y + dy));
        if beside.iter().any(|other| ![CLEAR, INK].contains(other)) { colour } else { CLEAR }
    })
}

/// Clockwise about the centre.
fn rotate(image: &Bitmap, degrees: i32) -> Bitmap {
    let (sin, cos) = (sine(degrees), sine(degrees + 90));
    let (middle_x, middle_y) = (f64::from(image.width) / 2.0, f64::from(image.height) / 2.0);
    image.map(|x, y, _| {
        let (dx, dy) = (f64::from(x) + 0.5 - middle_x, f64::from(y) + 0.5 - middle_y);
        let (u, v) = (middle_x + dx * cos + dy * sin, middle_y + dy * cos - dx * sin);
        image.get(u.floor() as i32, v.floor() as i32)
    })
}

/// Bhaskara's approximation: unlike the system's sine, it is the same on every machine that builds the sheets.
fn sine(degrees: i32) -> f64 {
    let angle = degrees.rem_euclid(180);
    let product = f64::from(angle * (180 - angle));
    let sign = if degrees.rem_euclid(360) < 180 { 1.0 } else { -1.0 };
    sign * 4.0 * product / (40500.0 - product)
}

/// How a layer meets the canvas.
#[derive(Default)]
pub struct PaintMode {
    only_on: Option<Vec<Colour>>,
    inside: bool,
    erase: bool,
    /// When not zero, the layer is a mask that moves the canvas's colours this far along their ramps.
    shift: i32,
}

impl PaintMode {
    /// Reads the next word if it is a mode.
    pub fn read(&mut self, words: &mut Words, palette: &Palette) -> Result<bool, String> {
        match words.take_any(&["on", "behind", "inside", "erase", "dim", "glow"]) {
            None => return Ok(false),
            Some("on") => self.only_on = Some(palette.colours(words)?),
            Some("behind") => self.only_on = Some(vec![CLEAR]),
            Some("inside") => self.inside = true,
            Some("erase") => self.erase = true,
            Some("dim") => self.shift -= 1,
            Some(_) => self.shift += 1,
        }
        Ok(true)
    }

    pub fn paint(&self, canvas: &Bitmap, layer: &Bitmap, palette: &Palette) -> Bitmap {
        canvas.map(|x, y, under| {
            let allowed = self.only_on.as_ref().is_none_or(|colours| colours.contains(&under));
            match layer.get(x, y) {
                CLEAR => under,
                _ if !allowed || self.inside && under == CLEAR => under,
                _ if self.erase => CLEAR,
                _ if self.shift != 0 => palette.shift(under, self.shift),
                colour => colour,
            }
        })
    }
}
