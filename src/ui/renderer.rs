//! Finds what has changed between two passes, and repaints only that.
//!
//! The window is divided into tiles, and each gets a hash of the shapes that touch it. A tile is
//! repainted when its hash changes, or when it shows the game and the game's picture has changed.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::raster::{Placed, Raster, Shape};
use super::typeface::Typeface;
use crate::chips::picture::Picture;
use crate::platform::{Area, Frame, Scaling, Viewport};

const TILE_SIDE: i32 = 32;

#[derive(Default)]
pub struct Renderer {
    window: Picture,
    /// The game's picture in the last frame.
    game: Picture,
    tiles: Vec<WindowTile>,
}

#[derive(Clone, Copy, Default)]
struct WindowTile {
    hash: u64,
    game: GameInTile,
    /// Whether the platform has scaled a newer game into it than `window` has.
    is_behind: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum GameInTile {
    #[default]
    Absent,
    /// One viewport shows in this area, and nothing lies over it within the tile.
    Bare(Area, Viewport),
    Covered,
}

#[derive(Clone, Copy, PartialEq)]
enum Update {
    Nothing,
    Repaint,
    Scale(Area, Viewport),
}

impl Renderer {
    pub fn render(
        &mut self,
        window: Area,
        shapes: &[Placed],
        face: &mut Typeface,
        game: &Picture,
        scaling: Scaling,
    ) -> Frame<'_> {
        let (width, height) = (window.width as usize, window.height as usize);
        if (width, height) != (self.window.width, self.window.height) {
            self.window = Picture::new(width, height);
            self.tiles.clear();
        }
        let has_game_moved = *game != self.game;
        if has_game_moved {
            self.game.copy_from(game);
        }

        let mut tiles = survey(window, shapes);
        let mut updates = Vec::new();
        for (index, (tile, place)) in tiles.iter_mut().zip(tile_areas(window)).enumerate() {
            let same = self.tiles.get(index).filter(|old| old.hash == tile.hash);
            let is_behind = same.is_none_or(|old| old.is_behind) || has_game_moved;
            let update = match (tile.game, scaling) {
                // A tile that has changed needs no repainting either, if the game fills it.
                (GameInTile::Bare(area, viewport), Scaling::ByPlatform)
                    if same.is_some() || area.intersect(place) == place =>
                {
                    tile.is_behind = is_behind;
                    let is_current = same.is_some() && !has_game_moved;
                    if is_current { Update::Nothing } else { Update::Scale(area, viewport) }
                }
                _ if same.is_none() => Update::Repaint,
                (GameInTile::Absent, _) => Update::Nothing,
                _ if is_behind => Update::Repaint,
                _ => Update::Nothing,
            };
            updates.push(update);
        }
        self.tiles = tiles;

        let mut repainted = Vec::new();
        let mut to_scale = Vec::new();
        for (area, update) in join(window, &updates) {
            if let Update::Scale(bare, viewport) = update {
                to_scale.push((area.intersect(bare), viewport));
            } else {
                Raster { target: &mut self.window, face, game }.paint(shapes, area);
                repainted.push(area);
            }
        }
        Frame { window: &self.window, repainted, game: &self.game, to_scale }
    }
}

fn tiles_along(length: i32) -> i32 {
    (length + TILE_SIDE - 1) / TILE_SIDE
}

fn tile_area(column: i32, row: i32) -> Area {
    Area::new(column * TILE_SIDE, row * TILE_SIDE, TILE_SIDE, TILE_SIDE)
}

/// The part of the window that each tile has, row by row.
fn tile_areas(window: Area) -> impl Iterator<Item = Area> {
    let columns = 0..tiles_along(window.width);
    let row_of_tiles = move |row| columns.clone().map(move |column| tile_area(column, row));
    (0..tiles_along(window.height)).flat_map(row_of_tiles).map(move |tile| window.intersect(tile))
}

/// What lies in each tile, row by row.
fn survey(window: Area, shapes: &[Placed]) -> Vec<WindowTile> {
    let across = tiles_along(window.width);
    let mut tiles = vec![WindowTile::default(); (across * tiles_along(window.height)) as usize];
    for placed @ Placed { area, shape } in shapes {
        let hash = FixedState::default().hash_one(placed);
        for row in area.y / TILE_SIDE..tiles_along(area.bottom()) {
            for column in area.x / TILE_SIDE..tiles_along(area.right()) {
                let tile = &mut tiles[(row * across + column) as usize];
                tile.hash = FixedState::default().hash_one((tile.hash, hash));
                tile.game = match (tile.game, shape) {
                    (GameInTile::Absent, Shape::Game(viewport)) => {
                        GameInTile::Bare(*area, *viewport)
                    }
                    (_, Shape::Game(_)) => GameInTile::Covered,
                    (GameInTile::Bare(bare, viewport), _) => {
                        game_under(placed, bare, viewport, tile_area(column, row))
                    }
                    (game, _) => game,
                };
            }
        }
    }
    tiles
}

/// What becomes of a tile's bare game when a shape is laid on the tile. A bar that hides the bottom of
/// the game leaves the rest bare, so that the bar is not repainted in every frame.
fn game_under(placed: &Placed, bare: Area, viewport: Viewport, tile: Area) -> GameInTile {
    let shown = bare.intersect(tile);
    let covered = shown.intersect(placed.area);
    let hides_bottom = matches!(placed.shape, Shape::Fill(_))
        && covered.width == shown.width
        && covered.bottom() == shown.bottom();
    if covered.is_empty() {
        GameInTile::Bare(bare, viewport)
    } else if !hides_bottom {
        GameInTile::Covered
    } else if covered == shown {
        GameInTile::Absent
    } else {
        GameInTile::Bare(Area { height: covered.y - bare.y, ..bare }, viewport)
    }
}

/// Joins neighbouring tiles that need the same update into rectangles.
fn join(window: Area, updates: &[Update]) -> Vec<(Area, Update)> {
    let mut joined: Vec<(Area, Update)> = Vec::new();
    for (row, updates) in (0..).zip(updates.chunks(tiles_along(window.width).max(1) as usize)) {
        let mut strip = window.intersect(Area { width: window.width, ..tile_area(0, row) });
        for run in updates.chunk_by(|a, b| a == b) {
            let area = strip.cut_left(run.len() as i32 * TILE_SIDE);
            let is_above = |(above, update): &&mut (Area, Update)| {
                (above.x, above.width, above.bottom(), *update)
                    == (area.x, area.width, area.y, run[0])
            };
            match joined.iter_mut().rev().find(is_above) {
                Some((above, _)) => above.height += area.height,
                None if run[0] == Update::Nothing => {}
                None => joined.push((area, run[0])),
            }
        }
    }
    joined
}
