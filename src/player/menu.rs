//! The menu's items, and what choosing them does.

use std::rc::Rc;

use strum::VariantArray;

use super::Player;
use super::preferences::NeededBy;
use super::view::control_name;
use crate::basic::{Error, Status};
use crate::platform::Key;
use crate::project::Project;
use crate::session::{Control, ExportKind, Session, Stroke};
use crate::ui::keyboard::ScreenKeyboard;
use crate::ui::notices::{Notice, Topic};

const VOLUME_STEP: i32 = 10;
/// The page of keys has two columns of this many items.
pub const KEY_ROWS: usize = 9;

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Resume,
    Restart,
    Volume,
    Keys,
    Keyboard,
    FullScreen,
    SaveReplay,
    Quit,
    Bind(Control),
    DefaultKeys,
    Back,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Main,
    Keys,
    /// The page of keys, waiting for the key that a control is to get.
    Binding(Control),
}

/// The menu, while it is open. The game stands still behind it.
#[derive(Default)]
pub struct Menu {
    pub page: Page,
    pub selected: usize,
    /// For how many more ticks it ignores keys, which were meant for a game that has just stopped.
    pub deaf_ticks: u32,
}

impl Player {
    pub(super) fn error(&self) -> Option<Rc<Error>> {
        match self.session.machine().status() {
            Status::Failed(error) => Some(error.clone()),
            _ => None,
        }
    }

    /// Whether the game has come to an error or a STOP, from which only a restart leads on.
    pub(super) fn has_halted(&self) -> bool {
        self.session.halted_at().is_some()
    }

    pub(super) fn items(&self, page: Page) -> Vec<Item> {
        let mut items = Vec::new();
        if page != Page::Main {
            items.extend(Control::VARIANTS.iter().copied().map(Item::Bind));
            items.insert(KEY_ROWS - 1, Item::Back);
            items.push(Item::DefaultKeys);
            return items;
        }
        if self.has_halted() {
            items.extend([Item::SaveReplay, Item::Restart, Item::FullScreen]);
        } else {
            items.extend([Item::Resume, Item::Restart, Item::Volume, Item::Keys]);
            items.extend(self.takes_text().then_some(Item::Keyboard));
            items.extend([Item::FullScreen, Item::SaveReplay]);
        }
        items.extend(self.offers_quit.then_some(Item::Quit));
        items
    }

    fn takes_text(&self) -> bool {
        self.session.project.mentions.keyboard || self.session.machine().hardware.waits_for_typing()
    }

    pub(super) fn open_menu(&mut self, menu: Menu) {
        self.session.controls.release_all();
        self.notices.remove(Topic::Hint);
        self.menu = Some(menu);
    }

    fn turn_to(&mut self, page: Page, item: Item) {
        let selected = self.items(page).iter().position(|&it| it == item).unwrap_or(0);
        self.menu = Some(Menu { page, selected, deaf_ticks: 0 });
    }

    /// Goes back a step, as Esc does.
    pub(super) fn back_out(&mut self) {
        match self.menu.as_ref().map(|menu| menu.page) {
            Some(Page::Binding(control)) => self.turn_to(Page::Keys, Item::Bind(control)),
            Some(Page::Keys) => self.turn_to(Page::Main, Item::Keys),
            Some(Page::Main) if !self.has_halted() => self.menu = None,
            _ => {}
        }
    }

    pub(super) fn menu_key(&mut self, key: Key, stroke: Stroke) {
        let Some(&Menu { page, selected, deaf_ticks: 0 }) = self.menu.as_ref() else { return };
        if let Page::Binding(control) = page {
            if stroke == Stroke::First {
                if let Err(NeededBy(other)) = self.preferences.bind(key, control) {
                    let other = control_name(other);
                    self.notices.add(Notice::hint(format!("{other} has only {key}, so keeps it")));
                }
                self.back_out();
            }
            return;
        }
        let items = self.items(page);
        let step = |by: usize| items[(selected + by) % items.len()];
        let item = step(0);
        // The usual keys work whatever they are bound to, so that no binding can lock a player out.
        let control = match key {
            Key::Up | Key::PadUp => Some(Control::Up),
            Key::Down | Key::PadDown => Some(Control::Down),
            Key::Left | Key::PadLeft => Some(Control::Left),
            Key::Right | Key::PadRight => Some(Control::Right),
            Key::Enter | Key::Space | Key::PadEast | Key::PadSouth => Some(Control::A),
            _ => self.preferences.control(key),
        };
        match control {
            Some(Control::Up | Control::StickUp) => self.turn_to(page, step(items.len() - 1)),
            Some(Control::Down | Control::StickDown) => self.turn_to(page, step(1)),
            Some(Control::Left | Control::Right | Control::StickLeft | Control::StickRight)
                if page == Page::Keys =>
            {
                self.turn_to(page, step(KEY_ROWS));
            }
            Some(Control::Left | Control::StickLeft) if item == Item::Volume => {
                self.turn_volume(-1)
            }
            Some(Control::Right | Control::StickRight) if item == Item::Volume => {
                self.turn_volume(1)
            }
            Some(Control::A) if stroke == Stroke::First => self.choose(item),
            _ => {}
        }
    }

    pub(super) fn choose(&mut self, item: Item) {
        match item {
            Item::Resume => self.menu = None,
            Item::Restart => self.restart(),
            Item::Volume => {}
            Item::Keys => self.turn_to(Page::Keys, Item::Back),
            Item::Keyboard => {
                self.keyboard.open();
                self.menu = None;
            }
            Item::FullScreen => self.platform.toggle_full_screen(),
            Item::SaveReplay if self.session.export_progress().is_some() => {}
            Item::SaveReplay => self.session.export(ExportKind::ReplayForAuthor),
            Item::Quit => self.has_quit = true,
            Item::Bind(control) => self.turn_to(Page::Binding(control), item),
            Item::DefaultKeys => self.preferences.reset_keys(),
            Item::Back => self.turn_to(Page::Main, Item::Keys),
        }
    }

    pub(super) fn turn_volume(&mut self, steps: i32) {
        self.preferences.volume = (self.preferences.volume + steps * VOLUME_STEP).clamp(0, 100);
    }

    fn restart(&mut self) {
        // A replay that is being made belongs to the old session.
        self.session.close();
        self.settle();
        match Project::of_package(self.platform.clone(), self.package.clone()) {
            Ok(mut project) => {
                let files = self.session.machine().hardware.files.clone();
                project.inherit_unstored_saves(&mut self.session.project, &files);
                let frame_limit = self.session.frame_limit;
                self.session = Session::new(project);
                self.session.frame_limit = frame_limit;
                self.keyboard = ScreenKeyboard::for_player();
                self.menu = None;
            }
            Err(error) => self.notices.add(Notice::failure(&error)),
        }
    }
}
