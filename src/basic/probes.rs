//! Which statements the compiler puts a probe before. `vm/watch.rs` says what probes do.

use super::tree::{Action, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// Notes whether the program is in the watched region.
    Position,
    /// Also notes that the statement ran, and what called it.
    Load(Cue),
    /// Pauses the program if it has entered or left the watched region.
    Step,
    /// As `Step`, and also tells the host where the program is.
    Announce,
}

/// Why a statement is taken for a part of set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// It loads something, as READ does.
    Loading,
    /// It begins a DEF or a subroutine that sets a scene up.
    Entry,
    /// It begins a DEF or a subroutine that is always called by an `Entry` routine or a change of scene.
    InnerEntry,
    /// It begins a branch that a flag lets run only once.
    Latch,
    /// It assigns the variable by which a game's one loop picks its scene.
    SceneChange,
}

/// For each routine of a program, the probe before each of its statements.
pub type Landmarks = Vec<Vec<Option<Probe>>>;

#[derive(Clone, Copy, Default)]
pub enum Probes {
    #[default]
    Nowhere,
    /// At the few statements that this function picks.
    AtLandmarks(fn(&Program) -> Landmarks),
    /// A [`Probe::Announce`] at the statements that this function picks, and a [`Probe::Step`] at
    /// all others.
    Everywhere(fn(&Action) -> bool),
}
