//! The card that lists the keys, as the settings have them.

use super::command::{Binding, COMMANDS, Control};
use super::settings::Settings;
use super::ui::{Area, Painter, text_columns, theme};

type Rows = Vec<(String, &'static str)>;

const EDITOR_KEYS: [(&str, &str); 17] = [
    ("Esc", "keys to the game"),
    ("Ctrl+Z Y", "undo, redo"),
    ("Ctrl+X C V", "cut, copy, paste"),
    ("Ctrl+A", "select all"),
    ("Ctrl+F", "find"),
    ("Ctrl+H", "replace"),
    ("Ctrl+G", "go to a line"),
    ("Ctrl+J", "jump to the DEF"),
    ("Ctrl+E", "next error"),
    ("Ctrl+Space", "list names"),
    ("Tab", "complete, indent"),
    ("Shift+Tab", "outdent"),
    ("Ctrl+K", "comment out"),
    ("Ctrl+D", "duplicate line"),
    ("Ctrl+Shift+↑↓", "move line"),
    ("Ctrl+Tab", "next file"),
    ("Ctrl+wheel", "text size"),
];

fn game_rows(settings: &Settings) -> Rows {
    use Control::*;
    let keys = |control| settings.keys(Binding::Control(control)).map(|chord| chord.to_string());
    let all = |control| keys(control).collect::<Vec<_>>().join(" ");
    let four = |controls: [Control; 4]| {
        let names = controls.map(|control| keys(control).next().unwrap_or_default()).join(" ");
        names.replace("Up Left Down Right", "↑ ← ↓ →")
    };
    let buttons =
        [(A, "A"), (B, "B"), (X, "X"), (Y, "Y"), (L, "L"), (R, "R"), (Zl, "ZL"), (Zr, "ZR")];
    let pads = [
        (four([Up, Left, Down, Right]), "+ pad"),
        (four([StickUp, StickLeft, StickDown, StickRight]), "Circle Pad"),
    ];
    let buttons = buttons.map(|(control, name)| (all(control), name));
    pads.into_iter().chain(buttons).chain([("mouse".to_owned(), "stylus")]).collect()
}

pub fn draw(painter: &mut Painter, window: Area, settings: &Settings, settings_path: &str) {
    let first_key = |command| settings.keys(Binding::Command(command)).next();
    let commands =
        COMMANDS.iter().filter_map(|&(it, _, help)| Some((first_key(it)?.to_string(), help)));
    let sections: [(&str, Rows); 3] = [
        ("GAME", game_rows(settings)),
        ("CONSOLE", commands.collect()),
        ("EDITOR", EDITOR_KEYS.iter().map(|&(keys, help)| (keys.to_owned(), help)).collect()),
    ];
    let (column, line) = (painter.column, painter.line);
    let widths = sections.each_ref().map(|(_, rows)| {
        let keys = rows.iter().map(|(keys, _)| text_columns(keys)).max().unwrap_or(0) as i32 + 1;
        let help = rows.iter().map(|(_, help)| help.len()).max().unwrap_or(0) as i32 + 2;
        (keys * column, (keys + help) * column)
    });
    let pitch = (window.height / (COMMANDS.len() as i32 + 5)).clamp(line, line * 5 / 4);
    let width = widths.iter().map(|(_, whole)| whole).sum::<i32>() + 2 * column;
    let card = window.centre(width, (COMMANDS.len() as i32 + 4) * pitch);
    painter.tint(window, theme::BACKDROP, 190);
    painter.card(card, theme::EDGE);
    let mut room = card.inset(2 * column, pitch / 2);
    let mut footer = room.cut_bottom(pitch);
    painter.label(&mut footer, &format!("Change them in {settings_path}"), theme::FAINT);
    for ((title, rows), (keys_width, whole)) in sections.iter().zip(widths) {
        let mut list = room.cut_left(whole);
        painter.label(&mut list.cut_top(pitch * 3 / 2), title, theme::KEYWORD);
        for (keys, help) in rows {
            let mut row = list.cut_top(pitch);
            painter.label(&mut row.cut_left(keys_width), keys, theme::ACCENT);
            painter.label(&mut row, help, theme::TEXT);
        }
    }
}
