//! Solid triangles. SmileBASIC defines them column by column, but rows are far quicker to fill.

use std::ops::Range;

use super::canvas::{Canvas, STEP};
use super::slope::Slope;
use crate::chips::page::PAGE_SIDE;
use crate::chips::rect::Rect;

/// The topmost and bottommost row of one column, each at most one row off the page.
type Column = (i16, i16);

impl Canvas<'_> {
    pub fn triangle(&mut self, mut corners: [(i32, i32); 3], pixel: u16) {
        corners.sort_by_key(|corner| corner.0);
        let [a, b, c] = corners;
        let (top, bottom) = (a.1.min(b.1).min(c.1), a.1.max(b.1).max(c.1));
        let bounds = Rect { left: a.0, top, right: c.0, bottom };
        let Some(visible) = bounds.intersect(self.clip) else { return };

        let mut columns = [(i16::MAX, i16::MIN); PAGE_SIDE];
        for (from, to) in [(a, b), (b, c), (a, c)] {
            cover_edge(&mut columns, from, to, visible);
        }
        self.effort += (64 + 10 * visible.width() as usize) * STEP;
        self.fill_columns(&columns, visible, pixel);
    }

    /// Sweeps left to right, and fills a row's run when the columns stop covering that row.
    fn fill_columns(&mut self, columns: &[Column; PAGE_SIDE], visible: Rect, pixel: u16) {
        let mut run_starts = [0u16; PAGE_SIDE];
        let mut open = 0..0;
        for x in visible.left..visible.right + 2 {
            let mut rows = 0..0;
            if x <= visible.right {
                let (top, bottom) = columns[x as usize];
                let top = visible.top.max(top.into());
                rows = top..(visible.bottom.min(bottom.into()) + 1).max(top);
            }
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

/// Widens each visible column to take in the rows that the edge covers there.
fn cover_edge(columns: &mut [Column; PAGE_SIDE], from: (i32, i32), to: (i32, i32), visible: Rect) {
    let (first, last) = (from.0.max(visible.left), to.0.min(visible.right));
    if first > last {
        return;
    }
    let (width, rise) = (i64::from(to.0) - i64::from(from.0), i64::from(to.1) - i64::from(from.1));
    let height = rise.abs();
    let direction = rise.signum();
    let row =
        |steps: i64| (i64::from(from.1) + direction * steps).clamp(-1, PAGE_SIDE as i64) as i16;
    let cover = |column: &mut Column, near: i64, far: i64| {
        let (near, far) = (row(near), row(far));
        *column = (column.0.min(near).min(far), column.1.max(near).max(far));
    };
    if width == 0 {
        return cover(&mut columns[first as usize], 0, height);
    }
    let bias = if height > width { -height } else { width };
    let mut slope = Slope::new(bias, 2 * height, 2 * width, i64::from(first) - i64::from(from.0));
    for column in &mut columns[first as usize..last as usize + 1] {
        let near = slope.value.max(0);
        slope.advance();
        cover(column, near, (slope.value - 1).min(height).max(near));
    }
}
