//! A small record of a frame, from which a report can show where another frame differs and how.

use xxhash_rust::xxh3::xxh3_64;

use super::picture::{MAGENTA, dimmed, resized};
use crate::chips::picture::Picture;
use crate::chips::rect::Rect;
use crate::chips::video::{SCREEN_HEIGHT, UPPER_WIDTH as WIDTH};

/// The side of the squares whose mean colour is kept.
const BLOCK: usize = 4;
/// The side of the squares whose hash is kept, so that a change of one pixel is found too.
const TILE: usize = 16;

#[derive(Clone, PartialEq)]
pub struct Sketch {
    /// The hash that the frame's `check` line has.
    pub hash: u32,
    height: usize,
    /// Each block's colour: three bits of red, three of green and two of blue.
    colours: Vec<u8>,
    /// One byte of each tile's hash.
    tiles: Vec<u8>,
}

/// How a frame differs from a sketch.
pub struct SketchComparison {
    /// The sketched frame: exact in the tiles that have not changed, and coarse in the rest.
    pub expected: Picture,
    /// The actual frame, dimmed but for the tiles that have changed, which are outlined.
    pub difference: Picture,
    /// The least rectangle that holds those tiles.
    pub bounds: Rect,
}

impl Sketch {
    /// `picture` is a machine's, and so one or two screens high.
    pub fn of(picture: &Picture, hash: u32) -> Sketch {
        let height = picture.height;
        let colours = corners(BLOCK, height).map(|corner| mean_colour(picture, corner)).collect();
        let tiles = corners(TILE, height).map(|corner| tile_hash(picture, corner)).collect();
        Sketch { hash, height, colours, tiles }
    }

    /// `None` if no tile is seen to differ.
    pub fn compare(&self, actual: &Picture) -> Option<SketchComparison> {
        let height = self.height.max(actual.height);
        let actual = resized(actual.clone(), WIDTH, height);
        let mut expected = actual.clone();
        let mut difference = actual.clone();
        difference.pixels = actual.pixels.iter().map(|&pixel| dimmed(pixel)).collect();
        let mut changed = Vec::new();
        for (index, (left, top)) in corners(TILE, height).enumerate() {
            if self.tiles.get(index) == Some(&tile_hash(&actual, (left, top))) {
                continue;
            }
            changed.push((left as i32, top as i32));
            for (x, y) in (0..TILE).flat_map(|y| (0..TILE).map(move |x| (x, y))) {
                let at = (top + y) * WIDTH + left + x;
                let is_edge = [x, y].iter().any(|&offset| offset == 0 || offset == TILE - 1);
                expected.pixels[at] = self.colour_at(left + x, top + y);
                difference.pixels[at] = if is_edge { MAGENTA } else { actual.pixels[at] };
            }
        }
        let lefts = changed.iter().map(|&(left, _)| left);
        let last = TILE as i32 - 1;
        let bounds = Rect::from_corners(
            lefts.clone().min()?,
            changed.first()?.1,
            lefts.max()? + last,
            changed.last()?.1 + last,
        );
        Some(SketchComparison {
            expected: resized(expected, WIDTH, self.height),
            difference,
            bounds,
        })
    }

    fn colour_at(&self, x: usize, y: usize) -> u32 {
        let colour = self
            .colours
            .get(y / BLOCK * (WIDTH / BLOCK) + x / BLOCK)
            .map_or(0, |&it| u32::from(it));
        let red = (colour >> 5) * 255 / 7;
        let green = (colour >> 2 & 7) * 255 / 7;
        let blue = (colour & 3) * 255 / 3;
        red << 16 | green << 8 | blue
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.hash.to_be_bytes());
        bytes.push((self.height / SCREEN_HEIGHT) as u8);
        bytes.extend(&self.colours);
        bytes.extend(&self.tiles);
    }

    /// Takes a sketch off the front of the bytes.
    pub fn read(bytes: &mut &[u8]) -> Option<Sketch> {
        let hash = u32::from_be_bytes(*bytes.split_off(..4)?.first_chunk()?);
        let &screens = bytes.split_off_first().filter(|screens| matches!(screens, 1 | 2))?;
        let height = usize::from(screens) * SCREEN_HEIGHT;
        let colours = bytes.split_off(..WIDTH * height / (BLOCK * BLOCK))?.to_vec();
        let tiles = bytes.split_off(..WIDTH * height / (TILE * TILE))?.to_vec();
        Some(Sketch { hash, height, colours, tiles })
    }
}

/// The top left of each square of a picture, row by row.
fn corners(side: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..height).step_by(side).flat_map(move |y| (0..WIDTH).step_by(side).map(move |x| (x, y)))
}

fn rows(
    picture: &Picture,
    (left, top): (usize, usize),
    side: usize,
) -> impl Iterator<Item = &[u32]> {
    (top..top + side).map(move |y| &picture.pixels[y * WIDTH + left..][..side])
}

fn mean_colour(picture: &Picture, corner: (usize, usize)) -> u8 {
    const FULL: u32 = 255 * (BLOCK * BLOCK) as u32;
    let level = |shift: u32, highest: u32| {
        let sum: u32 =
            rows(picture, corner, BLOCK).flatten().map(|pixel| pixel >> shift & 0xFF).sum();
        ((sum * highest + FULL / 2) / FULL) as u8
    };
    level(16, 7) << 5 | level(8, 7) << 2 | level(0, 3)
}

fn tile_hash(picture: &Picture, corner: (usize, usize)) -> u8 {
    let mut bytes = [[0; 4]; TILE * TILE];
    for (to, pixel) in bytes.iter_mut().zip(rows(picture, corner, TILE).flatten()) {
        *to = pixel.to_le_bytes();
    }
    xxh3_64(bytes.as_flattened()) as u8
}
