//! Draws each kind of thing that a screen shows.

use super::canvas::Canvas;
use super::image::{Image, Mapping, ONE};
use super::ink::Ink;
use crate::chips::actor::Rotation;
use crate::chips::animation::Pair;
use crate::chips::bg::{Layer, TILE_NUMBER_BITS};
use crate::chips::color::TEXT_COLORS;
use crate::chips::console::Cell;
use crate::chips::font::{Font, GLYPH_SIDE};
use crate::chips::page::{PAGE_SIDE, Page};
use crate::chips::rect::Rect;
use crate::chips::sprites::{Sprite, Template};

const SIDE: i32 = PAGE_SIDE as i32;

/// Most of a graphics page is often blank, so it is drawn in bands, of which those are skipped.
pub fn graphics(canvas: &mut Canvas, page: &Page, (x, y): (i32, i32)) {
    const BAND: usize = 8;
    for (band, texels) in page.pixels().chunks_exact(BAND * PAGE_SIDE).enumerate() {
        let v = (band * BAND) as i32;
        let top = y.saturating_add(v);
        let shows = (canvas.clip.top + 1 - BAND as i32..=canvas.clip.bottom).contains(&top);
        if shows && canvas.has_opaque(texels) {
            canvas.stamp(Image::new(page, [0, v], [SIDE, BAND as i32], 0), x, top, Ink::PLAIN);
        }
    }
}

pub fn bg(canvas: &mut Canvas, layer: &Layer, page: &Page) {
    let rotation = Rotation::new(layer.angle);
    let offset = |by: Pair| rotation.undo([0, 1].map(|i| by[i] / f64::from(layer.scale[i])));
    let Some(mapping) = Mapping::new(layer.home, layer.position, offset) else { return };
    let ink = Ink::opaque(layer.color as u32);
    let shrunk = mapping.across.iter().chain(&mapping.down).any(|step| step.abs() > ONE);
    if layer.angle % 90 != 0 || shrunk {
        return canvas.draw_map(layer, page, mapping, ink);
    }
    let (size, Rect { left, top, right, bottom }) = (layer.tile_size, canvas.clip);
    let cell = |x, y| mapping.texel(x, y).map(|at| at.div_euclid(size));
    let (first, last) = (cell(left, top), cell(right, bottom));
    let shown = Rect::from_corners(first[0], first[1], last[0], last[1]);
    let Some(shown) = shown.intersect(layer.map.bounds()) else { return };
    let plain = mapping.across == [ONE, 0] && mapping.down == [0, ONE];
    let scroll = mapping.texel(0, 0);
    for row in shown.top..=shown.bottom {
        for column in shown.left..=shown.right {
            let word = layer.map.get(column, row).unwrap_or(0);
            let along = i32::from(word & TILE_NUMBER_BITS) * size;
            if along == 0 {
                continue;
            }
            let corner = [along % SIDE, along / SIDE * size % SIDE];
            let tile = Image::new(page, corner, [size; 2], (word >> 12) as u8);
            let [x, y] = [column * size, row * size];
            if plain {
                canvas.stamp(tile, x - scroll[0], y - scroll[1], ink);
            } else {
                canvas.draw(tile, mapping.within([x, y]), ink);
            }
        }
    }
}

/// A run of console cells of `size` pixels, the first of which is in this column and row.
pub fn text(canvas: &mut Canvas, font: &Font, cells: &[Cell], [column, row]: [i32; 2], size: i32) {
    let (mut left, top) = (column * size, row * size);
    for run in cells.chunk_by(|a, b| a.back == b.back) {
        let right = left + run.len() as i32 * size - 1;
        if run[0].back != 0 {
            canvas.fill(Rect { left, top, right, bottom: top + size - 1 }, text_ink(run[0].back));
        }
        left = right + 1;
    }
    let side = GLYPH_SIDE as i32;
    let zoom = f64::from(side) / f64::from(size);
    for (x, cell) in (column..).map(|column| column * size).zip(cells) {
        if cell.color == 0 {
            continue;
        }
        let (u, v) = font.origin(cell.code);
        let glyph = Image::new(&font.page, [u as i32, v as i32], [side; 2], cell.attribute);
        if size == side {
            canvas.stamp(glyph, x, top, text_ink(cell.color));
        } else if let Some(mapping) =
            Mapping::new([x.into(), top.into()], [0.0; 2], |by| by.map(|by| by * zoom))
        {
            canvas.draw(glyph, mapping, text_ink(cell.color));
        }
    }
}

fn text_ink(color: u8) -> Ink {
    Ink::opaque(TEXT_COLORS[usize::from(color)])
}

pub fn sprite(canvas: &mut Canvas, sprite: &Sprite, position: Pair, page: &Page) {
    let Template { u, v, w, h, attribute, .. } = sprite.image;
    let image =
        Image::new(page, [u.into(), v.into()], [w.into(), h.into()], sprite.image.orientation());
    let ink = Ink { color: sprite.color as u32, additive: attribute & Template::ADDITIVE != 0 };
    let (home, at) = (sprite.home, position.map(floor));
    if sprite.angle == 0 && sprite.scale == [1.0; 2] {
        let [x, y] = [0, 1].map(|i| at[i] - floor(home[i] + 0.5));
        if !(x + y).is_nan() {
            canvas.stamp(image, x as i32, y as i32, ink);
        }
        return;
    }
    let (rotation, scale) = (Rotation::new(sprite.angle), sprite.scale.map(f64::from));
    let offset = |by: Pair| {
        let unturned = rotation.undo(by);
        [unturned[0] / scale[0], unturned[1] / scale[1]]
    };
    let Some(mapping) = Mapping::new(at, home, offset) else { return };
    let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
    for corner in sprite.corners(at, rotation) {
        low = [0, 1].map(|i| low[i].min(corner[i]));
        high = [0, 1].map(|i| high[i].max(corner[i]));
    }
    let ([left, top], [right, bottom]) = (low.map(|at| at as i32), high.map(|at| at as i32));
    if let Some(mut canvas) = canvas.clipped(Rect { left, top, right, bottom }) {
        canvas.draw(image, mapping, ink);
    }
}

/// `f64::floor`, without the library call that it costs on baseline x86-64 in the usual case.
#[inline]
fn floor(value: f64) -> f64 {
    let whole = f64::from(value as i32);
    if (0.0..1.0).contains(&(value - whole)) { whole } else { value.floor() }
}
