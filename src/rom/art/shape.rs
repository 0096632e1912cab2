//! Flat shapes of one colour.

use super::image::{Bitmap, IntPair};
use super::palette::{CLEAR, Colour, Palette};
use super::words::Words;

/// The layer that the step's first words describe, if they name a shape.
pub fn draw(words: &mut Words, size: IntPair, palette: &Palette) -> Result<Option<Bitmap>, String> {
    let Some(name) = words.take_any(&["fill", "box", "disc", "ring", "dots", "line", "poly"])
    else {
        return Ok(None);
    };
    let colour = palette.colour(words)?;
    let mut image = Bitmap::new(size.0, size.1);
    match name {
        "fill" => image.pixels.fill(colour),
        "dots" => {
            for (x, y) in words.points()? {
                image.set(x, y, colour);
            }
        }
        "line" => stroke(&mut image, &words.points()?, colour),
        "poly" => {
            let mut points = words.points()?;
            points.push(points[0]);
            image = image.map(|x, y, _| if in_polygon(&points, x, y) { colour } else { CLEAR });
            stroke(&mut image, &points, colour);
        }
        _ => {
            let ((left, top), (width, height)) = (words.point()?, words.size()?);
            let thickness = if name == "ring" { words.number()? } else { width };
            let hole = (width - 2 * thickness, height - 2 * thickness);
            let shape = Bitmap::from_fn((width, height), |x, y| {
                let round = in_ellipse((width, height), x, y)
                    && !in_ellipse(hole, x - thickness, y - thickness);
                if name == "box" || round { colour } else { CLEAR }
            });
            image = shape.placed(size, (left, top));
        }
    }
    Ok(Some(image))
}

/// The ellipse is drawn a little small, which rounds the corners of even a 3x3 disc. A side of 6
/// is shrunk less, or a 6x6 disc would be a diamond.
fn in_ellipse((width, height): IntPair, x: i32, y: i32) -> bool {
    let reach = |at: i32, side: i32| {
        f64::from(2 * at + 1 - side) / (f64::from(side) - if side == 6 { 0.1 } else { 0.2 })
    };
    let (across, down) = (reach(x, width), reach(y, height));
    width > 0 && height > 0 && across * across + down * down <= 1.0
}

fn in_polygon(closed: &[IntPair], x: i32, y: i32) -> bool {
    let crossed = closed.windows(2).filter(|edge| {
        let [(x0, y0), (x1, y1)] =
            [edge[0], edge[1]].map(|(px, py)| (i64::from(px - x), i64::from(py - y)));
        (y0 > 0) != (y1 > 0) && (x0 * y1 - x1 * y0 > 0) == (y1 > y0)
    });
    crossed.count() % 2 == 1
}

fn stroke(image: &mut Bitmap, points: &[IntPair], colour: Colour) {
    for edge in points.windows(2) {
        let ((x0, y0), (x1, y1)) = (edge[0], edge[1]);
        let steps = (x1 - x0).abs().max((y1 - y0).abs()).max(1);
        for step in 0..=steps {
            let along =
                |span: i32| (f64::from(span) * f64::from(step) / f64::from(steps)).round() as i32;
            image.set(x0 + along(x1 - x0), y0 + along(y1 - y0), colour);
        }
    }
}
