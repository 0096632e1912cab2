//! A cell's number: which tile it shows, and which way round.

pub use crate::cart::tiled::layer_data::Gid;

use crate::cart::tiled::bg_attributes;

pub const EMPTY: Gid = 0;
/// Tiled first swaps a tile's axes, and then mirrors it.
const LEFT_RIGHT: Gid = 1 << 31;
const TOP_BOTTOM: Gid = 1 << 30;
const DIAGONAL: Gid = 1 << 29;
/// The fourth bit from the top is a flag too, which only hexagonal maps use.
const TILE_BITS: Gid = (1 << 28) - 1;

/// A way to turn a tile or a stamp round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flip {
    LeftRight,
    TopBottom,
    Clockwise,
}

/// The gid without its flips.
pub fn tile_of(gid: Gid) -> Gid {
    gid & TILE_BITS
}

pub fn flipped(gid: Gid, flip: Flip) -> Gid {
    match flip {
        _ if gid == EMPTY => EMPTY,
        Flip::LeftRight => gid ^ LEFT_RIGHT,
        Flip::TopBottom => gid ^ TOP_BOTTOM,
        Flip::Clockwise => {
            let left_right = if gid & TOP_BOTTOM == 0 { LEFT_RIGHT } else { 0 };
            let top_bottom = if gid & LEFT_RIGHT == 0 { 0 } else { TOP_BOTTOM };
            (gid & !(LEFT_RIGHT | TOP_BOTTOM) ^ DIAGONAL) | left_right | top_bottom
        }
    }
}

/// Which pixel of the tile's picture a cell shows at one of its own.
pub fn source_pixel(gid: Gid, (x, y): (i32, i32), tile_size: i32) -> (i32, i32) {
    let x = if gid & LEFT_RIGHT == 0 { x } else { tile_size - 1 - x };
    let y = if gid & TOP_BOTTOM == 0 { y } else { tile_size - 1 - y };
    if gid & DIAGONAL == 0 { (x, y) } else { (y, x) }
}

/// What the numbers in a file mean.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub enum Numbering {
    /// A TMX: 0 is empty, and the tiles start at 1.
    #[default]
    Gids,
    /// Tiled's CSV export, which `MAP_LOADCSV` reads: -1 is empty, and the tiles start at 0.
    TileIds,
    /// What `BGLOAD` and `BGPUT` take: the tiles start at 0, which is empty.
    BgWords,
}

impl Numbering {
    pub fn gid(self, number: u32) -> Gid {
        match self {
            Self::Gids => number,
            Self::TileIds => number.wrapping_add(1),
            Self::BgWords if number & 0xFFF == 0 => EMPTY,
            Self::BgWords => {
                let left_right = if number & 0x4000 == 0 { 0 } else { LEFT_RIGHT };
                let top_bottom = if number & 0x8000 == 0 { 0 } else { TOP_BOTTOM };
                let mirrored = ((number & 0xFFF) + 1) | left_right | top_bottom;
                (0..number >> 12 & 3).fold(mirrored, |gid, _| flipped(gid, Flip::Clockwise))
            }
        }
    }

    pub fn number(self, gid: Gid) -> u32 {
        match self {
            Self::Gids => gid,
            Self::TileIds => gid.wrapping_sub(1),
            Self::BgWords if !(2..=0x1000).contains(&tile_of(gid)) => 0,
            Self::BgWords => {
                let has = |flag: Gid| gid & flag != 0;
                let attributes = bg_attributes(has(LEFT_RIGHT), has(TOP_BOTTOM), has(DIAGONAL));
                (tile_of(gid) - 1) | u32::from(attributes)
            }
        }
    }
}
