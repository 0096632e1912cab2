//! Which of the game's saves are stored: those of each frame that runs for the first time on its
//! code. Going over frames again stores nothing, so a rewind takes no save back.

use super::Session;
use crate::cart::Files;
use crate::machine::Machine;

/// The furthest moment whose saves have been handed to the project.
pub(super) struct Frontier {
    frame: u64,
    files: Files,
}

impl Frontier {
    pub fn at(machine: &Machine) -> Self {
        Self { frame: machine.frame(), files: machine.hardware.files.clone() }
    }
}

impl Session {
    /// Whether the next frame of the log has yet to run on the present code.
    pub(super) fn is_at_frontier(&self) -> bool {
        self.frame() >= self.frontier.frame
    }

    /// Stores what the frame that has just run has saved, given the files before it.
    pub(super) fn store_saves_of_frame(&mut self, before: &Files) {
        let machine = self.timeline.machine();
        self.project.flush_saves(&machine.hardware.files, before);
        self.frontier = Frontier::at(machine);
    }

    /// A seek may have run frames for the first time.
    pub(super) fn store_saves_of_seek(&mut self) {
        if self.frame() > self.frontier.frame {
            self.store_saves_of_jump(&self.frontier.files.clone());
        }
    }

    /// Stores what the game has saved differently from the one that it has just taken the place of.
    pub(super) fn store_saves_of_jump(&mut self, replaced: &Files) {
        let machine = self.timeline.machine();
        self.project.flush_saves_of_jump(&machine.hardware.files, replaced);
        self.frontier = Frontier::at(machine);
    }
}
