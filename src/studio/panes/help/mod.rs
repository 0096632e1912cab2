//! The card that lists the keys, as the settings have them.

use super::{Dock, KeyUse, PANES, Pane, PaneKind};
use crate::platform::Area;
use crate::session::Control;
use crate::studio::command::{Binding, Command, all_commands};
use crate::studio::context::{Context, Request};
use crate::studio::settings::Settings;
use crate::text::text_columns;
use crate::ui::{TextInput, Ui, theme};

pub static KIND: PaneKind = PaneKind {
    name: "help",
    title: "keys",
    help: "list the keys",
    keys: &["F1"],
    own_keys: &[],
    dock: Dock::Dialog,
    create: || Box::new(KeyList),
};

struct KeyList;

/// Keys, each with what it does.
type Rows = Vec<(String, &'static str)>;

fn game_rows(context: &Context) -> Rows {
    use Control::*;
    let keys = |control| context.settings.keys(Binding::Control(control)).map(|it| it.to_string());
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
    let first_function_key = context.key(Command::FunctionKey(1)).replace("Key", "");
    let others = [("mouse".to_owned(), "stylus"), (format!("{first_function_key}..5"), "KEY 1-5")];
    pads.into_iter().chain(buttons).chain(others).collect()
}

/// The game's keys, the console's, and those of each pane that has its own.
fn sections(context: &Context) -> Vec<(String, Rows)> {
    let commands = all_commands()
        .filter_map(|(command, _, help)| Some((context.settings.first_key(command)?, help)));
    let mut sections =
        vec![("GAME".into(), game_rows(context)), ("CONSOLE".into(), commands.collect())];
    for pane in PANES.iter().filter(|pane| !pane.own_keys.is_empty()) {
        let rows = pane.own_keys.iter().map(|&(keys, help)| (keys.to_owned(), help));
        sections.push((pane.name.to_uppercase(), rows.collect()));
    }
    sections
}

impl Pane for KeyList {
    fn show(&mut self, ui: &mut Ui, window: Area, context: &mut Context) {
        if ui.is_pressed_within() {
            context.request(Request::Close(&KIND));
        }
        let sections = sections(context);
        let column = ui.column;
        let keys_width = |rows: &Rows| {
            (rows.iter().map(|(keys, _)| text_columns(keys)).max().unwrap_or(0) as i32 + 1) * column
        };
        let section_width = |rows: &Rows| {
            keys_width(rows)
                + (rows.iter().map(|(_, help)| help.len()).max().unwrap_or(0) as i32 + 2) * column
        };
        let lines = sections.iter().map(|(_, rows)| rows.len()).max().unwrap_or(0) as i32 + 4;
        let pitch = (window.height / (lines + 1)).clamp(ui.line, ui.line * 5 / 4);
        let width = sections.iter().map(|(_, rows)| section_width(rows)).sum::<i32>() + 2 * column;
        let card = window.centre(width, lines * pitch);

        ui.tint(window, theme::BACKDROP, 190);
        ui.card(card);
        let mut room = card.inset(2 * column, pitch / 2);
        if context.platform.has_visible_files() {
            let footer = format!("Change them in {}", Settings::path(&*context.platform).display());
            ui.label(&mut room.cut_bottom(pitch), &footer, theme::FAINT);
        }
        for (title, rows) in &sections {
            let mut list = room.cut_left(section_width(rows));
            ui.label(&mut list.cut_top(pitch * 3 / 2), title, theme::KEYWORD);
            for (keys, help) in rows {
                let mut row = list.cut_top(pitch);
                ui.label(&mut row.cut_left(keys_width(rows)), keys, theme::ACCENT);
                ui.label(&mut row, help, theme::TEXT);
            }
        }
    }

    fn key_use(&self, _: &Context) -> KeyUse {
        KeyUse::Choosing
    }

    fn input(&mut self, input: TextInput, context: &mut Context) {
        if input.key().is_some_and(|key| !key.is_modifier()) {
            context.request(Request::Close(&KIND));
        }
    }
}
