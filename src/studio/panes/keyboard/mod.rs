//! The on-screen keyboard, which a 3DS has on its touch screen. It types wherever the real one would.

mod pages;

use super::{Dock, Pane, PaneKind};
use crate::platform::Area;
use crate::session::{Deadline, SessionEvent};
use crate::studio::command::Command;
use crate::studio::context::{Context, Request};
use crate::studio::notices::Notice;
use crate::studio::ui::{Button, Ui, theme};
use pages::{KeyPage, ROWS, pages};

/// A key that is held repeats after so many ticks, and then at every so many.
const REPEAT_DELAY: u32 = 30;
const REPEAT_INTERVAL: u32 = 4;
/// A keyboard that INPUT opened stays for this many frames after it, in case another follows.
const LINGER: u32 = 180;
const WIDEST_COLUMNS: i32 = 100;

pub static KIND: PaneKind = PaneKind {
    name: "keyboard",
    title: "abあ",
    help: "on-screen keyboard",
    keys: &["Ctrl+B"],
    own_keys: &[],
    dock: Dock::Tray,
    create: || Box::new(ScreenKeyboard { pages: pages(), ..ScreenKeyboard::default() }),
};

#[derive(Default)]
struct ScreenKeyboard {
    pages: Vec<KeyPage>,
    page: usize,
    /// What the key that is held types, and for how many ticks it has been held.
    held: Option<(String, u32)>,
    visibility: Visibility,
    /// Whether the user has been told of it, for a program that uses INKEY$.
    has_been_offered: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visibility {
    /// It opens by itself when INPUT waits.
    #[default]
    Closed,
    /// INPUT opened it, and it closes by itself after so many more frames with none.
    ForInput(u32),
    ByUser,
    /// The user closed it after INPUT had opened it, so it stays closed for this cart.
    Declined,
}

impl ScreenKeyboard {
    /// Returns whether the key is held.
    fn key(
        &mut self,
        ui: &mut Ui,
        area: Area,
        [name, title, text]: [&str; 3],
        context: &mut Context,
    ) -> bool {
        let response = ui.widget(name, area);
        let colour = match (response.drag, response.is_hovered) {
            (Some(_), _) => theme::SELECTION,
            (None, true) => theme::EDGE,
            (None, false) => theme::RAISED,
        };
        ui.plate(area.inset(1, 1), colour);
        ui.label_centred(area.inset(1, 0), title, theme::TEXT);
        if response.is_clicked() {
            context.request(Request::Type(text.to_owned()));
            self.held = Some((text.to_owned(), 0));
        }
        response.drag.is_some()
    }

    fn show_function_keys(&mut self, ui: &mut Ui, mut row: Area, context: &mut Context) {
        let texts = context.session.machine().hardware.function_keys();
        let width = row.width / texts.len() as i32;
        for (index, text) in texts.iter().enumerate() {
            let title = text.replace('\r', "↵").replace(char::is_control, " ");
            self.key(
                ui,
                row.cut_left(width),
                [&format!("KEY {}", index + 1), &title, text],
                context,
            );
        }
    }

    fn follow_program(&mut self, context: &mut Context) {
        let hardware = &context.session.machine().hardware;
        // A dialog that asks for a name has a keyboard of its own.
        let is_asking = hardware.waits_for_typing() && hardware.dialog.is_none();
        let is_polling = hardware.controls.keyboard.is_polled;
        match self.visibility {
            Visibility::Closed | Visibility::ForInput(_) if is_asking => {
                self.visibility = Visibility::ForInput(LINGER);
                context.request(Request::Show(&KIND));
            }
            Visibility::ForInput(0) => context.request(Request::Close(&KIND)),
            Visibility::ForInput(frames) => self.visibility = Visibility::ForInput(frames - 1),
            Visibility::Closed if is_polling && !self.has_been_offered => {
                self.has_been_offered = true;
                let key = context.settings.key_name(Command::Toggle(&KIND));
                context.notify(Notice::hint(format!(
                    "This program reads the keyboard. {key} shows one with kana."
                )));
            }
            _ => {}
        }
    }
}

impl Pane for ScreenKeyboard {
    fn show(&mut self, ui: &mut Ui, area: Area, context: &mut Context) {
        ui.fill(area, theme::PANEL);
        let row_height = (area.height / (ROWS as i32 + 2)).min(2 * ui.line);
        let mut room = area.centre(area.width.min(WIDEST_COLUMNS * ui.column), area.height);
        // The keys lie at the bottom, since notices may come over the top of the pane.
        room = room.cut_bottom(row_height * (ROWS as i32 + 2));
        let mut tabs = room.cut_top(row_height);
        for (index, page) in self.pages.iter().enumerate() {
            let tab = Button {
                name: &format!("page {index}"),
                is_on: index == self.page,
                ..Button::new(&page.title)
            };
            if ui.tab(&mut tabs, tab).is_clicked() {
                self.page = index;
            }
        }
        let close = Button::new("hide");
        if ui.button(&mut tabs.cut_right(ui.button_width(&close)), close).is_clicked() {
            context.request(Request::Close(&KIND));
        }
        self.show_function_keys(ui, room.cut_top(row_height), context);

        let mut is_held = false;
        let mut edge = room.cut_right((room.width / 8).max(6 * ui.column));
        for (key, rows) in [
            (["Backspace", "←Del", "\x08"], 1),
            (["Space", "Space", " "], 2),
            (["Enter", "Enter", "\r"], 2),
        ] {
            is_held |= self.key(ui, edge.cut_top(rows * row_height), key, context);
        }
        let rows = self.pages[self.page].rows.clone();
        let width = room.width / rows[0].len() as i32;
        for characters in rows {
            let mut row = room.cut_top(row_height);
            for character in characters.into_iter().map(String::from) {
                let area = row.cut_left(width);
                if character != " " {
                    is_held |= self.key(ui, area, [&character; 3].map(String::as_str), context);
                }
            }
        }
        if !is_held {
            self.held = None;
        }
    }

    fn tick(&mut self, _: &Deadline, context: &mut Context) {
        if let Some((text, ticks)) = &mut self.held {
            *ticks += 1;
            if *ticks >= REPEAT_DELAY && ticks.is_multiple_of(REPEAT_INTERVAL) {
                context.request(Request::Type(text.clone()));
            }
        }
    }

    fn opened(&mut self, _: &mut Context) {
        if matches!(self.visibility, Visibility::Closed | Visibility::Declined) {
            self.visibility = Visibility::ByUser;
        }
    }

    fn closed(&mut self, context: &mut Context) {
        let is_asking = context.session.machine().hardware.waits_for_typing();
        self.visibility = if is_asking { Visibility::Declined } else { Visibility::Closed };
        self.held = None;
    }

    fn observe(&mut self, event: &SessionEvent, context: &mut Context) {
        match event {
            SessionEvent::FrameRan(_) => self.follow_program(context),
            SessionEvent::Opened => {
                self.has_been_offered = false;
                if self.visibility == Visibility::Declined {
                    self.visibility = Visibility::Closed;
                }
            }
            _ => {}
        }
    }
}
