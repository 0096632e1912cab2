//! The studio's tools. Each is a [`Pane`] in a folder of its own, and a line of [`PANES`].

pub mod animation;
mod assets;
pub mod code;
pub mod debugger;
mod effects;
pub mod files;
mod globals;
pub mod help;
mod inspector;
mod keyboard;
mod map;
mod music;
mod paint;
pub mod prompt;
mod reference;
pub mod shelf;

use std::fmt;

use super::context::Context;
use crate::analysis::FilePosition;
use crate::platform::{Area, Key, Point};
use crate::session::{Deadline, SessionEvent};
use crate::ui::screens::Screens;
use crate::ui::{TextInput, Ui};

/// Every pane, in the order of the bar, the menu and the list of keys.
pub static PANES: &[&PaneKind] = &[
    &code::KIND,
    &files::KIND,
    &inspector::KIND,
    &assets::KIND,
    &animation::KIND,
    &prompt::KIND,
    &keyboard::KIND,
    &debugger::KIND,
    &shelf::KIND,
    &help::KIND,
    &reference::KIND,
];

/// What the shell knows of a pane. From this come its command, keys, button and help.
#[derive(Debug)]
pub struct PaneKind {
    /// The name of its command in the settings, and the first part of its widgets' names.
    pub name: &'static str,
    /// What its button in the bar says. With no title, it has none.
    pub title: &'static str,
    /// Its line in the menu and in the list of keys.
    pub help: &'static str,
    /// The keys that open it, unless the settings say otherwise.
    pub keys: &'static [&'static str],
    /// The keys that work inside it, each with what it does.
    pub own_keys: &'static [(&'static str, &'static str)],
    pub dock: Dock,
    pub create: fn() -> Box<dyn Pane>,
}

impl PartialEq for PaneKind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for PaneKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Where a pane goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dock {
    /// Beside the game. One such pane is open at a time.
    Side,
    /// Beside the game if that place is free, and otherwise under it. It never has the keys.
    Spare,
    /// Under the game.
    Drawer,
    /// Under the game. It never has the keys.
    Tray,
    /// In place of everything else. The game stands still.
    Screen,
    /// Over everything else, until the next command. The game stands still.
    Dialog,
}

impl Dock {
    /// Whether a pane there gets the keys when it is opened or clicked, and keeps them until they are moved.
    pub fn takes_focus(self) -> bool {
        matches!(self, Self::Side | Self::Drawer)
    }

    /// Whether a pane there makes sense only with the game in view.
    pub fn needs_game(self) -> bool {
        matches!(self, Self::Spare | Self::Drawer | Self::Tray)
    }
}

/// What a pane that has the keys wants of them.
#[derive(PartialEq)]
pub enum KeyUse {
    /// It takes text, so a command on a plain key does nothing.
    Typing,
    /// It takes only the keys that are no command.
    Choosing,
    /// The keys go to the program.
    Program,
}

/// A tool. Only [`show`](Self::show) is required.
#[expect(unused_variables)]
pub trait Pane {
    /// Draws the pane, and acts on what the pointer does to its widgets.
    fn show(&mut self, ui: &mut Ui, area: Area, context: &mut Context);

    /// Draws over the game's screens, while the pane is open.
    fn show_over_game(&mut self, ui: &mut Ui, screens: Screens, context: &mut Context) {}

    /// The user clicked this pixel of the game's picture, while the pane is open.
    fn game_clicked(&mut self, pixel: Point, context: &mut Context) {}

    fn key_use(&self, context: &Context) -> KeyUse {
        KeyUse::Typing
    }

    /// Takes a key or text, while the pane has the keys.
    fn input(&mut self, input: TextInput, context: &mut Context) {}

    /// A key has come up, while the pane has the keys.
    fn key_released(&mut self, key: Key) {}

    /// The window has lost the keyboard, so the keys that are down will not be heard to come up.
    fn all_keys_released(&mut self) {}

    /// Backs out of something inside the pane on Esc. Returns whether there was anything.
    fn dismiss(&mut self, context: &mut Context) -> bool {
        false
    }

    /// The pane was asked for, whether or not it was open.
    fn opened(&mut self, context: &mut Context) {}

    fn closed(&mut self, context: &mut Context) {}

    /// A sixtieth of a second passes, while the pane is open.
    fn tick(&mut self, deadline: &Deadline, context: &mut Context) {}

    /// Hears of an event of the session, whether or not the pane is open.
    fn observe(&mut self, event: &SessionEvent, context: &mut Context) {}

    /// Turns to a file, which is made if there is none. `None` if this is not the pane for it.
    fn edit_file(&mut self, name: &str, context: &mut Context) -> Option<anyhow::Result<()>> {
        None
    }

    /// Goes to a place in a file. Returns whether this pane is the one for that file.
    fn reveal(&mut self, position: &FilePosition, context: &mut Context) -> bool {
        false
    }
}
