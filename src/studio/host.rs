//! What the studio asks of the world outside.

use anyhow::Result;

use super::editor::{Clipboard, Draft};
use super::notices::Notice;
use super::shelf::Listing;
use crate::cart::{Cart, Files};
use crate::chips::sound::Sound;
use crate::machine::{Machine, Setup};
use crate::replay::Timeline;

/// All that decides a run but its inputs.
#[derive(Clone)]
pub struct Game {
    pub cart: Cart,
    pub setup: Setup,
}

impl Game {
    pub fn machine(&self) -> Machine {
        Machine::new(&self.cart, &self.setup)
    }
}

#[derive(Clone, Copy)]
pub enum Request<'a> {
    Listed(&'a Listing),
    /// A small working game of this name, made in the working folder.
    Created(&'a str),
    /// A program beside the present one.
    Sibling(&'a str),
    /// The present cart, with its files and saved data as they are now.
    Again,
    /// An empty program that has no file yet.
    Blank,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    Screenshot,
    Gif,
    Replay,
    /// A replay that ends in the error that has just happened.
    Crash,
}

pub trait Host: Clipboard {
    /// Whether more work fits in this frame of the window.
    fn has_time(&self) -> bool;
    /// Writes to the terminal.
    fn tell(&mut self, text: &str);
    /// What PRINT has written at the prompt.
    fn print(&mut self, text: &str);
    /// What the host has had to say since it was last asked.
    fn take_notices(&mut self) -> Vec<Notice>;
    fn settings_path(&self) -> String;
    /// `volume` is in per cent.
    fn play(&mut self, sound: &Sound, volume: i32);

    fn shelf(&mut self) -> Vec<Listing>;
    /// A cart to look at, with no saved data.
    fn preview(&mut self, listing: &Listing) -> Option<Cart>;
    /// From now on, everything below is about this cart.
    fn open(&mut self, request: Request) -> Result<Game>;

    /// After each frame that is shown. `before` is given if the player played it: what the cart
    /// has saved since then is kept.
    fn frame_ran(&mut self, machine: &Machine, before: Option<&Files>);
    /// Writes what a line at the prompt has saved into the cart's own folder.
    fn keep_in_folder(&mut self, files: &Files, before: &Files) -> Result<()>;
    /// It goes on in [`work`](Self::work), and ends in a notice.
    fn export(&mut self, export: Export, game: &Game, timeline: &Timeline);
    /// Works on the exports while there is time. Returns how far along the first one left is.
    fn work(&mut self) -> Option<f32>;

    /// Whether a file of the cart is worth reading again.
    fn may_have_changed(&mut self, cart: &Cart, name: &str) -> bool;
    /// Saves a file of the cart. A cart with no folder is given one, and is returned.
    fn save(&mut self, cart: &Cart, name: &str, draft: &Draft) -> Result<Option<Cart>>;
    /// Keeps the unsaved text of a file safe from a crash, or forgets it.
    fn keep_draft(&mut self, name: &str, draft: Option<&Draft>);
    fn kept_draft(&mut self, name: &str) -> Option<Draft>;
}
