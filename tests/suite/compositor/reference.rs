//! What the screens should show, worked out one pixel at a time in the plainest way.

use egao::chips::actor::Actor;
use egao::chips::bg::Layer;
use egao::chips::color::{TEXT_COLORS, is_opaque, rgb_from_pixel};
use egao::chips::page::Page;
use egao::chips::screen::Screen;
use egao::chips::sprites::Sprite;
use egao::chips::video::Video;

/// One screen's pixels. `None` where a centre falls so near a texel's edge that either is right.
pub fn screen(video: &Video, screen: &Screen) -> Vec<Option<u32>> {
    let mut things = vec![(screen.graphics.z as f32, Thing::Graphics)];
    things.extend(screen.layers.iter().map(|layer| (layer.z, Thing::Layer(layer))));
    things.extend([-2, -1, 0, 1, 2].map(|z| (z.into(), Thing::Text(z))));
    things.extend(screen.sprites.iter().map(|(_, sprite)| (sprite.z, Thing::Sprite(sprite))));
    things.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap());
    things.push((0.0, Thing::Fade));

    let mut pixels = vec![Some(screen.back_color); screen.width * screen.height];
    for (_, thing) in &things {
        let turn = match thing {
            Thing::Layer(layer) => sin_cos(layer),
            Thing::Sprite(sprite) => sin_cos(sprite),
            _ => (0.0, 1.0),
        };
        for (index, pixel) in pixels.iter_mut().enumerate() {
            let at = ((index % screen.width) as i32, (index / screen.width) as i32);
            *pixel = pixel.and_then(|below| thing.over(video, screen, turn, at, below));
        }
    }
    pixels
}

enum Thing<'a> {
    Graphics,
    Layer(&'a Layer),
    /// The cells at this depth.
    Text(i16),
    Sprite(&'a Sprite),
    Fade,
}

impl Thing<'_> {
    fn over(
        &self,
        video: &Video,
        screen: &Screen,
        (sin, cos): (f64, f64),
        (x, y): (i32, i32),
        mut below: u32,
    ) -> Option<u32> {
        let (cx, cy) = (f64::from(x) + 0.5, f64::from(y) + 0.5);
        let (shown, color, additive) = match *self {
            Thing::Graphics if screen.visible.graphics => {
                let graphics = &screen.graphics;
                let at = (x - graphics.offset.0, y - graphics.offset.1);
                let texel = texel(&video.pages[graphics.shown_page], (0, 0), (512, 512), 0, at);
                (texel.filter(|_| graphics.display_clip.contains(x, y)), u32::MAX, false)
            }
            Thing::Layer(layer)
                if screen.visible.bg && layer.visible && layer.clip.contains(x, y) =>
            {
                let dx = (cx - layer.home[0]) / f64::from(layer.scale[0]);
                let dy = (cy - layer.home[1]) / f64::from(layer.scale[1]);
                let u = whole(layer.position[0] + dx * cos + dy * sin)?;
                let v = whole(layer.position[1] - dx * sin + dy * cos)?;
                (
                    tile_texel(layer, &video.pages[screen.bg_page], u, v),
                    layer.color as u32 | 255 << 24,
                    false,
                )
            }
            Thing::Text(z) if screen.visible.text => {
                let size = screen.console.cell_size() as i32;
                let cell = screen.console.row((y / size) as usize)[(x / size) as usize];
                if cell.z != z {
                    return Some(below);
                }
                if cell.back != 0 {
                    below = TEXT_COLORS[usize::from(cell.back)];
                }
                let ((u, v), at) =
                    (video.font.origin(cell.code), (x % size * 8 / size, y % size * 8 / size));
                let texel =
                    texel(&video.font.page, (u as i32, v as i32), (8, 8), cell.attribute, at);
                let color = TEXT_COLORS[usize::from(cell.color)] | 255 << 24;
                (texel.filter(|_| cell.color != 0), color, false)
            }
            Thing::Sprite(sprite)
                if screen.visible.sprites
                    && sprite.visible
                    && screen.sprites.clip.contains(x, y) =>
            {
                let (dx, dy) = (cx - sprite.position[0].floor(), cy - sprite.position[1].floor());
                let u = sprite.home[0] + (dx * cos + dy * sin) / f64::from(sprite.scale[0]);
                let v = sprite.home[1] + (dy * cos - dx * sin) / f64::from(sprite.scale[1]);
                let image = sprite.image;
                let reach = -1.0..=f64::from(image.w.max(image.h));
                if !reach.contains(&u) || !reach.contains(&v) {
                    return Some(below);
                }
                let (corner, size) =
                    ((image.u.into(), image.v.into()), (image.w.into(), image.h.into()));
                let page = &video.pages[screen.sprites.page];
                let texel =
                    texel(page, corner, size, image.attribute >> 1 & 15, (whole(u)?, whole(v)?));
                (texel, sprite.color as u32, image.attribute & 32 != 0)
            }
            Thing::Fade => (Some(0xFF_FFFF), screen.fade.color() as u32, false),
            _ => (None, 0, false),
        };
        Some(shown.map_or(below, |rgb| blend(below, rgb, color, additive)))
    }
}

fn sin_cos(actor: &Actor) -> (f64, f64) {
    let (sin, cos) = f64::from(actor.angle).to_radians().sin_cos();
    if actor.angle % 90 == 0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

fn whole(coordinate: f64) -> Option<i32> {
    (coordinate - coordinate.floor() < 0.9999).then(|| coordinate.floor() as i32)
}

fn tile_texel(layer: &Layer, page: &Page, u: i32, v: i32) -> Option<u32> {
    let (size, across) = (layer.tile_size, 512 / layer.tile_size);
    let word =
        layer.map.get(u.div_euclid(size), v.div_euclid(size)).filter(|word| word % 4096 != 0)?;
    let square = i32::from(word % 4096) % (across * across);
    let corner = (square % across * size, square / across * size);
    texel(page, corner, (size, size), (word >> 12) as u8, (u % size, v % size))
}

/// The colour at `x,y` of a rectangle of the page once it has been mirrored and then turned.
fn texel(
    page: &Page,
    (u, v): (i32, i32),
    (w, h): (i32, i32),
    orientation: u8,
    (x, y): (i32, i32),
) -> Option<u32> {
    let (x, y) = match orientation % 4 {
        0 => (x, y),
        1 => (y, h - 1 - x),
        2 => (w - 1 - x, h - 1 - y),
        _ => (w - 1 - y, x),
    };
    let x = if orientation & 4 != 0 { w - 1 - x } else { x };
    let y = if orientation & 8 != 0 { h - 1 - y } else { y };
    let inside = (0..w).contains(&x) && (0..h).contains(&y);
    let pixel = inside.then(|| page.pixels()[((v + y) * 512 + u + x) as usize])?;
    is_opaque(pixel).then(|| rgb_from_pixel(pixel))
}

fn blend(below: u32, rgb: u32, color: u32, additive: bool) -> u32 {
    let alpha = color >> 24;
    let channel = |shift: u32| {
        let [below, rgb, color] = [below, rgb, color].map(|value| value >> shift & 255);
        let source = rgb * color / 255;
        let mixed = match additive {
            true => (below + source * alpha / 255).min(255),
            false => (source * alpha + below * (255 - alpha)) / 255,
        };
        mixed << shift
    };
    channel(16) | channel(8) | channel(0)
}
