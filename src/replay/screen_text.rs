//! Finding text on the text screens, for `expect-text`.

use super::picture;
use crate::chips::console::{Cell, Console, SPACE};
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
        consoles.push(with_cells(&screen.console, |column, row, cell| {
            let corner = (area.left as usize + column * side, area.top as usize + row * side);
            let is_space = char::from_u32(cell.code.into()).is_some_and(char::is_whitespace);
            if is_space || stands_out(&pictures, corner, side) {
                cell
            } else {
                Cell { code: SPACE, ..cell }
            }
        }));
    }
    find_in(&consoles, wanted)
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

/// Whether two pictures differ clearly anywhere in a square.
fn stands_out([shown, blanked]: &[Picture; 2], (left, top): (usize, usize), side: usize) -> bool {
    let differs = |at: usize| {
        let mut channels =
            shown.pixels[at].to_le_bytes().into_iter().zip(blanked.pixels[at].to_le_bytes());
        channels.any(|(with, without)| with.abs_diff(without) >= LEAST_CONTRAST)
    };
    (top..top + side).any(|y| (left..left + side).any(|x| differs(y * shown.width + x)))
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
