//! The pixels of lines, boxes and ellipses, and the brush that paints them.

use super::Bitmap;
use super::pixel::Pixel;
use crate::platform::{Area, Point};

#[derive(Clone, Copy)]
pub struct Brush {
    pub pixel: Pixel,
    /// The side of its square tip.
    pub size: i32,
    /// Nothing is painted outside this.
    pub clip: Area,
    /// The area about whose middle all is mirrored, and whether that is from left to right and from
    /// top to bottom.
    pub mirror_area: Area,
    pub mirrors: [bool; 2],
}

impl Brush {
    /// What the tip covers at a point.
    pub fn tip(&self, (x, y): Point) -> Area {
        Area::new(x - (self.size - 1) / 2, y - (self.size - 1) / 2, self.size, self.size)
    }

    /// An area, and its mirror images.
    pub fn images(&self, area: Area) -> Vec<Area> {
        let about = self.mirror_area;
        let x = about.x + about.right() - area.right();
        let y = about.y + about.bottom() - area.bottom();
        match self.mirrors {
            [false, false] => vec![area],
            [true, false] => vec![area, Area { x, ..area }],
            [false, true] => vec![area, Area { y, ..area }],
            [true, true] => {
                vec![area, Area { x, ..area }, Area { y, ..area }, Area { x, y, ..area }]
            }
        }
    }

    fn paint(&self, picture: &mut Bitmap, area: Area) {
        for image in self.images(area) {
            picture.fill(image.intersect(self.clip), self.pixel);
        }
    }

    pub fn line(&self, picture: &mut Bitmap, from: Point, to: Point) {
        let (across, down) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        let steps = across.abs().max(down.abs()).max(1);
        for step in 0..=steps {
            let part_of = |length: i64| (2 * length * step + steps).div_euclid(2 * steps) as i32;
            self.paint(picture, self.tip((from.0 + part_of(across), from.1 + part_of(down))));
        }
    }

    pub fn rectangle(&self, picture: &mut Bitmap, area: Area, is_solid: bool) {
        let hole = area.inset(self.size, self.size);
        if is_solid || hole.is_empty() {
            return self.paint(picture, area);
        }
        for side in area.around(hole) {
            self.paint(picture, side);
        }
    }

    pub fn ellipse(&self, picture: &mut Bitmap, area: Area, is_solid: bool) {
        for y in area.y..area.bottom() {
            let row = ellipse_row(area, y);
            // The hole is what has the brush's size of the ellipse on all four sides of it.
            let above = Area { y, ..ellipse_row(area, y - self.size) };
            let below = Area { y, ..ellipse_row(area, y + self.size) };
            let hole = row.inset(self.size, 0).intersect(above).intersect(below);
            if is_solid || hole.is_empty() {
                self.paint(picture, row);
            } else {
                row.around(hole).into_iter().for_each(|side| self.paint(picture, side));
            }
        }
    }

    pub fn flood(&self, picture: &mut Bitmap, (x, y): Point) {
        for seed in self.images(Area::new(x, y, 1, 1)) {
            picture.flood((seed.x, seed.y), self.clip, self.pixel);
        }
    }
}

/// One row of the ellipse that touches each side of an area.
fn ellipse_row(area: Area, y: i32) -> Area {
    if !(area.y..area.bottom()).contains(&y) {
        return Area::default();
    }
    let rise = f64::from(2 * (y - area.y) + 1 - area.height).abs();
    // The middle rows count as the widest, however few rows there are.
    let rise = if rise <= 1.0 && area.height > 1 { 0.0 } else { rise / f64::from(area.height) };
    let half_width = f64::from(area.width) / 2.0;
    let margin = (half_width * (1.0 - (1.0 - rise * rise).sqrt()) + 0.15).round() as i32;
    Area { y, height: 1, ..area }.inset(margin.min((area.width - 1) / 2), 0)
}

/// The corner nearest to `to` that makes a square with `from`.
pub fn squared(from: Point, to: Point) -> Point {
    let side = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    let towards = |from: i32, to: i32| if to < from { from - side } else { from + side };
    (towards(from.0, to.0), towards(from.1, to.1))
}

/// The end nearest to `to` that makes a level, upright or diagonal line with `from`.
pub fn straightened(from: Point, to: Point) -> Point {
    let (across, down) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
    if across > 2 * down {
        (to.0, from.1)
    } else if down > 2 * across {
        (from.0, to.1)
    } else {
        squared(from, to)
    }
}

#[cfg(test)]
mod tests {
    use super::super::pixel;
    use super::*;

    #[test]
    fn every_ellipse_is_symmetric_closed_and_touches_its_box() {
        let ink = pixel::from_levels([31; 3]);
        for (width, height) in (1..20).flat_map(|width| (1..20).map(move |height| (width, height)))
        {
            let area = Area::new(1, 1, width, height);
            let mut ring = Bitmap::blank((width + 2, height + 2));
            let clip = ring.bounds();
            let brush = Brush { pixel: ink, size: 1, clip, mirror_area: clip, mirrors: [false; 2] };
            let mut solid = ring.clone();
            brush.ellipse(&mut ring, area, false);
            brush.ellipse(&mut solid, area, true);
            assert!(ring == ring.flipped_across() && ring == ring.flipped_down());
            assert_eq!([ring.get((1, area.middle().1)), ring.get((area.middle().0, 1))], [ink; 2]);

            let outside = pixel::from_levels([1; 3]);
            let outside_of = |mut picture: Bitmap| {
                picture.flood((0, 0), clip, outside);
                picture.pixels().filter(|&pixel| pixel == outside).count()
            };
            assert_eq!(outside_of(ring), outside_of(solid), "{width}x{height} leaks");
        }
    }
}
