//! Rings, arcs and sectors, as offsets from the centre with y downwards.

use std::ops::Range;

use super::canvas::{Canvas, STEP};

type Offset = (i64, i64);

impl Canvas<'_> {
    pub fn circle(&mut self, centre: (i32, i32), radius: i32, pixel: u16) {
        self.ring(centre, radius, pixel, |_| true);
    }

    /// The part of the ring clockwise from one angle to the other, in degrees from the right.
    pub fn arc(&mut self, centre: (i32, i32), radius: i32, angles: (i32, i32), pixel: u16) {
        let span = AngleRange::new(angles.0, angles.1);
        self.effort += 64 * STEP;
        self.ring(centre, radius, pixel, |offset| span.contains(offset));
    }

    /// An arc that is closed by two lines from the centre.
    pub fn sector(&mut self, centre: (i32, i32), radius: i32, angles: (i32, i32), pixel: u16) {
        self.arc(centre, radius, angles, pixel);
        if radius > 0 {
            let (x, y) = (i64::from(centre.0), i64::from(centre.1));
            let span = AngleRange::new(angles.0, angles.1);
            let ends = [span.start, span.end].map(|edge| ring_pixel_towards(edge, radius.into()));
            for (dx, dy) in ends.into_iter().flatten() {
                self.line((x, y), (x + dx, y + dy), pixel);
            }
            self.effort += 512 * STEP;
        }
    }

    fn ring(&mut self, centre: (i32, i32), radius: i32, pixel: u16, keep: impl Fn(Offset) -> bool) {
        let (x, y) = (i64::from(centre.0), i64::from(centre.1));
        // A point's shorter offset is along x or y, so only these values of it can be visible.
        let across = distances(x, self.clip.left, self.clip.right);
        let down = distances(y, self.clip.top, self.clip.bottom);
        let (near, far) = if across.start <= down.start { (across, down) } else { (down, across) };
        for steps in [near.clone(), far.start.max(near.end)..far.end] {
            for point in octant(radius.into(), steps) {
                for offset in mirrors(point) {
                    if keep(offset) {
                        self.plot(x + offset.0, y + offset.1, pixel);
                    }
                }
                self.effort += 8 * STEP;
            }
        }
    }
}

/// How far from `centre` the coordinates from `low` to `high` are.
fn distances(centre: i64, low: i32, high: i32) -> Range<i64> {
    let (low, high) = (i64::from(low) - centre, i64::from(high) - centre);
    low.max(-high).max(0)..high.max(-low) + 1
}

/// The midpoint circle's points `(long, short)` with `long >= short`, for `short` in `steps`.
fn octant(radius: i64, steps: Range<i64>) -> impl Iterator<Item = Offset> {
    let steps = steps.start..steps.end.min(radius);
    // The algorithm's state at any step has a closed form, so no step need be walked to reach it.
    let mut long = 0;
    let mut error = 0;
    if !steps.is_empty() {
        let room = radius * radius - steps.start * steps.start;
        long = (4 * room as u64 - 2).isqrt().div_ceil(2) as i64;
        error = 2 * (long * (long - 1) - room) + 4 * steps.start + 3;
    }
    steps.map_while(move |short| {
        let point = (long >= short).then_some((long, short));
        if error >= 0 {
            long -= 1;
            error -= 4 * long;
        }
        error += 4 * short + 6;
        point
    })
}

#[inline]
fn mirrors((a, b): Offset) -> [Offset; 8] {
    [(a, b), (-a, b), (a, -b), (-a, -b), (b, a), (-b, a), (b, -a), (-b, -a)]
}

/// The directions from `start` clockwise to `end`, both included.
struct AngleRange {
    start: Offset,
    end: Offset,
    degrees: i64,
}

/// The length of a direction. Multiples of 45 degrees come out exact.
const UNIT: i64 = 1 << 30;

impl AngleRange {
    fn new(start: i32, end: i32) -> Self {
        let direction = |degrees: i32| {
            let (sin, cos) = libm::sincos(f64::from(degrees.rem_euclid(360)).to_radians());
            (libm::round(cos * UNIT as f64) as i64, libm::round(sin * UNIT as f64) as i64)
        };
        let degrees = match (i64::from(end) - i64::from(start)).rem_euclid(360) {
            0 if start != end => 360,
            degrees => degrees,
        };
        Self { start: direction(start), end: direction(end), degrees }
    }

    #[inline]
    fn contains(&self, offset: Offset) -> bool {
        let (after_start, before_end) =
            (cross(self.start, offset) >= 0, cross(offset, self.end) >= 0);
        match self.degrees {
            0 => after_start && before_end && dot(self.start, offset) > 0,
            1..180 => after_start && before_end,
            _ => after_start || before_end,
        }
    }
}

/// The ring's pixel that lies nearest to a direction. It is an arc's end or the pixel next to that,
/// so a line to it closes the sector. The end itself could narrow a small sector by a pixel, over
/// the point from which a program paints it.
fn ring_pixel_towards(direction: Offset, radius: i64) -> Option<Offset> {
    let short = radius * direction.0.abs().min(direction.1.abs()) / UNIT;
    let nearby = octant(radius, (short - 2).max(0)..short + 3).flat_map(mirrors);
    nearby.filter(|&offset| dot(direction, offset) > 0).min_by_key(|&offset| {
        let tangent = cross(direction, offset).abs() as f64 / dot(direction, offset) as f64;
        tangent.to_bits()
    })
}

/// Positive if `b` is less than half a turn clockwise of `a`.
fn cross(a: Offset, b: Offset) -> i64 {
    a.0 * b.1 - a.1 * b.0
}

fn dot(a: Offset, b: Offset) -> i64 {
    a.0 * b.0 + a.1 * b.1
}
