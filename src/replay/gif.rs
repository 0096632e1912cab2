//! A run's pictures as an animated GIF.

use anyhow::{Result, ensure};
use foldhash::HashMap;
use gif::{Encoder, Frame, Repeat};

use super::picture::resized;
use crate::chips::FRAMES_A_SECOND;
use crate::chips::picture::Picture;

const MOST_MEGABYTES: usize = 256;
/// A GIF's delays are in hundredths of a second. Browsers slow down any that is shorter than this.
const SHORTEST_DELAY: u64 = 2;
/// The longest delay is 655 seconds.
const LONGEST_STILL: u64 = 60_000;

/// A GIF shows 50 pictures a second at most. A change that comes too soon is shown a little late,
/// and one is left out only when they have fallen behind. Its size is that of the largest picture.
#[derive(Default)]
pub struct Gif {
    /// What a viewer sees after the changes so far.
    shown: Picture,
    /// The latest frame, if it was left out.
    left_out: Option<Picture>,
    /// Each change, compressed, after the time at which it is shown.
    changes: Vec<(u64, Frame<'static>)>,
    frames: u64,
    bytes: usize,
}

impl Gif {
    /// Adds a sixtieth of a second.
    pub fn push(&mut self, picture: Picture) -> Result<()> {
        // The allowance varies, so that nothing that blinks stays in step with the frames left out.
        let allowed_lag = SHORTEST_DELAY + self.frames / (FRAMES_A_SECOND / 2) % 2;
        self.left_out = None;
        if self.next_time() - self.now() < allowed_lag {
            self.show(picture);
        } else {
            self.left_out = Some(picture);
        }
        self.frames += 1;
        ensure!(self.bytes >> 20 < MOST_MEGABYTES, "the GIF would pass {MOST_MEGABYTES} MB");
        Ok(())
    }

    fn now(&self) -> u64 {
        self.frames * 100 / FRAMES_A_SECOND
    }

    /// The earliest time at which another change can be shown.
    fn next_time(&self) -> u64 {
        self.changes.last().map_or(0, |(time, _)| time + SHORTEST_DELAY).max(self.now())
    }

    fn show(&mut self, picture: Picture) {
        let time = self.next_time();
        let size = (picture.width.max(self.shown.width), picture.height.max(self.shown.height));
        let picture = resized(picture, size.0, size.1);
        let is_whole = size != (self.shown.width, self.shown.height)
            || self.changes.last().is_some_and(|(last, _)| time - last > LONGEST_STILL);
        if is_whole || picture != self.shown {
            let mut change = changed_rows((!is_whole).then_some(&self.shown), &picture);
            change.make_lzw_pre_encoded();
            self.bytes += change.buffer.len() + change.palette.as_ref().map_or(0, Vec::len);
            self.changes.push((time, change));
            self.shown = picture;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    /// The file's bytes.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        if let Some(last) = self.left_out.take() {
            self.show(last);
        }
        let end = self.next_time();
        let (width, height) = (self.shown.width as u16, self.shown.height as u16);
        let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let mut changes = self.changes.into_iter().peekable();
        while let Some((since, change)) = changes.next() {
            let until = changes.peek().map_or(end, |(next, _)| *next);
            encoder
                .write_lzw_pre_encoded_frame(&Frame { delay: (until - since) as u16, ..change })?;
        }
        Ok(encoder.into_inner()?)
    }
}

/// The rows that differ from the picture `before`, or all rows if there is none. Pixels that stay
/// the same are transparent.
fn changed_rows(before: Option<&Picture>, picture: &Picture) -> Frame<'static> {
    let width = picture.width;
    let differs = |&at: &usize| before.is_none_or(|before| picture.pixels[at] != before.pixels[at]);
    let mut all = 0..picture.pixels.len();
    let top = all.clone().find(differs).unwrap_or(0) / width;
    let rows = all.rfind(differs).unwrap_or(0) / width + 1 - top;
    let band = top * width..(top + rows) * width;
    let pixels: Vec<_> = band.map(|at| differs(&at).then(|| picture.pixels[at])).collect();
    let (width, rows) = (width as u16, rows as u16);
    let frame = exact(width, rows, &pixels).unwrap_or_else(|| quantised(width, rows, &pixels));
    Frame { top: top as u16, ..frame }
}

/// A frame whose palette has exactly its colours, if they fit. The library's own search is much slower.
fn exact(width: u16, height: u16, pixels: &[Option<u32>]) -> Option<Frame<'static>> {
    const TRANSPARENT: u8 = 0;
    let mut palette = vec![0; 3];
    let mut index_of = HashMap::default();
    let mut indices = Vec::with_capacity(pixels.len());
    for pixel in pixels {
        indices.push(match pixel.map(|color| (color, index_of.get(&color))) {
            None => TRANSPARENT,
            Some((_, Some(&index))) => index,
            Some((color, None)) => {
                let index = u8::try_from(palette.len() / 3).ok()?;
                palette.extend(&color.to_be_bytes()[1..]);
                index_of.insert(color, index);
                index
            }
        });
    }
    Some(Frame::from_palette_pixels(width, height, indices, palette, Some(TRANSPARENT)))
}

fn quantised(width: u16, height: u16, pixels: &[Option<u32>]) -> Frame<'static> {
    let rgba = |pixel: &Option<u32>| pixel.map_or(0, |color| color << 8 | 0xFF).to_be_bytes();
    let mut bytes: Vec<u8> = pixels.iter().flat_map(rgba).collect();
    Frame::from_rgba_speed(width, height, &mut bytes, 20)
}
