//! Finds the things that set-up has drawn on a graphic page, such as the bricks of a wall.
//!
//! A *shape* is a set of pixels of one colour that touch each other. The game has *erased* one if it
//! has painted over every pixel of it.

use std::ops::Range;

use foldhash::HashSet;

use super::census::{Population, Scope, Versions, populations_in};
use crate::chips::page::{PAGE_SIDE, Page};

/// A page with more runs than this is a picture, and has no things in it to keep apart.
const MOST_RUNS: usize = 40_000;
const TRANSPARENT: u16 = 0;

/// The indices of some pixels of one colour that lie side by side.
type Run = Range<usize>;

struct Shape {
    color: u16,
    runs: Vec<Run>,
}

impl Shape {
    fn pixels(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().cloned().flatten()
    }

    fn area(&self) -> usize {
        self.runs.iter().map(Run::len).sum()
    }
}

impl Versions<&Page> {
    /// Whether the edit and the game have both drawn on the page.
    fn is_contested(&self) -> bool {
        self.base != self.theirs && self.base != self.live
    }

    /// How many shapes there are of each colour that set-up draws things in, and their whole area.
    /// Bricks that touch make one shape, but still have an area in proportion to their number.
    pub fn populations(&self) -> Vec<Population> {
        let Some(things) = self.things() else { return Vec::new() };
        let colors = things.map(|all| all.iter().map(|it| it.color.into()).collect());
        let area = things.map(|all| all.iter().map(Shape::area).sum::<usize>() as f64);
        let mut populations = populations_in(&colors);
        populations.push(Population { size: area, scope: Scope::Area });
        populations
    }

    /// The shapes in set-up's colours, if the page is contested and is no picture. A colour that the
    /// game has painted with is left out, since it is that of the ground or of a ball.
    fn things(&self) -> Option<Versions<Vec<Shape>>> {
        if !self.is_contested() {
            return None;
        }
        let base = shapes(self.base)?;
        let theirs = shapes(self.theirs)?;
        let mut inks: HashSet<u16> = base.iter().chain(&theirs).map(|it| it.color).collect();
        inks.remove(&TRANSPARENT);
        for run in runs(self.live)? {
            let painted = &self.live.pixels()[run.clone()];
            if *painted != self.base.pixels()[run] {
                inks.remove(&painted[0]);
            }
        }
        let in_ink = |mut all: Vec<Shape>| {
            all.retain(|it| inks.contains(&it.color));
            all
        };
        let live = in_ink(shapes(self.live)?);
        let merged = in_ink(shapes(self.merged)?);
        Some(Versions { base: in_ink(base), theirs: in_ink(theirs), live, merged })
    }

    /// Pairs of neighbouring pixels that belong to one of the edit's shapes. The merge has drawn the
    /// first, and has left out the second because it lies in a shape that the game has erased.
    pub fn tears(&self) -> Vec<[usize; 2]> {
        if !self.is_contested() {
            return Vec::new();
        }
        let Versions { base, theirs, live, merged } = self.map(|page| page.pixels());
        let is_erased = |shape: &Shape| shape.pixels().all(|at| live[at] != base[at]);
        let erased = shapes(self.base).into_iter().flatten().filter(is_erased);
        let mut tears = Vec::new();
        for shape in erased {
            for missing in shape.pixels().filter(|&at| merged[at] != theirs[at]) {
                let is_drawn = |&at: &usize| {
                    theirs[at] == theirs[missing]
                        && merged[at] == theirs[at]
                        && live[at] != merged[at]
                };
                tears.extend(neighbours(missing).filter(is_drawn).map(|drawn| [drawn, missing]));
            }
        }
        tears
    }
}

fn neighbours(pixel: usize) -> impl Iterator<Item = usize> {
    let (x, y) = (pixel % PAGE_SIDE, pixel / PAGE_SIDE);
    let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    around.into_iter().filter(|&(x, y)| x.max(y) < PAGE_SIDE).map(|(x, y)| y * PAGE_SIDE + x)
}

/// The shapes of a page, or `None` if it has so many runs that it is a picture.
fn shapes(page: &Page) -> Option<Vec<Shape>> {
    let runs = runs(page)?;
    let color_of = |run: &Run| page.pixels()[run.start];
    let mut is_placed = vec![false; runs.len()];
    let mut shapes = Vec::new();
    for first in 0..runs.len() {
        let mut shape = Shape { color: color_of(&runs[first]), runs: Vec::new() };
        let mut queue = vec![first];
        while let Some(index) = queue.pop() {
            let run = &runs[index];
            if !is_placed[index] && color_of(run) == shape.color {
                is_placed[index] = true;
                queue.extend(touching(&runs, run));
                shape.runs.push(run.clone());
            }
        }
        if !shape.runs.is_empty() {
            shapes.push(shape);
        }
    }
    Some(shapes)
}

fn runs(page: &Page) -> Option<Vec<Run>> {
    let rows = page.pixels().chunks(PAGE_SIDE);
    let mut runs = Vec::new();
    let mut start = 0;
    for pixels in rows.flat_map(|row| row.chunk_by(u16::eq)).take(MOST_RUNS + 1) {
        runs.push(start..start + pixels.len());
        start += pixels.len();
    }
    (runs.len() <= MOST_RUNS).then_some(runs)
}

/// The indices of the runs that lie right above or below one.
fn touching(runs: &[Run], run: &Run) -> impl Iterator<Item = usize> {
    let overlapping = |start: usize, end: usize| {
        runs.partition_point(|it| it.end <= start)..runs.partition_point(|it| it.start < end)
    };
    let above = overlapping(run.start.saturating_sub(PAGE_SIDE), run.end.saturating_sub(PAGE_SIDE));
    above.chain(overlapping(run.start + PAGE_SIDE, run.end + PAGE_SIDE))
}
