//! The shapes that a pass records, and their pixels.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::typeface::Typeface;
use crate::chips::picture::Picture;
use crate::platform::{Area, Point, Viewport};
use crate::text::columns;

/// A shape, and the area that it is cut to.
#[derive(Hash)]
pub struct Placed {
    pub area: Area,
    pub shape: Shape,
}

#[derive(Hash)]
pub enum Shape {
    Fill(u32),
    Tint(u32, u8),
    Text { origin: Point, text: String, colour: u32 },
    Stroke { from: Point, to: Point, colour: u32 },
    Squiggle(u32),
    Image(KeyedImage, Viewport),
    Game(Viewport),
}

/// A picture, with a key that stands for its pixels.
pub struct KeyedImage {
    pub key: u64,
    pub picture: Rc<Picture>,
}

impl Hash for KeyedImage {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

/// `over` laid on `under` with a weight out of 255.
pub fn mix(under: u32, over: u32, weight: u8) -> u32 {
    let weight = u32::from(weight) + u32::from(weight >> 7);
    let part = |mask: u32| (((over & mask) * weight + (under & mask) * (256 - weight)) >> 8) & mask;
    part(0xFF00FF) | part(0x00FF00)
}

pub struct Raster<'a> {
    pub target: &'a mut Picture,
    pub face: &'a mut Typeface,
    pub game: &'a Picture,
}

impl Raster<'_> {
    /// Paints what the shapes put in one area of the target.
    pub fn paint(&mut self, shapes: &[Placed], within: Area) {
        for Placed { area, shape } in shapes {
            let clip = area.intersect(within);
            if clip.is_empty() {
                continue;
            }
            match shape {
                Shape::Fill(colour) => self.fill(clip, *colour),
                Shape::Tint(colour, weight) => {
                    for pixel in rows(self.target, clip).flat_map(|(_, row)| row) {
                        *pixel = mix(*pixel, *colour, *weight);
                    }
                }
                Shape::Text { origin, text, colour } => self.text(clip, *origin, text, *colour),
                Shape::Stroke { from, to, colour } => self.stroke(clip, *from, *to, *colour),
                Shape::Squiggle(colour) => {
                    for x in clip.x..clip.right() {
                        self.fill(clip.intersect(Area::new(x, area.y + x / 2 % 2, 1, 1)), *colour);
                    }
                }
                Shape::Image(image, viewport) => self.picture(clip, &image.picture, *viewport),
                Shape::Game(viewport) => self.picture(clip, self.game, *viewport),
            }
        }
    }

    fn fill(&mut self, area: Area, colour: u32) {
        for (_, row) in rows(self.target, area) {
            row.fill(colour);
        }
    }

    fn stroke(&mut self, clip: Area, (x, y): Point, to: Point, colour: u32) {
        let (across, down) = (i64::from(to.0 - x), i64::from(to.1 - y));
        let steps = across.abs().max(down.abs()).max(1);
        for step in 0..=steps {
            let part_of = |length: i64| (length * step / steps) as i32;
            let pixel = Area::new(x + part_of(across), y + part_of(down), 1, 1);
            self.fill(clip.intersect(pixel), colour);
        }
    }

    fn text(&mut self, clip: Area, (mut x, y): Point, text: &str, colour: u32) {
        for character in text.chars() {
            let cell =
                Area::new(x, y, self.face.width * columns(character) as i32, self.face.height);
            let shown = clip.intersect(cell);
            if character != ' ' && !shown.is_empty() {
                let coverage = self.face.coverage(character);
                for (row_y, row) in rows(self.target, shown) {
                    let coverage = &coverage[((row_y - y) * cell.width + shown.x - x) as usize..];
                    for (pixel, &weight) in row.iter_mut().zip(coverage) {
                        *pixel = mix(*pixel, colour, weight);
                    }
                }
            }
            x = cell.right();
            if x >= clip.right() {
                break;
            }
        }
    }

    fn picture(&mut self, clip: Area, picture: &Picture, viewport: Viewport) {
        let zoom = viewport.zoom();
        let (left, _) = viewport.to_picture((clip.x, clip.y));
        // The clip may start and end in the middle of an enlarged pixel.
        let skipped = ((clip.x - viewport.to.x) % zoom) as usize;
        let mut enlarged = vec![0; (skipped + clip.width as usize).next_multiple_of(zoom as usize)];
        let mut enlarged_row = None;
        for (y, row) in rows(self.target, clip) {
            let (_, source_row) = viewport.to_picture((clip.x, y));
            if enlarged_row != Some(source_row) {
                let source = &picture.pixels[source_row as usize * picture.width + left as usize..];
                enlarge(source, &mut enlarged, zoom as usize);
                enlarged_row = Some(source_row);
            }
            row.copy_from_slice(&enlarged[skipped..][..row.len()]);
        }
    }
}

/// The rows of an area that lies within the picture, each with its y.
fn rows(picture: &mut Picture, area: Area) -> impl Iterator<Item = (i32, &mut [u32])> {
    let height = if area.is_empty() { 0 } else { area.height };
    let rows = picture.pixels.chunks_exact_mut(picture.width).skip(area.y as usize);
    (area.y..area.y + height)
        .zip(rows)
        .map(move |(y, row)| (y, &mut row[area.x as usize..area.right() as usize]))
}

fn enlarge(source: &[u32], enlarged: &mut [u32], zoom: usize) {
    fn by<const ZOOM: usize>(source: &[u32], enlarged: &mut [u32]) {
        let blocks = enlarged.as_chunks_mut::<ZOOM>().0.iter_mut();
        blocks.zip(source).for_each(|(block, &pixel)| *block = [pixel; ZOOM]);
    }
    // The common sizes are several times faster when the compiler knows them.
    match zoom {
        1 => by::<1>(source, enlarged),
        2 => by::<2>(source, enlarged),
        3 => by::<3>(source, enlarged),
        _ => enlarged.chunks_exact_mut(zoom).zip(source).for_each(|(to, &pixel)| to.fill(pixel)),
    }
}
