//! Draws each kind of thing that a screen shows.

use super::blend::Blend;
use super::canvas::ScreenCanvas;
use super::image::{Image, Mapping, ONE, floor};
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

/// Most of a graphics page is often blank, so it is drawn in bands, and blank bands are skipped.
pub fn graphics(canvas: &mut ScreenCanvas, page: &Page, (x, y): (i32, i32)) {
    const BAND: usize = 8;
    for (band, texels) in page.pixels().chunks_exact(BAND * PAGE_SIDE).enumerate() {
        let v = (band * BAND) as i32;
        let top = y.saturating_add(v);
        let shows = (canvas.clip.top + 1 - BAND as i32..=canvas.clip.bottom).contains(&top);
        if shows && canvas.has_opaque(texels) {
            canvas.blit(Image::new(page, [0, v], [SIDE, BAND as i32], 0), x, top, Blend::PLAIN);
        }
    }
}

pub fn bg(canvas: &mut ScreenCanvas, layer: &Layer, page: &Page) {
    let rotation = Rotation::new(layer.angle);
    let offset = |by: Pair| rotation.undo([0, 1].map(|i| by[i] / f64::from(layer.scale[i])));
    let Some(mapping) = Mapping::new(layer.home, layer.position, offset) else { return };
    let blend = Blend::opaque(layer.color as u32);
    let shrunk = mapping.across.iter().chain(&mapping.down).any(|step| step.abs() > ONE);
    if layer.angle % 90 != 0 || shrunk {
        return canvas.draw_map(layer, page, mapping, blend);
    }
    let size = layer.tile_size;
    let Rect { left, top, right, bottom } = canvas.clip;
    let cell = |x, y| mapping.texel(x, y).map(|at| at.div_euclid(size));
    let (first, last) = (cell(left, top), cell(right, bottom));
    let shown = Rect::from_corners(first[0], first[1], last[0], last[1]);
    let Some(shown) = shown.intersect(layer.map.bounds()) else { return };
    let plain = mapping.across == [ONE, 0] && mapping.down == [0, ONE];
    let scroll = mapping.texel(0, 0);
    let columns = layer.map.bounds().width() as usize;
    for row in shown.top..=shown.bottom {
        let words = &layer.map.cells()[row as usize * columns..]
            [shown.left as usize..=shown.right as usize];
        let tiles = words.iter().map(|&word| {
            let along = usize::from(word & TILE_NUMBER_BITS) * size as usize;
            let corner = [along % PAGE_SIDE, along / PAGE_SIDE * size as usize % PAGE_SIDE];
            (along != 0).then_some(([corner[0] as i32, corner[1] as i32], (word >> 12) as u8))
        });
        let [x, y] = [shown.left * size, row * size];
        if plain {
            canvas.blit_row(page, tiles, [x - scroll[0], y - scroll[1]], size, blend);
        } else {
            canvas.draw_row(page, tiles, mapping.within([x, y]), size, blend);
        }
    }
}

/// A run of console cells of `size` pixels, the first of which is in this column and row.
pub fn text(
    canvas: &mut ScreenCanvas,
    font: &Font,
    cells: &[Cell],
    [column, row]: [i32; 2],
    size: i32,
) {
    let (mut left, top) = (column * size, row * size);
    for run in cells.chunk_by(|a, b| a.back == b.back) {
        let right = left + run.len() as i32 * size - 1;
        if run[0].back != 0 {
            canvas.fill(Rect { left, top, right, bottom: top + size - 1 }, text_blend(run[0].back));
        }
        left = right + 1;
    }
    let side = GLYPH_SIDE as i32;
    let mut left = column * size;
    let zoom = |by: Pair| by.map(|by| by * f64::from(side) / f64::from(size));
    for run in cells.chunk_by(|a, b| a.color == b.color) {
        let glyphs = run.iter().map(|cell| {
            let (u, v) = font.origin(cell.code);
            Some(([u as i32, v as i32], cell.attribute))
        });
        if run[0].color != 0 {
            let blend = text_blend(run[0].color);
            if size == side {
                canvas.blit_row(&font.page, glyphs, [left, top], side, blend);
            } else if let Some(mapping) = Mapping::new([left.into(), top.into()], [0.0; 2], zoom) {
                canvas.draw_row(&font.page, glyphs, mapping, side, blend);
            }
        }
        left += run.len() as i32 * size;
    }
}

fn text_blend(color: u8) -> Blend {
    Blend::opaque(TEXT_COLORS[usize::from(color)])
}

#[inline(always)]
pub fn sprite(canvas: &mut ScreenCanvas, sprite: &Sprite, position: [f32; 2], page: &Page) {
    let Template { u, v, w, h, attribute, .. } = sprite.image;
    let image =
        Image::new(page, [u.into(), v.into()], [w.into(), h.into()], sprite.image.orientation());
    let blend = Blend { color: sprite.color as u32, additive: attribute & Template::ADDITIVE != 0 };
    let [x, y] = [f64::from(position[0]), f64::from(position[1])];
    let home = sprite.home;
    if sprite.angle != 0 || sprite.scale != [1.0; 2] {
        transformed(canvas, sprite, image, [x.floor(), y.floor()], blend);
    } else if x.abs() + y.abs() + home[0].abs() + home[1].abs() < 1e9 {
        canvas.blit(image, floor(x) - floor(home[0] + 0.5), floor(y) - floor(home[1] + 0.5), blend);
    }
}

#[inline(never)]
fn transformed(canvas: &mut ScreenCanvas, sprite: &Sprite, image: Image, at: Pair, blend: Blend) {
    let rotation = Rotation::new(sprite.angle);
    let scale = sprite.scale.map(f64::from);
    let offset = |by: Pair| {
        let unturned = rotation.undo(by);
        [unturned[0] / scale[0], unturned[1] / scale[1]]
    };
    let Some(mapping) = Mapping::new(at, sprite.home, offset) else { return };
    let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
    for corner in sprite.corners(at, rotation) {
        low = [0, 1].map(|i| low[i].min(corner[i]));
        high = [0, 1].map(|i| high[i].max(corner[i]));
    }
    let ([left, top], [right, bottom]) = (low.map(|at| at as i32), high.map(|at| at as i32));
    canvas.clipped(Rect { left, top, right, bottom }, |canvas| canvas.draw(image, mapping, blend));
}
