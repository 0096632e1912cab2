//! The inner loops for rotated images, or any other affine mapping: each pixel looks its texel up.
//!
//! Finding, fetching and blending sixteen texels is one long chain, in which each step waits for the
//! one before. So a step is made for a batch of runs, in a short loop whose rounds the processor overlaps.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, mask16x16, u16x16, u32x16};

use super::blend::{LANES, all_ones, first_lanes};
use super::image::{Image, Mapping, ONE, Texels};
use super::runs::{Run, runs_within};
use super::sampling::{LaneSteps, gather, gather_from};
use super::surface::TargetArea;
use crate::chips::bg::{Layer, TILE_NUMBER_BITS};
use crate::chips::page::PAGE_SIDE;

/// How many runs go through each step together.
const BATCH: usize = 64;

/// Room for a batch's lookups. It is kept from one image to the next, since clearing it takes time.
pub struct Lookups([Lookup; BATCH]);

impl Default for Lookups {
    fn default() -> Self {
        Self([Lookup::default(); BATCH])
    }
}

/// Where on the page a run's texels are.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Lookup {
    indexes: [u32; LANES],
    /// All ones for each pixel that has a texel. The other pixels' indexes have no meaning.
    shown: [u16; LANES],
    run: Run,
}

impl Lookup {
    #[inline(always)]
    fn new<S: Simd>(run: Run, indexes: u32x16<S>, shown: mask16x16<S>) -> Self {
        Self { indexes: indexes.to_array(), shown: all_ones(shown).to_array(), run }
    }
}

/// Where in a map a run's texels are.
#[derive(Clone, Copy)]
struct MapLookup<S: Simd> {
    /// The first cell stands in for those outside the map.
    cells: [u16; LANES],
    /// The low bits are each texel's column and row in its cell.
    places: [u16x16<S>; 2],
    /// All ones for each pixel that lies in the map.
    inside: u16x16<S>,
}

#[inline(always)]
pub fn image<S: Simd>(
    simd: S,
    mut target: TargetArea,
    Lookups(lookups): &mut Lookups,
    image: Image,
    mapping: Mapping,
) {
    let mapping = mapping.counted_from(target.area);
    let steps = LaneSteps::of_mapping(simd, &mapping);
    for batch in runs_within(simd, &mapping, image.size, target.size()).chunks(BATCH) {
        for (&run, lookup) in batch.iter().zip(lookups.iter_mut()) {
            let first = mapping.at(run.x.into(), run.y.into());
            let x = steps[0].texels(first[0]);
            let y = steps[1].texels(first[1]);
            let inside = lanes_within(run, x, y, image.size);
            *lookup = Lookup::new(run, image_indexes(&image, x, y), inside);
        }
        paint(simd, &mut target, image.page, &lookups[..batch.len()]);
    }
}

#[inline(always)]
pub fn map<S: Simd>(
    simd: S,
    mut target: TargetArea,
    Lookups(lookups): &mut Lookups,
    layer: &Layer,
    page: &Texels,
    mapping: Mapping,
) {
    let mapping = mapping.counted_from(target.area);
    let steps = LaneSteps::of_mapping(simd, &mapping);
    let words = layer.map.cells();
    let bounds = layer.map.bounds();
    let grid = [bounds.width() as i32, bounds.height() as i32];
    let size = grid.map(|cells| cells * layer.tile_size);
    let tile_bits = layer.tile_size.ilog2();
    let zero = u16x16::splat(simd, 0);
    let mut in_map = [MapLookup { cells: [0; LANES], places: [zero; 2], inside: zero }; BATCH];
    for batch in runs_within(simd, &mapping, size, target.size()).chunks(BATCH) {
        for (&run, lookup) in batch.iter().zip(&mut in_map) {
            let first = mapping.at(run.x.into(), run.y.into());
            let (columns, x) = cells_and_places(steps[0], first[0], tile_bits);
            let (rows, y) = cells_and_places(steps[1], first[1], tile_bits);
            let inside = all_ones(lanes_within(run, columns, rows, grid));
            let cells = (rows * grid[0] as u16 + columns) & inside;
            *lookup = MapLookup { cells: cells.to_array(), places: [x, y], inside };
        }
        let mut count = 0;
        for (&run, MapLookup { cells, places, inside }) in batch.iter().zip(&in_map) {
            let words = gather_from(simd, |lane| words[usize::from(cells[lane])]) & *inside;
            let has_tile = (words & TILE_NUMBER_BITS).simd_ne(0);
            lookups[count] = Lookup::new(run, tile_indexes(words, *places, tile_bits), has_tile);
            // The next run overwrites a blank one. A branch here would often be mispredicted.
            count += usize::from(has_tile.any_true());
        }
        paint(simd, &mut target, page, &lookups[..count]);
    }
}

#[inline(always)]
fn paint<S: Simd>(simd: S, target: &mut TargetArea, page: &Texels, lookups: &[Lookup]) {
    target.paint(
        simd,
        lookups.len(),
        #[inline(always)]
        |number| {
            let Lookup { indexes, shown, run } = &lookups[number];
            let texels = gather(simd, page, indexes) & u16x16::load_array(simd, *shown);
            (run.x.into(), run.y.into(), texels)
        },
    );
}

/// The pixels of a run whose `x,y` lies within `size`.
#[inline(always)]
fn lanes_within<S: Simd>(run: Run, x: u16x16<S>, y: u16x16<S>, size: [i32; 2]) -> mask16x16<S> {
    x.simd_lt(size[0] as u16) & y.simd_lt(size[1] as u16) & first_lanes(x.simd, run.length.into())
}

/// [`Image::index`] for each lane.
#[inline(always)]
fn image_indexes<S: Simd>(image: &Image, x: u16x16<S>, y: u16x16<S>) -> u32x16<S> {
    let across = i16x16::splat(x.simd, image.step[0] as i16);
    let down = i16x16::splat(x.simd, image.step[1] as i16);
    let steps = across.zip_low(down);
    let (first, second) = x.cast_signed().interleave(y.cast_signed());
    let offsets = first.pairwise_dot_product(steps).combine(second.pairwise_dot_product(steps));
    (offsets + image.origin).cast_unsigned()
}

/// Along one axis of a map, the cells of a run's pixels, and numbers whose low bits are their places
/// in those. Texels are counted from the first cell, as a long map has too many for 16 bits.
#[inline(always)]
fn cells_and_places<S: Simd>(
    steps: LaneSteps<S>,
    first: i64,
    tile_bits: u32,
) -> (u16x16<S>, u16x16<S>) {
    let first_cell = first >> (ONE.ilog2() + tile_bits);
    let texels = steps.texels(first & ((ONE << tile_bits) - 1));
    let cells = (texels.cast_signed() >> tile_bits) + first_cell as i16;
    (cells.cast_unsigned(), texels)
}

/// The indexes on the page of the texels that these map words show at these places.
#[inline(always)]
fn tile_indexes<S: Simd>(words: u16x16<S>, [x, y]: [u16x16<S>; 2], tile_bits: u32) -> u32x16<S> {
    let number = words & TILE_NUMBER_BITS;
    let edge = (1u16 << tile_bits) - 1;
    let page_bits = PAGE_SIDE.ilog2();
    // The same mirrors and transposition as in `Image::new`.
    let upright = (words & 0x1000).simd_eq(0);
    let mirror_u = (words << 1 ^ words << 2).cast_signed() >> 15;
    let mirror_v = (words ^ words << 2 ^ words << 3).cast_signed() >> 15;
    let u = (upright.select(x, y) ^ mirror_u.cast_unsigned()) & edge;
    let v = (upright.select(y, x) ^ mirror_v.cast_unsigned()) & edge;
    let column = (number << tile_bits) + u;
    let row = (number >> (page_bits - tile_bits) << tile_bits) + v;
    page_indexes(column, row)
}

/// The indexes of the texels in these columns and rows of a page. The columns are taken modulo its side.
#[inline(always)]
fn page_indexes<S: Simd>(columns: u16x16<S>, rows: u16x16<S>) -> u32x16<S> {
    // A column is moved up against its row in one 32-bit lane, and the two are moved down together.
    let gap = u16::BITS - PAGE_SIDE.ilog2();
    let (first, second) = (columns << gap).interleave(rows);
    first.combine(second).bitcast::<u32x16<S>>() >> gap
}
