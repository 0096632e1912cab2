//! The BG sheet is complete, and its tiles join as maps need them to.

use egao::chips::page::{PAGE_SIDE, Page};
use egao::rom;

const SIDE: usize = 16;
const LAST: usize = SIDE - 1;

type Tile = [[u16; SIDE]; SIDE];

fn tile(sheet: &Page, number: usize) -> Tile {
    let corner = number / 32 * SIDE * PAGE_SIDE + number % 32 * SIDE;
    std::array::from_fn(|y| std::array::from_fn(|x| sheet.pixels()[corner + y * PAGE_SIDE + x]))
}

fn opaque_count(pixels: impl IntoIterator<Item = u16>) -> usize {
    pixels.into_iter().filter(|pixel| pixel & 1 == 1).count()
}

fn area(tile: Tile) -> usize {
    opaque_count(tile.into_iter().flatten())
}

#[test]
fn only_tile_zero_and_the_space_are_empty() {
    let sheet = rom::bg_sheet();
    let empty: Vec<_> = (0..1024).filter(|&number| area(tile(&sheet, number)) == 0).collect();
    assert_eq!(empty, [0, 32]);
}

#[test]
fn ground_walls_and_sky_have_no_holes() {
    let sheet = rom::bg_sheet();
    let ground = [1, 2, 3, 97, 99, 100, 101, 103, 105, 111, 120, 124, 127, 147, 150, 158, 193];
    let walls = [257, 416, 469, 559, 563, 610, 642, 646, 650, 684, 872, 878, 903, 989, 1019, 1022];
    let floors = (538..=543).chain(570..=575);
    let sky = (607..=895).step_by(32);
    for number in ground.into_iter().chain(walls).chain(floors).chain(sky) {
        assert_eq!(area(tile(&sheet, number)), SIDE * SIDE, "tile {number}");
    }
}

/// The mean of a tile's channels, from 0 to 31.
fn brightness(tile: Tile) -> usize {
    let channels = |pixel: u16| [pixel >> 11, pixel >> 6 & 31, pixel >> 1 & 31].map(usize::from);
    tile.into_iter().flatten().flat_map(channels).sum::<usize>() / (3 * SIDE * SIDE)
}

#[test]
fn a_block_of_dark_rock_stands_out_from_dark_cobbles() {
    let sheet = rom::bg_sheet();
    assert!(brightness(tile(&sheet, 680)) >= 2 * brightness(tile(&sheet, 539)));
}

#[test]
fn stars_leave_the_sky_visible() {
    let sheet = rom::bg_sheet();
    for number in [722, 754, 786] {
        assert!(area(tile(&sheet, number)) < 10, "tile {number}");
    }
}

/// Programs turn and mirror these, so land must reach equally far along every side that a shore crosses.
#[test]
fn coasts_join_however_they_are_turned() {
    let sheet = rom::bg_sheet();
    let sets = [(96, 129), (102, 135), (108, 141), (114, 115), (117, 118), (123, 156)];
    for (base, straight) in sets {
        let row = |number, y: usize| opaque_count(tile(&sheet, number)[y]);
        let column = |number, x: usize| opaque_count(tile(&sheet, number).map(|row| row[x]));
        let (inner, start, outer, diagonal) = (base, base + 2, base + 32, base + 34);
        let reach = column(straight, 0);
        assert!(reach < SIDE, "set {base}");
        assert_eq!([column(straight, LAST), column(inner, LAST), row(inner, LAST)], [reach; 3]);
        assert_eq!(
            [column(outer, 0), row(outer, 0), column(diagonal, 0), row(diagonal, 0)],
            [reach; 4]
        );
        // A diagonal shore is one pixel further on in each column.
        assert_eq!([column(start, LAST), row(start, LAST)], [reach + 1; 2], "set {base}");
    }
}
