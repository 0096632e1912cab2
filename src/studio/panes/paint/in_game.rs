//! Pictures and the game: what a new one starts as, the BASIC that loads it, and whose a sprite is.

use anyhow::Result;

use super::cells::{USUAL_DELAY, USUAL_SIDE};
use crate::cart::plain;
use crate::chips::color::is_opaque;
use crate::chips::font::GLYPH_SIDE;
use crate::chips::page::{PAGE_SIDE, Page};
use crate::chips::sprites::Template as SpriteImage;
use crate::chips::video::Video;
use crate::editors::history::Snapshot;
use crate::editors::paint::{Bitmap, pixel};
use crate::platform::{Area, Point};
use crate::project::Project;
use crate::rom;
use crate::studio::context::Context;
use crate::studio::panes::files::Template;
use crate::ui::screens::{HEIGHT, WIDTH};

const SIDE: i32 = PAGE_SIDE as i32;
/// The sprites that the offered code makes are numbered from here, above those of most programs.
const FIRST_SPRITE: usize = 100;
const MOST_FRAMES_OFFERED: i32 = 8;

pub static TEMPLATES: [Template; 6] = [
    Template {
        title: "sprite",
        name: "hero.png",
        make: |_, _| blank((4 * USUAL_SIDE, USUAL_SIDE)),
    },
    Template { title: "tiles", name: "tiles.png", make: |_, _| blank((128, 128)) },
    Template { title: "backdrop", name: "backdrop.png", make: |video, _| backdrop(video) },
    Template {
        title: "copy of sprites",
        name: "sprites.png",
        make: |_, _| copy_of(&rom::sprite_sheet()),
    },
    Template {
        title: "copy of tiles",
        name: "bg_tiles.png",
        make: |_, _| copy_of(&rom::bg_sheet()),
    },
    Template { title: "copy of font", name: "font.png", make: |_, _| copy_of(&rom::font().page) },
];
pub static COPY_OF_SPRITES: &Template = &TEMPLATES[3];

fn blank(size: Point) -> Result<Vec<u8>> {
    Ok(Bitmap::blank(size).encode(&[]))
}

/// A backdrop replaces what the game has drawn on GRP0, so it starts as that.
fn backdrop(video: &Video) -> Result<Vec<u8>> {
    let [width, height] = [WIDTH, HEIGHT].map(|side| side as usize);
    let rows = video.pages[0].pixels().chunks(PAGE_SIDE).take(height);
    let pixels = Vec::from_iter(rows.flat_map(|row| &row[..width]).copied());
    Ok(plain::to_png(width, height, &pixels))
}

fn copy_of(page: &Page) -> Result<Vec<u8>> {
    Ok(plain::to_png(PAGE_SIDE, PAGE_SIDE, page.pixels()))
}

fn read(project: &Project, name: &str) -> Option<Bitmap> {
    Bitmap::from_png(&project.edited_file(name).ok()?).ok()
}

fn stem(name: &str) -> &str {
    name.strip_suffix(".png").unwrap_or(name)
}

/// The page whose built-in picture this one is an edited copy of.
fn page_copied(picture: &Bitmap) -> Option<&'static str> {
    let pages =
        [("GRP4", rom::sprite_sheet()), ("GRP5", rom::bg_sheet()), ("GRPF", rom::font().page)];
    let is_like = |page: &Page| {
        let pixels = picture.pixels().map(|it| plain::pixel_from_rgba(pixel::to_rgba(it)));
        let drawn = page.pixels().iter().zip(pixels).filter(|(original, _)| is_opaque(**original));
        let (same, changed): (Vec<_>, Vec<_>) = drawn.partition(|(original, now)| *original == now);
        same.len() > changed.len()
    };
    pages.iter().find(|(_, page)| picture.size() == (SIDE, SIDE) && is_like(page)).map(|it| it.0)
}

/// The side of the cells that a picture opens with. A copy of the font has a glyph in each.
pub fn cell_side(picture: &Bitmap) -> i32 {
    if page_copied(picture) == Some("GRPF") { GLYPH_SIDE as i32 } else { USUAL_SIDE }
}

/// The page is guessed from the picture's look, name and size.
pub fn loading_code(project: &Project, name: &str) -> String {
    let picture = read(project, name).unwrap_or(Bitmap::blank((SIDE, SIDE)));
    let (width, height) = picture.size();
    let page = match page_copied(&picture) {
        Some(page) => page,
        None if name.to_lowercase().contains("tile") => "GRP5",
        None if (width, height) == (SIDE, SIDE) => "GRP4",
        None if width > SIDE / 2 && height > SIDE / 4 => "GRP0",
        None => return sprite_code(project, name, picture.size()),
    };
    format!("LOAD \"{page}:{}\",0", stem(name))
}

/// Small pictures are stacked from the bottom of the sprite page up, so that they spare one another
/// and the built-in sprites that are used most.
fn sprite_code(project: &Project, name: &str, (width, height): Point) -> String {
    let program = project.text(&project.cart().entry).unwrap_or_default().to_lowercase();
    let place_of = |name: &str| program.find(&format!("\"grp4:{}\"", stem(name).to_lowercase()));
    let own_place = place_of(name).unwrap_or(usize::MAX);
    let mut earlier = project.file_names();
    earlier.retain(|other| place_of(other).is_some_and(|place| place < own_place));
    let heights = earlier.iter().filter_map(|other| Some(read(project, other)?.size().1));
    let top = (SIDE - height - heights.filter(|&height| height < SIDE).sum::<i32>()).max(0);

    let sprite = FIRST_SPRITE + earlier.len();
    let side = if width >= 2 * height { height } else { USUAL_SIDE };
    let (cell_width, cell_height) = (side.min(width), side.min(height));
    // The first sprite stands in the middle, and each later one further to the right.
    let room = WIDTH - cell_width;
    let x = (room / 2 + earlier.len() as i32 * 2 * USUAL_SIDE) % room;
    let y = (HEIGHT - cell_height) / 2;
    let mut code = format!(
        "LOAD \"GRP4:{}\",0,{top},0\nSPSET {sprite},0,{top},{cell_width},{cell_height}:SPOFS {sprite},{x},{y}",
        stem(name)
    );
    let frames = (width / cell_width).min(MOST_FRAMES_OFFERED);
    if frames > 1 && cell_height == height {
        let keys = (0..frames).map(|frame| format!("{USUAL_DELAY},{},{top},", frame * cell_width));
        code += &format!("\nSPANIM {sprite},\"UV\",{}0", String::from_iter(keys));
    }
    code
}

/// Where a sprite's picture comes from.
pub enum SpritePicture {
    /// A part of a PNG of the cart.
    File { path: String, part: Area },
    /// It is built in, or the program has drawn it.
    NoFile,
}

/// The picture of the sprite at a pixel of the game's screens.
pub fn sprite_picture(pixel: Point, context: &Context) -> Option<SpritePicture> {
    let hardware = &context.session.machine().hardware;
    let id = hardware.video.sprite_at(pixel)?;
    let sprites = &hardware.video.screens[id.screen].sprites;
    let SpriteImage { u, v, w, h, .. } = sprites.slot(id.number)?.image;
    let on_page = Area::new(u.into(), v.into(), w.max(1).into(), h.max(1).into());
    Some(match hardware.picture_file_at(sprites.page, on_page.middle()) {
        Some((path, [left, top])) => {
            let part = Area { x: on_page.x - left, y: on_page.y - top, ..on_page };
            SpritePicture::File { path, part }
        }
        None => SpritePicture::NoFile,
    })
}
