//! Finding text on the text screens, for `expect-text`.

use super::picture;
use crate::chips::color::{is_opaque, rgb_from_pixel};
use crate::chips::console::{Cell, Console, SPACE};
use crate::chips::font::{GLYPH_SIDE, Glyph};
use crate::chips::picture::Picture;
use crate::machine::Machine;

/// How much some channel of a glyph's pixel must differ from what lies behind it, out of 255.
const LEAST_CONTRAST: u8 = 16;

/// Looks in the text screens' cells. The error is what they say instead.
pub fn find_text(machine: &Machine, wanted: &str) -> Result<(), String> {
    let screens = machine.hardware.video.shown_screens();
    find_in(&Vec::from_iter(screens.iter().map(|screen| screen.console.clone())), wanted)
}

/// The same, among the characters that a player could read. Whatever hides a character, it is
/// found out by composing the picture with and without the glyphs.
pub fn find_readable(machine: &Machine, wanted: &str) -> Result<(), String> {
    let mut blanked = machine.clone();
    for screen in &mut blanked.hardware.video.screens {
        screen.console = with_cells(&screen.console, |_, _, cell| Cell { color: 0, ..cell });
    }
    let pictures = [picture::of(machine), picture::of(&blanked)];
    let video = &machine.hardware.video;
    let mut consoles = Vec::new();
    for (index, screen) in video.shown_screens().iter().enumerate() {
        let area = video.screen_area(index);
        let side = screen.console.cell_size();
        let sight_of = |column: usize, row: usize, cell: &Cell| {
            let corner = (area.left as usize + column * side, area.top as usize + row * side);
            (!is_space(cell)).then(|| Sight {
                seen: pixels_standing_out(&pictures, corner, side),
                all: bright_pixels(&video.font.glyph(cell.code)) * (side / GLYPH_SIDE).pow(2),
            })
        };
        let readable_in = |row: usize| {
            let cells = screen.console.row(row).iter().enumerate();
            readable(&Vec::from_iter(cells.map(|(column, cell)| sight_of(column, row, cell))))
        };
        let is_readable = Vec::from_iter((0..screen.console.rows()).map(readable_in));
        consoles.push(with_cells(&screen.console, |column, row, cell| {
            if is_readable[row][column] { cell } else { Cell { code: SPACE, ..cell } }
        }));
    }
    find_in(&consoles, wanted)
}

/// How many of a glyph's pixels can be seen, and how many it has.
#[derive(Clone, Copy)]
struct Sight {
    seen: usize,
    all: usize,
}

/// Which cells of a row can be read. A space has no [`Sight`]. A character that is mostly covered,
/// as by a passing shot, can be guessed if some of it shows and most of its word does.
fn readable(row: &[Option<Sight>]) -> Vec<bool> {
    let mut is_readable = Vec::new();
    for word in row.chunk_by(|a, b| a.is_some() && b.is_some()) {
        let seen: usize = word.iter().flatten().map(|sight| sight.seen).sum();
        let all: usize = word.iter().flatten().map(|sight| sight.all).sum();
        let can_be_read = |it: Sight| 2 * it.seen > it.all || it.seen > 0 && 2 * seen > all;
        is_readable.extend(word.iter().map(|sight| sight.is_none_or(can_be_read)));
    }
    is_readable
}

fn is_space(cell: &Cell) -> bool {
    cell.code == 0 || char::from_u32(cell.code.into()).is_some_and(char::is_whitespace)
}

/// A console whose cells have each been changed, given their column and row.
fn with_cells(console: &Console, change: impl Fn(usize, usize, Cell) -> Cell) -> Console {
    let mut changed = console.clone();
    for row in 0..console.rows() {
        changed.locate(0, row);
        for (column, &cell) in console.row(row).iter().enumerate() {
            changed.pen = change(column, row, cell);
            changed.put(&[changed.pen.code]);
        }
    }
    changed
}

/// A black outline is not needed in order to read a glyph, so it does not count.
fn bright_pixels(glyph: &Glyph) -> usize {
    let is_bright = |&&pixel: &&u16| is_opaque(pixel) && rgb_from_pixel(pixel) & 0xFF_FFFF != 0;
    glyph.as_flattened().iter().filter(is_bright).count()
}

/// At how many pixels of a square two pictures differ clearly.
fn pixels_standing_out(
    [shown, blanked]: &[Picture; 2],
    (left, top): (usize, usize),
    side: usize,
) -> usize {
    let differs = |at: usize| {
        let mut channels =
            shown.pixels[at].to_le_bytes().into_iter().zip(blanked.pixels[at].to_le_bytes());
        channels.any(|(with, without)| with.abs_diff(without) >= LEAST_CONTRAST)
    };
    let in_row = |y: usize| (left..left + side).filter(|x| differs(y * shown.width + x)).count();
    (top..top + side).map(in_row).sum()
}

fn find_in(consoles: &[Console], wanted: &str) -> Result<(), String> {
    let texts: Vec<String> = consoles.iter().map(Console::text).collect();
    let is_found = texts.iter().any(|text| text.contains(wanted))
        || consoles.iter().map(as_one_row).any(|text| text.contains(wanted));
    if is_found { Ok(()) } else { Err(texts.join("\n")) }
}

/// The console's rows joined end to end, so that text which wrapped at the edge is whole again.
fn as_one_row(console: &Console) -> String {
    let cells = (0..console.rows()).flat_map(|y| console.row(y));
    String::from_utf16_lossy(&cells.map(|cell| cell.code).collect::<Vec<_>>()).replace('\0', " ")
}
