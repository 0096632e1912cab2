//! Flood fill, a run of pixels at a time.

use super::canvas::{Canvas, RUN};
use crate::chips::page::PAGE_SIDE;

/// A row, and the first and last column of a stretch of it.
type RowRun = (i32, i32, i32);

impl Canvas<'_> {
    /// Fills the connected pixels that are not `border`, or without one, that equal the first.
    pub fn flood(&mut self, x: i32, y: i32, pixel: u16, border: Option<u16>) {
        if !self.clip.contains(x, y) {
            return;
        }
        let first = self.pixels[y as usize * PAGE_SIDE + x as usize];
        if let Some(border) = border {
            // Only the border colour stops this fill, so it also marks where the fill has been.
            let mut runs = Vec::new();
            self.spread((y, x, x), |found| found != border, border, |run| runs.push(run));
            for (y, left, right) in runs {
                self.run(y, left, right).fill(pixel);
            }
        } else if first != pixel {
            self.spread((y, x, x), |found| found == first, pixel, |_| {});
        }
    }

    /// Turns the connected `open` pixels into `pixel`, which must not be open itself.
    fn spread(
        &mut self,
        seed: RowRun,
        open: impl Fn(u16) -> bool,
        pixel: u16,
        mut filled: impl FnMut(RowRun),
    ) {
        let clip = self.clip;
        let mut to_search = vec![seed];
        while let Some((y, mut x, last)) = to_search.pop() {
            self.effort += 6 * RUN + (last + 1 - x) as usize;
            while x <= last {
                let row = &self.pixels[y as usize * PAGE_SIDE..][..=clip.right as usize];
                x += count_leading(&row[x as usize..=last as usize], |found| !open(found));
                if x > last {
                    break;
                }
                let left = x - count_trailing(&row[clip.left as usize..x as usize], &open);
                let right = x + count_leading(&row[x as usize..], &open) - 1;
                self.effort += 8 * RUN + (right + 1 - left) as usize;
                self.run(y, left, right).fill(pixel);
                filled((y, left, right));
                let neighbours = [y - 1, y + 1].into_iter().filter(|&y| clip.contains(x, y));
                to_search.extend(neighbours.map(|y| (y, left, right)));
                x = right + 2;
            }
        }
    }
}

const CHUNK: usize = 16;

/// Tests a whole chunk without a branch, which compiles to vector instructions.
#[inline]
fn all_pass(chunk: &[u16; CHUNK], test: impl Fn(u16) -> bool) -> bool {
    chunk.iter().fold(true, |all, &pixel| all & test(pixel))
}

#[inline]
fn count_leading(pixels: &[u16], test: impl Fn(u16) -> bool) -> i32 {
    let whole =
        pixels.as_chunks().0.iter().take_while(|chunk| all_pass(chunk, &test)).count() * CHUNK;
    (whole + pixels[whole..].iter().take_while(|&&pixel| test(pixel)).count()) as i32
}

#[inline]
fn count_trailing(pixels: &[u16], test: impl Fn(u16) -> bool) -> i32 {
    let chunks = pixels.as_rchunks().1.iter().rev();
    let whole = chunks.take_while(|chunk| all_pass(chunk, &test)).count() * CHUNK;
    let rest = pixels[..pixels.len() - whole].iter().rev();
    (whole + rest.take_while(|&&pixel| test(pixel)).count()) as i32
}
