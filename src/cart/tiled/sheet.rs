//! Gives a map's tiles their BG numbers, and cuts their pixels from the tilesets' pictures.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use tiled::Tileset;

use super::ReadPart;
use super::reader::path_in_cart;
use super::scene::{Scene, TileKey};
use crate::cart::{foreign, plain};
use crate::chips::page::PAGE_SIDE;
use crate::chips::picture::Rgba;

/// The pictures of one map's tilesets together, which are in memory at once.
const MOST_PIXELS: usize = 32_000_000;
/// The frames of all of a map's animated tiles together fill at most this many pages.
const MOST_FRAME_PAGES: usize = 2;

pub(super) struct Frame {
    pub milliseconds: u32,
    pub pixels: Vec<u16>,
}

pub(super) struct Sheet {
    pub numbers: BTreeMap<TileKey, u16>,
    /// The top of a graphic page, as far down as there are tiles.
    pub pixels: Vec<u16>,
    /// By BG number.
    pub animations: BTreeMap<u16, Vec<Frame>>,
}

impl Sheet {
    /// A tile's number is its gid, which an edit of the map does not change, if the page has such a
    /// tile. Tiles that no layer uses get the room that is left, for a program to put them.
    pub fn new(scene: &Scene, first_gids: &[u32], read_part: ReadPart) -> Result<Sheet> {
        let size = scene.map.tile_width as usize;
        let last_number = (PAGE_SIDE / size).pow(2) - 1;
        let cells = scene.grids.iter().flat_map(|grid| grid.cells.iter().flatten());
        let used: foldhash::HashSet<TileKey> = cells.map(|cell| cell.tile).collect();
        let used = BTreeSet::from_iter(used);
        ensure!(
            used.len() <= last_number,
            "the map uses {} different tiles, but a graphic page holds {last_number} of {size}x{size} pixels: use fewer, or split the map",
            used.len()
        );

        let tilesets = scene.map.tilesets();
        let mut cutter = Cutter { tilesets, size, read_part, pictures: BTreeMap::new() };
        let mut tiles = Vec::new();
        for &key in &used {
            tiles.push((key, cutter.cut(key)?));
        }
        let gid = |key: TileKey| u64::from(first_gids[key.tileset]) + u64::from(key.id);
        for key in spare_tiles(tilesets, first_gids, last_number, &used) {
            if tiles.len() < last_number
                && let Ok(pixels) = cutter.cut(key)
            {
                tiles.push((key, pixels));
            }
        }

        let mut sheet =
            Sheet { numbers: BTreeMap::new(), pixels: Vec::new(), animations: BTreeMap::new() };
        let mut free: BTreeSet<u64> = (1..=last_number as u64).collect();
        let (fitting, others): (Vec<_>, Vec<_>) =
            tiles.into_iter().partition(|&(key, _)| free.contains(&gid(key)));
        for (key, pixels) in fitting.into_iter().chain(others) {
            let number = free.take(&gid(key)).or_else(|| free.pop_first());
            let number = number.expect("there are no more tiles than numbers") as u16;
            sheet.numbers.insert(key, number);
            sheet.draw(number, size, &pixels);
        }
        sheet.add_animations(&mut cutter, &used)?;
        Ok(sheet)
    }

    fn draw(&mut self, number: u16, size: usize, tile: &[u16]) {
        let along = usize::from(number) * size;
        let (left, top) = (along % PAGE_SIDE, along / PAGE_SIDE * size);
        self.pixels.resize(self.pixels.len().max((top + size) * PAGE_SIDE), 0);
        for (y, row) in tile.chunks(size).enumerate() {
            self.pixels[(top + y) * PAGE_SIDE + left..][..size].copy_from_slice(row);
        }
    }

    /// An animated tile starts as its first frame, which need not be its own picture.
    fn add_animations(&mut self, cutter: &mut Cutter, used: &BTreeSet<TileKey>) -> Result<()> {
        let most_frames = MOST_FRAME_PAGES * (PAGE_SIDE / cutter.size).pow(2);
        let mut room = most_frames;
        let mut tiles = Vec::from_iter(self.numbers.clone());
        tiles.sort_by_key(|(key, _)| !used.contains(key));
        for (key, number) in tiles {
            let tile = cutter.tilesets[key.tileset].get_tile(key.id);
            let steps = tile.and_then(|tile| tile.animation.clone()).unwrap_or_default();
            let frames = if steps.len() <= room {
                steps.iter().map(|step| cutter.frame(key.tileset, step)).collect()
            } else {
                Err(anyhow!(
                    "a map's animated tiles may have {most_frames} frames in all: use fewer"
                ))
            };
            let frames: Vec<Frame> =
                if used.contains(&key) { frames? } else { frames.unwrap_or_default() };
            if let Some(first) = frames.first() {
                room -= frames.len();
                self.draw(number, cutter.size, &first.pixels);
                self.animations.insert(number, frames);
            }
        }
        Ok(())
    }
}

/// The tiles that no layer uses: first those with a class, properties or an animation, and then
/// all whose gids are BG numbers.
fn spare_tiles(
    tilesets: &[std::sync::Arc<Tileset>],
    first_gids: &[u32],
    last_number: usize,
    used: &BTreeSet<TileKey>,
) -> Vec<TileKey> {
    let mut described = BTreeSet::new();
    for (tileset, tiles) in tilesets.iter().enumerate() {
        described.extend(tiles.tiles().map(|(id, _)| TileKey { tileset, id }));
    }
    let numbered = (1..=last_number as u32).filter_map(|gid| {
        let tileset = first_gids.iter().rposition(|&first| first <= gid)?;
        Some(TileKey { tileset, id: gid - first_gids[tileset] })
    });
    let plain = numbered.filter(|key| !described.contains(key));
    described.iter().copied().chain(plain).filter(|key| !used.contains(key)).collect()
}

/// Reads each picture once.
struct Cutter<'a> {
    tilesets: &'a [std::sync::Arc<Tileset>],
    size: usize,
    read_part: ReadPart<'a>,
    pictures: BTreeMap<PathBuf, Result<Rgba, String>>,
}

impl Cutter<'_> {
    fn frame(&mut self, tileset: usize, step: &tiled::Frame) -> Result<Frame> {
        let pixels = self.cut(TileKey { tileset, id: step.tile_id })?;
        Ok(Frame { milliseconds: step.duration, pixels })
    }

    fn cut(&mut self, key: TileKey) -> Result<Vec<u16>> {
        let tilesets = self.tilesets;
        let tileset = &tilesets[key.tileset];
        self.cut_from(tileset, key.id)
            .with_context(|| format!("the tileset \"{:.40}\"", tileset.name))
    }

    fn cut_from(&mut self, tileset: &Tileset, id: u32) -> Result<Vec<u16>> {
        let size = self.size;
        let check_size = |[width, height]: [usize; 2]| {
            ensure!(
                [width, height] == [size; 2],
                "its tiles are {width}x{height} pixels, but the map's are {size}x{size}: make them the same"
            );
            Ok(())
        };
        ensure!(
            (tileset.offset_x, tileset.offset_y) == (0, 0),
            "it has a drawing offset, which BG cannot show: give the layer that offset instead"
        );
        let no_such_tile = || {
            format!("its picture has no tile {id}, which the map uses: erase that tile in Tiled")
        };
        let tile = tileset.get_tile(id);
        let (image, picture, corner) = if let Some(image) = &tileset.image {
            check_size([tileset.tile_width as usize, tileset.tile_height as usize])?;
            let picture = self.picture(image)?;
            (image, picture, corner_in_grid(tileset, picture.width, id))
        } else {
            let own = tile.as_ref().and_then(|tile| tile.image.as_ref().zip(tile.image_rect));
            let (image, part) = own.with_context(no_such_tile)?;
            let picture = self.picture(image)?;
            let or_whole = |side: i32, whole| if side > 0 { side as usize } else { whole };
            check_size([
                or_whole(part.width, picture.width),
                or_whole(part.height, picture.height),
            ])?;
            (image, picture, [part.x, part.y].map(|at| u64::from(at as u32)))
        };
        let [left, top] = corner;
        let fits = |start: u64, side: usize| start.saturating_add(size as u64) <= side as u64;
        ensure!(fits(left, picture.width) && fits(top, picture.height), no_such_tile());

        let colour_key = image.transparent_colour.map(|key| [key.red, key.green, key.blue]);
        let pixel = |&[r, g, b, alpha]: &[u8; 4]| {
            if colour_key == Some([r, g, b]) { 0 } else { plain::pixel_from_rgba([r, g, b, alpha]) }
        };
        let rows = picture.pixels.chunks(picture.width).skip(top as usize).take(size);
        Ok(rows.flat_map(|row| &row[left as usize..][..size]).map(pixel).collect())
    }

    fn picture(&mut self, image: &tiled::Image) -> Result<&Rgba> {
        if !self.pictures.contains_key(&image.source) {
            let picture = self.read_picture(image).map_err(|error| format!("{error:#}"));
            self.pictures.insert(image.source.clone(), picture);
        }
        self.pictures[&image.source].as_ref().map_err(|cause| anyhow!("{cause}"))
    }

    fn read_picture(&self, image: &tiled::Image) -> Result<Rgba> {
        let held: usize = self.pictures.values().flatten().map(|it| it.pixels.len()).sum();
        ensure!(
            held <= MOST_PIXELS,
            "a map's pictures may have at most {MOST_PIXELS} pixels in all"
        );
        let path = path_in_cart(&image.source)?;
        let bytes = (self.read_part)(&path)?;
        let picture = Rgba::from_png(&bytes);
        picture.map_err(|cause| anyhow!("{path}: {}", foreign::explain(&bytes).unwrap_or(cause)))
    }
}

/// How many whole tiles of a size fit along one side of a tileset's picture.
pub fn tiles_along(side: usize, margin: u64, spacing: u64, tile_size: u64) -> u64 {
    (side as u64 + spacing).saturating_sub(margin) / (tile_size + spacing)
}

/// As in Tiled, the picture's width gives the count of columns, whatever the file remembers.
fn corner_in_grid(tileset: &Tileset, picture_width: usize, id: u32) -> [u64; 2] {
    let (margin, spacing) = (u64::from(tileset.margin), u64::from(tileset.spacing));
    let pitch = u64::from(tileset.tile_width) + spacing;
    let columns = tiles_along(picture_width, margin, spacing, tileset.tile_width.into()).max(1);
    let place = [u64::from(id) % columns, u64::from(id) / columns];
    place.map(|at| at.saturating_mul(pitch).saturating_add(margin))
}
