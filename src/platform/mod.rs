//! What egao needs from the computer that it runs on.
//!
//! A [`Platform`] offers storage, clocks, sound and a log, and knows nothing of carts. Its window
//! drives an [`App`] with [`Event`]s, and shows the app's [`Frame`]s.

mod area;
#[cfg(not(target_arch = "wasm32"))]
pub mod desktop;
mod event;
mod frame;
pub mod memory;
mod storage;
#[doc(hidden)]
pub mod web;

pub use area::{Area, Point};
pub use event::{Chord, Event, Key, Keystroke, Modifiers, MouseButton};
pub use frame::{Frame, Scaling, Viewport};
pub use storage::{Access, EntryKind, Lock, Metadata, SharedStorage, Storage, Urgency};

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use chrono::NaiveDateTime;

use crate::chips::sound::Sound;

/// The folder within [`Platform::user_folder`] that holds what carts save. A browser rations it.
pub(crate) const SAVES: &str = "saves";

/// The services of a computer: a desktop, a browser, or a stand-in that lives in memory.
pub trait Platform {
    /// The files.
    fn storage(&self) -> &SharedStorage;
    /// The folder that new carts, replays and pictures go in.
    fn working_folder(&self) -> PathBuf;
    /// The per-user folder for settings, saved data and recovery copies. It may not exist yet.
    fn user_folder(&self) -> Result<PathBuf>;
    /// The executable that is running, on a platform that has one.
    fn own_program(&self) -> Option<PathBuf> {
        None
    }
    /// Whether the user can reach the storage's files by their paths. In a browser nobody can.
    fn has_visible_files(&self) -> bool {
        true
    }
    /// Whether a file that is handed to the user may never arrive. A site can forbid the downloads
    /// of a page that it has in a frame, and the page is not told.
    fn may_block_downloads(&self) -> bool {
        false
    }

    /// The time since the platform started. It never goes back.
    fn elapsed(&self) -> Duration;
    /// The date and time on the user's clock, in whole seconds.
    fn local_time(&self) -> NaiveDateTime;
    /// A seed that differs from call to call.
    fn random_seed(&self) -> u32;

    /// Writes a line for the user to the terminal.
    fn log(&self, line: &str);
    /// Passes on what a program has printed.
    fn print(&self, text: &str);
    /// Plays the frame of sound that the chip has just made. `gain` is from 0 to 1.
    fn play(&self, sound: &Sound, gain: f32);
    /// Puts text on the clipboard. It comes back as [`Event::Paste`].
    fn copy(&self, text: &str);
    /// Makes the window fill the screen, or puts it back.
    fn toggle_full_screen(&self);
    /// Whether the window has the screen's size in place of its own.
    fn is_full_screen(&self) -> bool {
        false
    }
    /// Hands the user a file, as a browser's download does. It replaces no other, so it may get
    /// another name. Returns its path, or its name where that is all that is known.
    fn give_file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf>;
}

/// What a window runs.
pub trait App {
    /// Takes something that the user did.
    fn handle(&mut self, event: Event);
    /// Does the work that is due by the platform's clock.
    fn update(&mut self);
    /// The value of [`Platform::elapsed`] at which more work is due.
    fn next_update(&self) -> Duration;
    /// Lets the time pass until the next update. `sleep_until` takes a value of [`Platform::elapsed`].
    fn wait(&mut self, sleep_until: &dyn Fn(Duration)) {
        sleep_until(self.next_update());
    }
    /// Whether the app only waits for the user, so that its next few updates may come late and together.
    fn is_idle(&self) -> bool {
        false
    }
    /// Brings the picture of a window of this size up to date.
    fn draw(&mut self, size: (usize, usize), scaling: Scaling) -> Frame<'_>;
    /// As [`draw`](Self::draw), but it saves effort while the user does nothing: what changes by
    /// itself outside the game may be shown a moment late. `None` means that the window can stay as it is.
    fn draw_sparingly(&mut self, size: (usize, usize), scaling: Scaling) -> Option<Frame<'_>> {
        Some(self.draw(size, scaling))
    }
    /// Whether a text field has the keys, so that a middle click may paste into it.
    fn is_editing_text(&self) -> bool {
        false
    }
    /// The window's title.
    fn title(&self) -> String;
    /// Whether the window should close.
    fn has_quit(&self) -> bool;
}
