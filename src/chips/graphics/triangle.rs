//! Solid triangles. SmileBASIC defines them column by column, but a large one is far quicker to fill by rows.

use std::ops::Range;

use super::canvas::{Canvas, RUN, STEP};
use super::slope::Slope;
use crate::chips::page::PAGE_SIDE;
use crate::chips::rect::Rect;

/// A triangle is filled by columns if its bounds hold no more pixels than this.
const SMALL_AREA: i64 = 32 * 32;

impl Canvas<'_> {
    pub fn triangle(&mut self, mut corners: [(i32, i32); 3], pixel: u16) {
        corners.sort_by_key(|corner| corner.0);
        let [a, b, c] = corners;
        let (top, bottom) = (a.1.min(b.1).min(c.1), a.1.max(b.1).max(c.1));
        let bounds = Rect { left: a.0, top, right: c.0, bottom };
        let Some(visible) = bounds.intersect(self.clip) else { return };
        self.effort += (64 + 10 * visible.width() as usize) * STEP;

        let sweep = Sweep::new(corners, visible);
        if visible.width() * visible.height() <= SMALL_AREA {
            self.fill_by_columns(sweep, pixel);
        } else {
            self.fill_by_rows(sweep, pixel);
        }
    }

    /// This counts the same effort as filling by rows would.
    fn fill_by_columns(&mut self, mut sweep: Sweep, pixel: u16) {
        let mut open = 0..0;
        for x in sweep.visible.left..sweep.visible.right + 1 {
            let rows = sweep.rows_at(x);
            let continued = rows.start.max(open.start)..rows.end.min(open.end);
            self.effort += RUN * (rows.len() - continued.len()) + rows.len();
            for y in rows.clone() {
                self.pixels[y as usize * PAGE_SIDE + x as usize] = pixel;
            }
            open = rows;
        }
    }

    /// Sweeps left to right, and fills a row's run when the columns stop covering that row.
    fn fill_by_rows(&mut self, mut sweep: Sweep, pixel: u16) {
        let Rect { left, right, .. } = sweep.visible;
        let mut run_starts = [0u16; PAGE_SIDE];
        let mut open = 0..0;
        for x in left..right + 2 {
            let rows = if x <= right { sweep.rows_at(x) } else { 0..0 };
            for_each_outside(&open, &rows, |y| {
                self.run(y, run_starts[y as usize].into(), x - 1).fill(pixel);
            });
            for_each_outside(&rows, &open, |y| run_starts[y as usize] = x as u16);
            open = rows;
        }
    }
}

#[inline]
fn for_each_outside(rows: &Range<i32>, excluded: &Range<i32>, mut visit: impl FnMut(i32)) {
    (rows.start..rows.end.min(excluded.start)).for_each(&mut visit);
    (rows.start.max(excluded.end)..rows.end).for_each(visit);
}

/// A triangle that is walked from left to right.
struct Sweep {
    visible: Rect,
    /// The column of the corner that lies between the other two.
    middle: i32,
    long: Edge,
    before_middle: Edge,
    after_middle: Edge,
}

impl Sweep {
    /// The corners are in order from the left.
    #[inline(always)]
    fn new([a, b, c]: [(i32, i32); 3], visible: Rect) -> Self {
        Self {
            visible,
            middle: b.0,
            long: Edge::new(a, c, visible.left),
            before_middle: Edge::new(a, b, visible.left),
            after_middle: Edge::new(b, c, visible.left),
        }
    }

    /// The visible rows of a column. It must be called for each visible column in turn.
    #[inline(always)]
    fn rows_at(&mut self, x: i32) -> Range<i32> {
        let mut covered = (i32::MAX, i32::MIN);
        self.long.cover_next(&mut covered);
        if x <= self.middle {
            self.before_middle.cover_next(&mut covered);
        }
        if x >= self.middle {
            self.after_middle.cover_next(&mut covered);
        }
        let top = covered.0.max(self.visible.top);
        top..(covered.1.min(self.visible.bottom) + 1).max(top)
    }
}

/// An edge that is walked from left to right.
struct Edge {
    first_row: i64,
    goes_up: bool,
    height: i64,
    /// How many rows it has gone.
    slope: Slope,
}

impl Edge {
    /// It starts in the first of its columns that is not to the left of `left`.
    #[inline(always)]
    fn new(from: (i32, i32), to: (i32, i32), left: i32) -> Self {
        let width = i64::from(to.0) - i64::from(from.0);
        let rise = i64::from(to.1) - i64::from(from.1);
        let height = rise.abs();
        let slope = if width == 0 {
            Slope::new(0, height + 1, 1, 0)
        } else {
            let bias = if height > width { -height } else { width };
            let skipped = (i64::from(left) - i64::from(from.0)).clamp(0, width);
            Slope::new(bias, 2 * height, 2 * width, skipped)
        };
        Self { first_row: from.1.into(), goes_up: rise < 0, height, slope }
    }

    /// Widens a column's top and bottom row to take in the rows that the edge covers there, and moves to the next.
    #[inline(always)]
    fn cover_next(&mut self, (top, bottom): &mut (i32, i32)) {
        let near = self.slope.value.max(0);
        self.slope.advance();
        let far = (self.slope.value - 1).min(self.height).max(near);
        let (upper, lower) = if self.goes_up { (-far, -near) } else { (near, far) };
        *top = (*top).min((self.first_row + upper) as i32);
        *bottom = (*bottom).max((self.first_row + lower) as i32);
    }
}
