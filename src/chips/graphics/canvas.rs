//! A page being drawn on, and the simplest shapes.

use super::WHOLE_PAGE;
use super::slope::Slope;
use crate::chips::page::{PAGE_PIXELS, PAGE_SIDE, Page};
use crate::chips::rect::Rect;

/// Drawing counts its cost as effort. A pixel filled as part of a run costs 1. This much effort
/// takes about a nanosecond, which is also the cost of one pixel drawn by itself.
pub const STEP: usize = 32;
/// The effort of beginning a run.
pub(super) const RUN: usize = 2 * STEP;

/// Drawing replaces pixels and never blends. No shape takes longer for the part that is clipped.
pub struct Canvas<'a> {
    pub(super) pixels: &'a mut [u16; PAGE_PIXELS],
    pub(super) clip: Rect,
    /// What the drawing so far has cost; see [`STEP`].
    pub effort: usize,
}

impl<'a> Canvas<'a> {
    /// `clip` must lie within the page.
    pub fn new(page: &'a mut Page, clip: Rect) -> Self {
        debug_assert_eq!(clip.intersect(WHOLE_PAGE), Some(clip));
        Self { pixels: page.pixels_mut(), clip, effort: 0 }
    }

    #[inline]
    pub fn plot(&mut self, x: i64, y: i64, pixel: u16) {
        let Rect { left, top, right, bottom } = self.clip;
        let spans = |first: i32, last: i32, at| (i64::from(first)..=i64::from(last)).contains(&at);
        if spans(left, right, x) && spans(top, bottom, y) {
            self.pixels[y as usize * PAGE_SIDE + x as usize] = pixel;
        }
    }

    /// The pixels of row `y` from `left` to `right`, all of which are on the page.
    #[inline]
    pub(super) fn run(&mut self, y: i32, left: i32, right: i32) -> &mut [u16] {
        let start = y as usize * PAGE_SIDE;
        self.effort += RUN + (right + 1 - left) as usize;
        &mut self.pixels[start + left as usize..start + right as usize + 1]
    }

    pub fn fill(&mut self, area: Rect, pixel: u16) {
        let Some(Rect { left, top, right, bottom }) = area.intersect(self.clip) else { return };
        for y in top..bottom + 1 {
            let run = self.run(y, left, right);
            // Clearing is the usual fill, and a literal 0 lets it be the system's quick `memset`.
            if pixel == 0 { run.fill(0) } else { run.fill(pixel) }
        }
    }

    pub fn outline(&mut self, area: Rect, pixel: u16) {
        self.fill(Rect { bottom: area.top, ..area }, pixel);
        self.fill(Rect { top: area.bottom, ..area }, pixel);
        self.fill(Rect { right: area.left, ..area }, pixel);
        self.fill(Rect { left: area.right, ..area }, pixel);
    }

    /// SmileBASIC's line, which is not quite Bresenham's. An end beyond 16 bits draws nothing.
    pub fn line(&mut self, from: (i64, i64), to: (i64, i64), pixel: u16) {
        if [from.0, from.1, to.0, to.1].iter().any(|&value| i16::try_from(value).is_err()) {
            return;
        }
        let Rect { left, top, right, bottom } = self.clip;
        if from.1 == to.1 {
            let area = Rect::from_corners(from.0 as i32, from.1 as i32, to.0 as i32, to.1 as i32);
            self.fill(area, pixel);
        } else if from.0.abs_diff(to.0) >= from.1.abs_diff(to.1) {
            self.effort += walk(from, to, (left, right), |x, y| self.plot(x, y, pixel));
        } else {
            let (from, to) = ((from.1, from.0), (to.1, to.0));
            self.effort += walk(from, to, (top, bottom), |y, x| self.plot(x, y, pixel));
        }
    }
}

/// Visits the points of a line whose first axis is the longer, as far as they are within
/// `limits` on that axis. Returns the effort.
fn walk(
    a: (i64, i64),
    b: (i64, i64),
    limits: (i32, i32),
    mut visit: impl FnMut(i64, i64),
) -> usize {
    let (start, end) = (a.min(b), a.max(b));
    let (long, short) = (end.0 - start.0, (end.1 - start.1).abs());
    let direction = (end.1 - start.1).signum();
    let (first, last) = (start.0.max(limits.0.into()), end.0.min(limits.1.into()));
    let bias = (long + 2 * short) % (2 * long);
    let mut slope = Slope::new(bias, 2 * short, 2 * long, first - start.0);
    for along in first..last + 1 {
        visit(along, start.1 + direction * slope.value);
        slope.advance();
    }
    16 * STEP + (last + 1 - first).max(0) as usize * STEP * 3 / 2
}
