//! The quick drawing routines against the slow, obvious way of drawing each shape.

use std::collections::BTreeSet;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::chips::page::Page;

type Points = BTreeSet<(i32, i32)>;

const CLIP: Rect = Rect { left: 3, top: 5, right: 60, bottom: 50 };

fn clip_points() -> impl Iterator<Item = (i32, i32)> {
    (CLIP.left..=CLIP.right).flat_map(|x| (CLIP.top..=CLIP.bottom).map(move |y| (x, y)))
}

/// The pixels that a drawing sets, having checked that none is outside the clip.
fn drawn(draw: impl FnOnce(&mut Canvas)) -> Points {
    let mut page = Page::blank();
    draw(&mut Canvas::new(&mut page, CLIP));
    let points: Points = clip_points().filter(|&(x, y)| pixel_at(&page, x, y) != 0).collect();
    assert_eq!(page.pixels().iter().filter(|&&pixel| pixel != 0).count(), points.len());
    points
}

fn clipped(points: impl IntoIterator<Item = (i32, i32)>) -> Points {
    points.into_iter().filter(|&(x, y)| CLIP.contains(x, y)).collect()
}

fn for_random_cases(mut check: impl FnMut(&mut StdRng)) {
    for seed in 0..200 {
        check(&mut StdRng::seed_from_u64(seed));
    }
}

fn point(random: &mut StdRng) -> (i32, i32) {
    (random.random_range(-20..84), random.random_range(-20..74))
}

fn noisy_page(random: &mut StdRng) -> Page {
    let mut page = Page::blank();
    for row in page.pixels_mut().chunks_mut(PAGE_SIDE).take(90) {
        row[..90].fill_with(|| [0, 0, 0, 0, 0, 1, 3, 4][random.random_range(0..8)]);
    }
    page
}

#[test]
fn lines_follow_their_formula_wherever_they_are_clipped() {
    for_random_cases(|random| {
        let (a, b) = (point(random), point(random));
        let steep = (a.0 - b.0).abs() < (a.1 - b.1).abs();
        let turn = |(x, y)| if steep { (y, x) } else { (x, y) };
        let (from, to) = (turn(a).min(turn(b)), turn(a).max(turn(b)));
        let (long, short) = (to.0 - from.0, (to.1 - from.1).abs());
        let across = |k| ((long + 2 * short) % (2 * long) + 2 * short * k) / (2 * long);
        let expected =
            (0..=long).map(|k| turn((from.0 + k, from.1 + (to.1 - from.1).signum() * across(k))));
        let wide = |(x, y): (i32, i32)| (x.into(), y.into());
        assert_eq!(
            drawn(|canvas| canvas.line(wide(a), wide(b), 1)),
            clipped(expected),
            "{a:?} {b:?}"
        );
    });
}

fn midpoint_circle(radius: i32) -> Vec<(i32, i32)> {
    let (mut a, mut b, mut d, mut points) = (radius, 0, 3 - 2 * radius, Vec::new());
    while a >= b {
        points.extend([(a, b), (-a, b), (a, -b), (-a, -b), (b, a), (-b, a), (b, -a), (-b, -a)]);
        if d >= 0 {
            a -= 1;
            d -= 4 * a;
        }
        b += 1;
        d += 4 * b + 2;
    }
    points
}

#[test]
fn a_ring_is_the_midpoint_circle_however_far_off_its_centre_is() {
    for_random_cases(|random| {
        let most = [12, 100, 20_000][random.random_range(0..3)];
        let radius = random.random_range(1..most);
        let ring = midpoint_circle(radius);
        for (dx, dy) in [ring[random.random_range(0..ring.len())], ring[ring.len() - 1]] {
            let (x, y) = (CLIP.left - dx, CLIP.top - dy);
            let expected = clipped(ring.iter().map(|(dx, dy)| (x + dx, y + dy)));
            assert_eq!(
                drawn(|canvas| canvas.circle((x, y), radius, 1)),
                expected,
                "{x} {y} {radius}"
            );
        }
    });
}

#[test]
fn an_arc_is_the_part_of_the_ring_between_its_angles() {
    for_random_cases(|random| {
        let radius = random.random_range(1..22);
        let (start, sweep) = (random.random_range(-50..50) * 15, random.random_range(0..=24) * 15);
        let inside = |&(x, y): &(i32, i32)| {
            let degrees = f64::from(y).atan2(x.into()).to_degrees() - f64::from(start);
            (degrees + 1e-6).rem_euclid(360.0) < f64::from(sweep) + 2e-6
        };
        let expected =
            midpoint_circle(radius).into_iter().filter(inside).map(|(x, y)| (x + 30, y + 28));
        let arc = drawn(|canvas| canvas.arc((30, 28), radius, (start, start + sweep), 1));
        assert_eq!(arc, clipped(expected), "{radius} {start} {sweep}");
    });
}

#[test]
fn paint_never_leaks_into_a_sector() {
    for_random_cases(|random| {
        let (start, sweep) = (random.random_range(0..360), random.random_range(60..330));
        let radius = random.random_range(12..22);
        let painted = drawn(|canvas| {
            canvas.sector((30, 28), radius, (start, start + sweep), 1);
            canvas.flood(CLIP.left, CLIP.top, 1, None);
        });
        let (sin, cos) = f64::from(start + sweep / 2).to_radians().sin_cos();
        let inside = (30 + (cos * 8.0).round() as i32, 28 + (sin * 8.0).round() as i32);
        assert!(!painted.contains(&inside), "{radius} {start} {sweep}");
    });
}

#[test]
fn a_small_pie_is_painted_from_beside_its_centre_and_holds_the_paint() {
    for radius in 4..20 {
        for start in (0..360).step_by(7) {
            let pie =
                |canvas: &mut Canvas| canvas.sector((30, 28), radius, (start, start + 300), 1);
            let (sin, cos) = f64::from(start + 150).to_radians().sin_cos();
            let painted = drawn(|canvas| {
                pie(canvas);
                canvas.flood(30 + cos.round() as i32, 28 + sin.round() as i32, 1, None);
            });
            assert!(painted.len() > drawn(pie).len(), "{radius} {start}");
            assert!(!painted.contains(&(CLIP.left, CLIP.top)), "{radius} {start}");
        }
    }
}

#[test]
fn a_triangle_fills_each_column_between_its_edges() {
    for_random_cases(|random| {
        let mut corners = [point(random), point(random), point(random)];
        let triangle = drawn(|canvas| canvas.triangle(corners, 1));
        corners.sort();
        let mut edges = Points::new();
        for (a, b) in [(0, 1), (1, 2), (0, 2)].map(|(a, b)| (corners[a], corners[b])) {
            let (w, h) = (b.0 - a.0, (b.1 - a.1).abs());
            let f = |k| match (k, w) {
                (0, _) => 0,
                (_, 0) => h + 1,
                _ => ((if h > w { -h } else { w } + 2 * h * k) / (2 * w)).min(h + 1),
            };
            for k in 0..=w {
                let ends = [f(k), f(k).max(f(k + 1) - 1)];
                edges.extend(ends.map(|steps| (a.0 + k, a.1 + (b.1 - a.1).signum() * steps)));
            }
        }
        let between = |&(x, y): &(i32, i32)| {
            edges.range((x, i32::MIN)..=(x, y)).count()
                * edges.range((x, y)..=(x, i32::MAX)).count()
                > 0
        };
        assert_eq!(triangle, clip_points().filter(between).collect(), "{corners:?}");
    });
}

#[test]
fn a_flood_reaches_exactly_the_connected_pixels() {
    for_random_cases(|random| {
        let before = noisy_page(random);
        let start = point(random);
        let pixel = random.random_range(0..4);
        let border = random.random_bool(0.5).then(|| random.random_range(0..2));
        let first = pixel_at(&before, start.0, start.1);
        let mut expected = before.clone();
        let mut seen = Points::new();
        let mut to_visit = vec![start];
        while let Some((x, y)) = to_visit.pop() {
            let found = pixel_at(&before, x, y);
            let open = border.map_or(found == first, |border| found != border);
            if open && CLIP.contains(x, y) && seen.insert((x, y)) {
                expected.pixels_mut()[y as usize * PAGE_SIDE + x as usize] = pixel;
                to_visit.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
            }
        }
        let mut page = before;
        Canvas::new(&mut page, CLIP).flood(start.0, start.1, pixel, border);
        assert!(page == expected, "{start:?} {pixel} {border:?}");
    });
}

#[test]
fn an_overlapping_copy_reads_its_source_first() {
    for_random_cases(|random| {
        let before = noisy_page(random);
        let [a, b, to] = [(); 3].map(|()| point(random));
        let mode = if random.random() { CopyMode::All } else { CopyMode::OpaqueOnly };
        let area = Rect::from_corners(a.0, a.1, b.0, b.1);
        let mut expected = before.clone();
        for (x, y) in clip_points() {
            let (u, v) = (x - to.0 + area.left, y - to.1 + area.top);
            let pixel = pixel_at(&before, u, v);
            let is_copied = mode == CopyMode::All || pixel & 1 == 1;
            if area.contains(u, v) && WHOLE_PAGE.contains(u, v) && is_copied {
                expected.pixels_mut()[y as usize * PAGE_SIDE + x as usize] = pixel;
            }
        }
        let mut page = before;
        Canvas::new(&mut page, CLIP).copy(None, area, to, mode);
        assert!(page == expected, "{area:?} {to:?} {mode:?}");
    });
}

#[test]
fn no_coordinates_overflow_or_cost_more_than_the_page() {
    let font = crate::chips::font::Font::new(
        Page::from_pixels((0..1 << 18).map(|_| 1)),
        vec![0; 1 << 16].into(),
    );
    let mut page = Page::blank();
    for_random_cases(|random| {
        let extremes =
            [i32::MIN, i32::MIN + 1, -32768, -1, 0, 1, 511, 32767, i32::MAX - 1, i32::MAX];
        let [a, b, c, d, e, f] = [(); 6].map(|()| extremes[random.random_range(0..extremes.len())]);
        let mut canvas = Canvas::new(&mut page, WHOLE_PAGE);
        canvas.line((a.into(), b.into()), (c.into(), d.into()), 1);
        canvas.outline(Rect::from_corners(a, b, c, d), 1);
        canvas.sector((a, b), c, (d, e), 1);
        canvas.triangle([(a, b), (c, d), (e, f)], 1);
        canvas.text(&font, (a, b), &[65; 3], (c, d), 1);
        canvas.copy(None, Rect::from_corners(a, b, c, d), (e, f), CopyMode::All);
        let block = PixelBlock { x: a, y: b, width: 2, height: 2 };
        canvas.load(block, &[1; 4], CopyMode::All, |pixel| pixel);
        assert!(canvas.effort < 10 * PAGE_SIDE * PAGE_SIDE, "{:?}", [a, b, c, d, e, f]);
    });
}
