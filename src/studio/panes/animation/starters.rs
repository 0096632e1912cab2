//! What the pane offers while the cursor is on no animation: writing a new one.

use super::{buffer, editing};
use crate::analysis::arguments::calls_in_line;
use crate::platform::Area;
use crate::studio::context::Context;
use crate::text::Buffer;
use crate::ui::{Button, Ui, theme};

/// The first of four built-in pictures of a walk.
pub const HERO: u16 = 500;
/// How far above the cursor a sprite is looked for.
const LINES_SEARCHED: usize = 200;

/// Each starter's name, and its statement. `%` stands for the sprite.
const STARTERS: [(&str, &str); 6] = [
    ("move", "SPANIM %,\"XY+\",-30,48,-24,-30,96,0,-40,0,0,0"),
    ("walk", "SPANIM %,\"I+\",8,0,8,1,8,2,8,3,0"),
    ("spin", "SPANIM %,\"R\",1,0,-60,360,0"),
    ("pulse", "SPANIM %,\"S\",-15,1.5,1.5,-15,1,1,0"),
    ("fade", "SPANIM %,\"C\",-30,&H00FFFFFF,-30,&HFFFFFFFF,0"),
    ("scroll", "BGANIM 0,\"XY+\",-120,64,0,-120,0,0,0"),
];

pub fn show(ui: &mut Ui, mut room: Area, context: &mut Context) {
    let invitation = "Put the cursor on a SPANIM or a BGANIM, or write a new one below its line:";
    ui.paragraph(&mut room, invitation, theme::DIM);
    if buffer(context).is_none() {
        return;
    }
    let mut row = Area::default();
    for (name, statement) in STARTERS {
        let tooltip = statement.replace('%', "n");
        let button = Button { tooltip: &tooltip, ..Button::new(name) };
        if ui.button_width(&button) > row.width {
            row = room.cut_top(ui.bar_height());
        }
        ui.outline(Area { width: ui.button_width(&button), ..row }.inset(1, 2), theme::EDGE);
        if ui.button(&mut row, button).is_clicked() {
            write(statement, context);
        }
    }
}

/// The sprite that the nearest line at or above the cursor makes or works on.
fn sprite_in_hand(buffer: &Buffer) -> Option<String> {
    let names = ["SPSET", "SPCHR", "SPOFS", "SPANIM", "SPHOME"];
    (0..=buffer.cursor_line()).rev().take(LINES_SEARCHED).find_map(|line| {
        let call = calls_in_line(buffer.text(), line, &names).pop()?;
        let first = &call.arguments.first()?.text;
        if call.name != "SPSET" || !first.starts_with('(') {
            return Some(first.clone());
        }
        // In `S=SPSET(...)` the sprite is what is assigned to.
        let before = buffer.text().slice(buffer.line_range(line).start..call.start).to_string();
        Some(before.trim_end().strip_suffix('=')?.trim_end().rsplit([' ', ':']).next()?.to_owned())
    })
}

/// Writes a statement on a new line. With no sprite to give it to, one is made first.
fn write(statement: &str, context: &mut Context) {
    let Some(buffer) = buffer(context) else { return };
    let line = buffer.line(buffer.cursor_line()).to_string();
    let new_line = buffer.line_end() + &line[..line.len() - line.trim_start().len()];
    let mut text = if line.trim().is_empty() { String::new() } else { new_line.clone() };
    let sprite = sprite_in_hand(buffer);
    if sprite.is_none() && statement.contains('%') {
        text += &format!("SPSET 0,{HERO}:SPOFS 0,152,120{new_line}");
    }
    let end = buffer.line_range(buffer.cursor_line()).end;
    let cursor = end + text.chars().count();
    text += &statement.replace('%', sprite.as_deref().unwrap_or("0"));
    editing::replace(end..end, &text, cursor, context);
}
