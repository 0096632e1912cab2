//! The bar at the bottom: a button for each tool, the transport, the timeline, and a menu of every command.

use super::command::{Command, all_commands};
use super::context::{Context, Request};
use super::panes::{Dock, PANES, PaneKind};
use crate::chips::FRAMES_A_SECOND;
use crate::platform::Area;
use crate::session::{Direction, InputSource, Session, Transport, TransportCommand};
use crate::text::text_columns;
use crate::ui::{Button, Ui, theme};

/// Buttons are left out where they would leave the timeline and the time fewer columns than this.
const TIMELINE_COLUMNS: i32 = 33;

#[derive(Default)]
pub struct Bar {
    pub is_menu_open: bool,
}

impl Bar {
    /// Returns whether the menu was open.
    pub fn close_menu(&mut self) -> bool {
        std::mem::take(&mut self.is_menu_open)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        area: Area,
        window: Area,
        open: &[&PaneKind],
        context: &mut Context,
    ) {
        let mut room = area;
        let bar = &mut ui.scope("bar", area);
        bar.fill(room, theme::BAR);
        bar.fill(room.cut_top(1), theme::EDGE);
        if bar.button(&mut room, Button::toggle("menu", self.is_menu_open)).is_clicked() {
            self.is_menu_open = true;
        }
        show_buttons(bar, &mut room, open, context);
        show_time(bar, &mut room, &context.session);
        show_timeline(bar, room, &mut context.session);
        show_activity(bar, room, &context.session);
        if self.is_menu_open {
            let above = Area { height: area.y, ..window };
            self.show_menu(&mut ui.scope("menu", window), above, context);
        }
    }

    /// The menu's scope is the whole window, so that a press anywhere closes it and does no more.
    fn show_menu(&mut self, ui: &mut Ui, mut room: Area, context: &mut Context) {
        let entries: Vec<_> = all_commands()
            .filter(|&(command, ..)| context.can_do(command))
            .map(|(command, _, help)| (command, help, context.settings.first_key(command)))
            .collect();
        let widths = entries
            .iter()
            .map(|(_, help, key)| help.len() + key.as_deref().map_or(0, text_columns));
        let width = (widths.max().unwrap_or(0) as i32 + 4) * ui.column;
        let pitch = ui.line * 5 / 4;
        let rows = ((room.height - ui.column) / pitch).clamp(1, entries.len() as i32);
        let columns = entries.len().div_ceil(rows as usize) as i32;

        let card = room.cut_bottom(rows * pitch + ui.column).cut_left(columns * width + 2);
        ui.card(card);
        let mut lists = card.inset(1, ui.column / 2);
        for list_entries in entries.chunks(rows as usize) {
            let mut list = lists.cut_left(card.width / columns);
            for (command, help, key) in list_entries {
                let row = list.cut_top(pitch);
                let response = ui.widget(&command.to_string(), row);
                if response.is_hovered {
                    ui.fill(row, theme::SELECTION);
                }
                let mut row = row.inset(ui.column, 0);
                ui.label(&mut row, help, theme::TEXT);
                // In a small window the keys give way to the words.
                if let Some(key) = key.as_deref().filter(|key| ui.text_width(key) < row.width) {
                    ui.label_right(&mut row, key, theme::ACCENT);
                }
                if response.is_clicked() {
                    context.request(Request::Run(*command));
                }
            }
        }
        if ui.is_pressed_within() {
            self.is_menu_open = false;
        }
    }
}

/// The buttons are listed from the most needed, and drawn as far as they fit.
fn show_buttons(ui: &mut Ui, room: &mut Area, open: &[&PaneKind], context: &mut Context) {
    let transport = context.session.transport().clone();
    let is_winding =
        |way| matches!(transport, Transport::Winding { direction, .. } if direction == way);
    let pause = if transport.is_paused() { "play " } else { "pause" };
    let panes = PANES.iter().filter(|kind| kind.dock != Dock::Screen && !kind.title.is_empty());
    let named = [(Command::Pause, pause, transport.is_paused())]
        .into_iter()
        .chain(panes.map(|&kind| (Command::Toggle(kind), kind.title, open.contains(&kind))));
    let symbols = [
        (Command::Restart, "↺", false),
        (Command::Rewind, "◀◀", is_winding(Direction::Backward)),
        (Command::StepBack, "◀|", false),
        (Command::Step, "|▶", false),
        (Command::FastForward, "▶▶", is_winding(Direction::Forward)),
        (Command::FullScreen, "↗", context.platform.is_full_screen()),
        (Command::SaveReplay, "●", false),
    ];
    for (command, title, is_on) in named.chain(symbols) {
        let name = command.to_string();
        let key = context.settings.first_key(command).unwrap_or_default();
        let help = all_commands().find(|entry| entry.0 == command).map_or("", |(.., help)| help);
        let tooltip = format!("{key} {help}");
        // To save room, a symbol's key and a key with a modifier are in the tooltip alone.
        let key = if title.is_ascii() && !key.contains('+') { &key } else { "" };
        let button = Button { name: &name, key, title, is_on, tooltip: tooltip.trim() };
        if command != Command::Pause
            && room.width - ui.button_width(&button) < TIMELINE_COLUMNS * ui.column
        {
            break;
        }
        if ui.button(room, button).is_clicked() {
            context.request(Request::Run(command));
        }
    }
}

fn show_time(ui: &mut Ui, room: &mut Area, session: &Session) {
    let frame = session.frame();
    let seconds = frame / FRAMES_A_SECOND;
    let is_replay = session.transport().source() != InputSource::Player;
    let (word, colour) = if is_replay { ("replay", theme::ACCENT) } else { ("frame", theme::DIM) };
    let number = format!("{word} {}", frame.saturating_sub(1));
    ui.label_right(room, &format!(" {}:{:02}  {number:<12}", seconds / 60, seconds % 60), colour);
}

/// It lies over the end of the timeline, so that the timeline keeps its length under a drag.
fn show_activity(ui: &mut Ui, mut timeline: Area, session: &Session) {
    let percent = |share: f32| (share * 100.0) as u32;
    let activity = match (session.transport(), session.seek_progress(), session.export_progress()) {
        (Transport::Winding { .. }, ..) => String::new(),
        (_, Some(share), _) => format!(" {}%, Esc cancels", percent(share)),
        (.., Some(share)) => format!(" saving {}%", percent(share)),
        _ if session.is_merging_slowly() => " applying".into(),
        _ => String::new(),
    };
    let mut area = timeline.cut_right(ui.text_width(&activity));
    ui.fill(area, theme::BAR);
    ui.label(&mut area, &activity, theme::ACCENT);
}

fn show_timeline(ui: &mut Ui, area: Area, session: &mut Session) {
    let length = session.timeline().log().frames();
    let mut track = area.centre(area.width - 3 * ui.column, 4);
    if let Some((x, _)) = ui.widget("timeline", area).drag
        && session.seek_progress().is_none()
    {
        let share = f64::from((x - track.x).clamp(0, track.width)) / f64::from(track.width.max(1));
        session.seek((share * length as f64) as u64);
        session.control(TransportCommand::Pause);
    }
    ui.fill(track, theme::EDGE);
    let share = session.frame() as f64 / length.max(1) as f64;
    let played = track.cut_left((share * f64::from(track.width)) as i32);
    ui.fill(played, if session.transport().is_paused() { theme::ACCENT } else { theme::FAINT });
    ui.plate(Area { width: 0, ..track }.centre(ui.column, ui.line * 3 / 4), theme::TEXT);
}
