//! What a session reports. These are data: the words for them are in `studio/messages.rs`.

use std::path::PathBuf;
use std::rc::Rc;

use super::DebugEvent;
use crate::analysis::FilePosition;
use crate::basic::{Error, Location};
use crate::cart::Notice;
use crate::live::{Applied, Refusal};
use crate::project::ProjectEvent;

/// Something that has happened in a [`Session`](super::Session).
#[derive(Debug)]
pub enum SessionEvent {
    /// A cart was opened, in place of any earlier one.
    Opened,
    /// The same cart started again.
    Restarted,
    /// A frame ran, and used this share of its budget of work.
    FrameRan(f32),
    /// The program halted with an error.
    ProgramFailed(Rc<Error>),
    /// The program reached a STOP, and the session is paused there.
    ProgramStopped(Location),
    /// The program came to its end.
    ProgramEnded,
    /// A replay ran out of inputs, so the player has the controls.
    ReplayEnded,
    /// The player took the controls from a replay by pressing a button, or has them back after a rewind.
    ControlsTaken,
    /// What became of a save.
    Edit(EditOutcome),
    /// A screenshot, GIF or replay was written.
    Exported(ExportOutcome),
    /// An answer to a line at the prompt.
    Direct(DirectReply),
    /// The debugger has moved, or found nowhere to move to.
    Debug(DebugEvent),
    /// Something happened to the cart's files.
    Project(ProjectEvent),
    /// The cart lacks a file that it loads, or has a setting that is ignored.
    CartWarning(Notice),
    /// A cart could not be opened, or a file could not be written.
    CommandFailed(anyhow::Error),
}

/// How the running game stands to its files after a save.
#[derive(Debug)]
pub enum EditOutcome {
    /// No document had changes.
    NothingToSave,
    /// A document could not be written, and still has its edits.
    NotSaved(anyhow::Error),
    /// A program's file cannot be read as text. The old code runs on.
    Unreadable(anyhow::Error),
    /// A number was tuned while this file differs both in the editor and on disk. The game keeps
    /// the disk's text.
    InConflict(String),
    /// The running game could not take the changes. The old code runs on.
    Refused(Refusal),
    /// The program was not running, so it was started on these changed files.
    Started(Vec<String>),
    /// So many frames of input were played again on the new code.
    Replayed(u64),
    /// The running game took the changes.
    Applied {
        /// The files that changed.
        files: Vec<String>,
        /// Whether any of those is a program.
        has_code: bool,
        /// What the change did to the game.
        applied: Applied,
        /// Whether the game went back to the frame before an error.
        resumed: bool,
    },
}

/// A file that an export wrote.
#[derive(Debug)]
pub enum ExportOutcome {
    /// A screenshot or a GIF.
    Picture(PathBuf),
    /// A replay that the user asked for.
    Replay {
        /// Where it is.
        path: PathBuf,
        /// How long it is.
        frames: u64,
        /// Whether it ends in a BASIC error.
        ends_in_error: bool,
        /// The first frame at which it differs from the play, as it may after edits.
        first_difference: Option<u64>,
    },
    /// The replay that an error leaves behind.
    Crash {
        /// Where it is.
        path: PathBuf,
        /// Whether it still ends in the error, without the edits that were made during play.
        ends_in_error: bool,
    },
}

/// What DIRECT mode answers.
#[derive(Debug)]
pub enum DirectReply {
    /// The line printed this.
    Printed(String),
    /// The line failed.
    Refused(Rc<Error>),
    /// This part of the line did not run, because what comes before it is still running.
    LeftOut(String),
    /// LIST asks for the editor, at a place if it named one.
    List(Option<FilePosition>),
    /// LIST was given something other than a line.
    BadListArgument,
    /// LIST named a slot whose text has no file.
    NoFile(String),
    /// LOAD opened this program.
    Loaded(String),
    /// SAVE wrote the program under this name.
    SavedAs(String),
    /// RUN or CONT set the game going.
    Resumed,
}
