//! The on-screen keyboard, which a 3DS has on its touch screen.

mod pages;

use super::{Button, Ui, theme};
use crate::builtins::Hardware;
use crate::chips::video::Layout;
use crate::platform::{Area, Point};
use pages::{PAGES, ROWS};

/// A key that is held repeats after so many ticks, and then at every so many.
const REPEAT_DELAY: u32 = 30;
const REPEAT_INTERVAL: u32 = 4;
/// A keyboard that INPUT opened stays for this many frames after it, in case another follows.
const LINGER: u32 = 180;
const WIDEST_COLUMNS: i32 = 100;
/// Where TOUCH finds the stylus, whichever key it is on.
const KEY_POSITION: Point = (160, 160);

#[derive(Default)]
pub struct ScreenKeyboard {
    page: usize,
    /// What the key that is held types, and for how many ticks it has been held.
    held: Option<(String, u32)>,
    visibility: Visibility,
    typed: String,
    /// Whether it shows only those function keys that the program has set.
    is_for_player: bool,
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
    /// A keyboard without the commands for DIRECT mode, which a player has no use for.
    pub fn for_player() -> Self {
        Self { is_for_player: true, ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.visibility, Visibility::ForInput(_) | Visibility::ByUser)
    }

    pub fn open(&mut self) {
        if !self.is_open() {
            self.visibility = Visibility::ByUser;
        }
    }

    pub fn close(&mut self, hardware: &Hardware) {
        let is_asking = hardware.waits_for_typing();
        self.visibility = if is_asking { Visibility::Declined } else { Visibility::Closed };
        self.held = None;
    }

    /// Closes it if INPUT opened it, and not the user.
    pub fn close_if_unasked(&mut self) {
        if let Visibility::ForInput(_) = self.visibility {
            self.visibility = Visibility::Closed;
        }
    }

    /// Lets INPUT open it again, for another cart.
    pub fn forget_refusal(&mut self) {
        if self.visibility == Visibility::Declined {
            self.visibility = Visibility::Closed;
        }
    }

    /// Opens or closes for INPUT. To be called after each frame.
    pub fn follow(&mut self, hardware: &Hardware) {
        // A dialog that asks for a name has a keyboard of its own.
        let is_asking = hardware.waits_for_typing() && hardware.dialog.is_none();
        match self.visibility {
            Visibility::Closed | Visibility::ForInput(_) if is_asking => {
                self.visibility = Visibility::ForInput(LINGER);
            }
            Visibility::ForInput(0) => self.close(hardware),
            Visibility::ForInput(frames) => self.visibility = Visibility::ForInput(frames - 1),
            _ => {}
        }
    }

    /// A sixtieth of a second passes, in which a key that is held may repeat.
    pub fn tick(&mut self) {
        if let Some((text, ticks)) = &mut self.held {
            *ticks += 1;
            if *ticks >= REPEAT_DELAY && ticks.is_multiple_of(REPEAT_INTERVAL) {
                self.typed += text;
            }
        }
    }

    /// What has been typed since the last call. CHR$(13) is Enter, and CHR$(8) Backspace.
    pub fn take_typed(&mut self) -> String {
        std::mem::take(&mut self.typed)
    }

    /// The touch that a held key makes, as of the last `show`. With one screen, TOUCH on a 3DS sees the
    /// stylus on the keyboard, and some programs take a character from INKEY$ only then.
    pub fn stylus(&self, hardware: &Hardware) -> Option<Point> {
        let is_polling = hardware.controls.keyboard.is_polled && !hardware.waits_for_typing();
        let has_one_screen = hardware.video.layout() == Layout::Upper;
        (self.held.is_some() && is_polling && has_one_screen).then_some(KEY_POSITION)
    }

    /// Returns whether the key is held.
    fn key(&mut self, ui: &mut Ui, area: Area, [name, title, text]: [&str; 3]) -> bool {
        let response = ui.widget(name, area);
        let colour = match (response.drag, response.is_hovered) {
            (Some(_), _) => theme::SELECTION,
            (None, true) => theme::EDGE,
            (None, false) => theme::RAISED,
        };
        ui.plate(area.inset(1, 1), colour);
        ui.label_centred(area.inset(1, 0), title, theme::TEXT);
        if response.is_clicked() {
            self.typed += text;
            self.held = Some((text.to_owned(), 0));
        }
        response.drag.is_some()
    }

    fn show_function_keys(&mut self, ui: &mut Ui, mut row: Area, hardware: &Hardware) {
        let texts = if self.is_for_player {
            hardware.own_function_keys()
        } else {
            hardware.function_keys()
        };
        let width = row.width / texts.len() as i32;
        for (index, text) in texts.iter().enumerate() {
            let title = text.replace('\r', "↵").replace(char::is_control, " ");
            let area = row.cut_left(width);
            if !text.is_empty() {
                self.key(ui, area, [&format!("KEY {}", index + 1), &title, text]);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, area: Area, hardware: &Hardware) {
        ui.fill(area, theme::PANEL);
        let row_height = (area.height / (ROWS as i32 + 2)).min(2 * ui.line);
        let mut room = area.centre(area.width.min(WIDEST_COLUMNS * ui.column), area.height);
        // The keys lie at the bottom, since notices may come over the top of the pane.
        room = room.cut_bottom(row_height * (ROWS as i32 + 2));
        let mut tabs = room.cut_top(row_height);
        for (index, page) in PAGES.iter().enumerate() {
            let name = format!("page {index}");
            let tab = Button { name: &name, ..Button::toggle(&page.title, index == self.page) };
            if ui.tab(&mut tabs, tab).is_clicked() {
                self.page = index;
            }
        }
        if ui.button_right(&mut tabs, Button::new("hide")).is_clicked() {
            self.close(hardware);
        }
        self.show_function_keys(ui, room.cut_top(row_height), hardware);

        let mut is_held = false;
        let mut edge = room.cut_right((room.width / 8).max(6 * ui.column));
        for (key, rows) in [
            (["Backspace", "←Del", "\x08"], 1),
            (["Space", "Space", " "], 2),
            (["Enter", "Enter", "\r"], 2),
        ] {
            is_held |= self.key(ui, edge.cut_top(rows * row_height), key);
        }
        let rows = &PAGES[self.page].rows;
        let width = room.width / rows[0].len() as i32;
        for characters in rows {
            let mut row = room.cut_top(row_height);
            for character in characters.iter().map(char::to_string) {
                let area = row.cut_left(width);
                if character != " " {
                    is_held |= self.key(ui, area, [&character; 3].map(String::as_str));
                }
            }
        }
        if !is_held {
            self.held = None;
        }
    }
}
