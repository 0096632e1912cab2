//! One pass over the player's window: the game, and the keyboard, menu and notices over it.

use super::menu::{Item, KEY_ROWS, Menu, Page};
use super::{Device, Player};
use crate::platform::Area;
use crate::session::Control;
use crate::text::wrap;
use crate::ui::notices::{Edge, Rooms};
use crate::ui::screens::Screens;
use crate::ui::{Ui, theme};

/// The text is as large as lets a window hold this many of its lines, across and down.
const LINES_ACROSS: i32 = 22;
const LINES_DOWN: i32 = 24;
const MAIN_COLUMNS: i32 = 32;
/// The width of the page of keys, and of an error.
const WIDE_COLUMNS: i32 = 48;
const MOST_CAUSE_ROWS: usize = 4;

/// The height of a line of text in a window.
pub fn text_size(window: Area) -> i32 {
    (window.width / LINES_ACROSS).min(window.height / LINES_DOWN).clamp(10, 96)
}

impl Player {
    pub(super) fn show(&mut self, ui: &mut Ui, window: Area) {
        let mut stage = window;
        let tray_height =
            if self.keyboard.is_open() { (12 * ui.line).min(window.height / 2) } else { 0 };
        let tray = stage.cut_bottom(tray_height);
        let screens = Screens::of(&self.session.machine().hardware, stage);
        self.screens = screens;
        let game = &mut ui.scope("game", stage);
        game.screens(stage, screens);
        if let Some(point) = game.widget("touch screen", screens.touchable()).drag {
            self.session.controls.touch(screens.stylus(point));
        }
        if !tray.is_empty() {
            let hardware = &self.session.machine().hardware;
            self.keyboard.show(&mut ui.scope("keyboard", tray), tray, hardware);
            if let Some(point) = self.keyboard.stylus(hardware) {
                self.session.controls.touch(point);
            }
        }
        if self.menu.is_some() {
            self.show_menu(&mut ui.scope("menu", window), window);
        } else {
            self.show_menu_button(&mut ui.floating("corner"), stage, screens);
        }
        let room = if self.menu.is_some() { window } else { stage };
        let mut rooms = Rooms { rooms: vec![(room, Edge::Bottom)], game: window };
        self.notices.show(&mut ui.floating("notices"), &mut rooms);
    }

    /// The button shows just after the pointer has moved, and stays for someone who plays by touch
    /// if it is clear of the game. It never shows where it would take a touch from the game.
    fn show_menu_button(&mut self, ui: &mut Ui, mut stage: Area, screens: Screens) {
        let button = stage.cut_top(2 * ui.line).cut_right(8 * ui.column);
        let reads_stylus = self.session.project.mentions.stylus
            || self.session.machine().hardware.dialog.is_some();
        let overlaps = |area: Area| !button.intersect(area).is_empty();
        let stays = self.device == Device::Pointer && !overlaps(screens.bounds());
        let is_wanted = stays || self.pointer_ticks > 0;
        if !is_wanted || reads_stylus && overlaps(screens.touchable()) {
            return;
        }
        let response = ui.widget("menu", button);
        ui.card(button.inset(ui.column / 2, ui.column / 2));
        ui.label_centred(
            button,
            "Menu",
            if response.is_hovered { theme::TEXT } else { theme::DIM },
        );
        if response.is_clicked() {
            self.open_menu(Menu::default());
        }
    }

    fn show_menu(&mut self, ui: &mut Ui, window: Area) {
        let Some(&Menu { page, .. }) = self.menu.as_ref() else { return };
        let items = self.items(page);
        let rows = if page == Page::Main { items.len() } else { KEY_ROWS };
        let columns =
            if page == Page::Main && !self.has_halted() { MAIN_COLUMNS } else { WIDE_COLUMNS };
        let width = (columns * ui.column).min(window.width);
        let heading = self.heading(page, (width / ui.column - 4).max(1) as usize);
        let pitch = 2 * ui.line;
        let card = window.centre(width, (heading.len() as i32 + 2) * ui.line + rows as i32 * pitch);

        ui.tint(window, theme::BACKDROP, 150);
        ui.card(card);
        let mut room = card.inset(ui.column / 2, ui.line * 3 / 4);
        for (text, colour) in &heading {
            ui.label(&mut room.cut_top(ui.line).inset(ui.column * 3 / 2, 0), text, *colour);
        }
        room.cut_top(ui.line / 2);
        let item_width = room.width / items.len().div_ceil(rows) as i32;
        for (index, &item) in items.iter().enumerate() {
            let x = room.x + (index / rows) as i32 * item_width;
            let y = room.y + (index % rows) as i32 * pitch;
            let area = Area::new(x, y, item_width, pitch);
            self.show_item(ui, area.inset(ui.column / 2, 0), index, item);
        }
    }

    /// The rows above the items, each with its colour.
    fn heading(&self, page: Page, columns: usize) -> Vec<(String, u32)> {
        let rows_of = |text: &str, most: usize, colour: u32| -> Vec<(String, u32)> {
            wrap(text, columns).into_iter().take(most).map(|row| (row.to_owned(), colour)).collect()
        };
        match (page, self.error()) {
            (Page::Binding(control), _) => rows_of(
                &format!("Press a key for {}. Esc cancels.", control_name(control)),
                1,
                theme::ACCENT,
            ),
            (Page::Keys, _) => rows_of("Choose a button to change its key.", 1, theme::ACCENT),
            (Page::Main, Some(error)) => {
                let detail =
                    format!("{} in {}: {}", error.kind.message(), error.location, error.cause);
                let advice = "Please save a replay and send it to the game's author. It shows them what happened.";
                [
                    rows_of("Sorry, the game has stopped with an error.", 2, theme::ERROR),
                    rows_of(advice, 3, theme::TEXT),
                    rows_of(&detail, MOST_CAUSE_ROWS, theme::DIM),
                ]
                .concat()
            }
            (Page::Main, None) if self.has_halted() => {
                rows_of("The game has stopped.", 1, theme::ACCENT)
            }
            (Page::Main, None) => rows_of(&self.package.title, 2, theme::ACCENT),
        }
    }

    fn show_item(&mut self, ui: &mut Ui, area: Area, index: usize, item: Item) {
        let title = title_of(item);
        let response = ui.widget(&title, area);
        if self.menu.as_ref().is_some_and(|menu| menu.selected == index) {
            ui.plate(area.inset(0, 1), theme::SELECTION);
        } else if response.is_hovered && self.pointer_ticks > 0 {
            ui.plate(area.inset(0, 1), theme::EDGE);
        }
        let mut room = area.inset(ui.column, 0);
        ui.label(&mut room, &title, theme::TEXT);
        room.cut_left(ui.column);
        match (item, self.session.export_progress()) {
            (Item::Volume, _) => self.show_volume(ui, room),
            (Item::Bind(control), _) => {
                ui.label_right(&mut room, &self.key_names(control), theme::ACCENT)
            }
            (Item::SaveReplay, Some(share)) => {
                ui.label_right(&mut room, &format!("{}%", (share * 100.0) as u32), theme::ACCENT);
            }
            _ => {}
        }
        if let Some(menu) = &mut self.menu
            && menu.deaf_ticks == 0
            && response.is_clicked()
        {
            menu.selected = index;
            self.choose(item);
        }
    }

    fn show_volume(&mut self, ui: &mut Ui, mut room: Area) {
        let louder = room.cut_right(5 * ui.column);
        let value = room.cut_right(4 * ui.column);
        let quieter = room.cut_right(5 * ui.column);
        ui.label_centred(value, &format!("{}%", self.preferences.volume), theme::ACCENT);
        for (name, sign, area, steps) in [("quieter", "-", quieter, -1), ("louder", "+", louder, 1)]
        {
            ui.plate(area.inset(ui.column / 2, ui.column / 2), theme::EDGE);
            ui.label_centred(area, sign, theme::TEXT);
            if ui.widget(name, area).is_clicked() {
                self.turn_volume(steps);
            }
        }
    }

    /// The control's keys on the device that was used last.
    fn key_names(&self, control: Control) -> String {
        let keys = self
            .preferences
            .keys(control)
            .filter(|key| key.is_on_gamepad() == (self.device == Device::Gamepad));
        keys.map(|key| key.to_string()).collect::<Vec<_>>().join(" ")
    }
}

fn title_of(item: Item) -> String {
    let title = match item {
        Item::Resume => "Resume",
        Item::Restart => "Restart",
        Item::Volume => "Volume",
        Item::Keys => "Keys",
        Item::Keyboard => "On-screen keyboard",
        Item::FullScreen => "Full screen",
        Item::SaveReplay => "Save a replay",
        Item::Quit => "Quit",
        Item::Bind(control) => return control_name(control),
        Item::DefaultKeys => "Default keys",
        Item::Back => "Back",
    };
    title.to_owned()
}

/// Such as `ZL` or `STICK UP`.
pub fn control_name(control: Control) -> String {
    control.to_string().replace('_', " ").to_uppercase()
}
