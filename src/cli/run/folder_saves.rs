//! `--write` with no window: each frame's saves go to the cart's folder, or the run stops.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::cart::Files;
use crate::machine::Machine;
use crate::platform::Platform;
use crate::platform::desktop::{Desktop, terminal};
use crate::project::{RunConfig, SaveFlusher, SaveTarget};

/// A write that fails is tried again after each of these pauses. On Windows, another program may
/// hold a file for a moment.
const PAUSES: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(250)];

pub struct FolderSaves {
    desktop: Desktop,
    flusher: SaveFlusher,
    /// The machine's files after the last frame.
    before: Files,
}

impl FolderSaves {
    pub fn new(config: &RunConfig, machine: &Machine) -> Result<Self> {
        let desktop = Desktop::default();
        let mut home = config.home(&desktop)?;
        home.note_program(&config.cart);
        let flusher = SaveFlusher::new(home, config);
        Ok(Self { desktop, flusher, before: machine.hardware.files.clone() })
    }

    pub fn write(&mut self, machine: &Machine) -> Result<()> {
        if !self.flusher.queue(&machine.hardware.files, &self.before, SaveTarget::Folder) {
            return Ok(());
        }
        self.before = machine.hardware.files.clone();
        let now = self.desktop.elapsed();
        let mut outcome = self.flusher.flush(now);
        for pause in PAUSES {
            if outcome.is_err() {
                std::thread::sleep(pause);
                outcome = self.flusher.flush(now);
            }
        }
        if outcome.is_err() && self.flusher.flush_to_layer(now).is_ok() {
            outcome =
                outcome.context("a save went to the per-user folder, where `egao saves` lists it");
        }
        for notice in self.flusher.notices.drain(..) {
            terminal::log(notice);
        }
        for unstored in self.flusher.unstored() {
            terminal::log(unstored);
        }
        outcome
    }
}
