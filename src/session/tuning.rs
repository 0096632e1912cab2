//! Tuning: the game follows the editor's text while a number is dragged, and nothing is saved.

use super::patching::Cause;
use super::{EditOutcome, Session};
use crate::replay::Placement;

/// The state of the latest drag or nudge.
#[derive(Default)]
pub struct Tuning {
    /// Whether the text has changed since it was last sent to be merged.
    is_due: bool,
    /// Whether this drag has its event on the timeline, for its next step to replace.
    has_event: bool,
    was_refused: bool,
    /// Whether the last text sent to be merged differed from the files.
    is_unsaved: bool,
}

impl Tuning {
    pub fn note_applied(&mut self) {
        self.has_event = true;
        self.was_refused = false;
    }

    /// Returns whether that is news, which it is not at each step of one drag.
    pub fn note_refused(&mut self) -> bool {
        !std::mem::replace(&mut self.was_refused, true)
    }
}

impl Session {
    /// Merges the editor's text into the game in the next tick, as a new event on the timeline.
    pub(crate) fn begin_tuning(&mut self) {
        self.tuning = Tuning { is_due: true, ..Tuning::default() };
    }

    /// Merges the editor's text again, in place of what the same drag has merged so far.
    pub(crate) fn continue_tuning(&mut self) {
        self.tuning.is_due = true;
    }

    pub(super) fn follow_tuning(&mut self) {
        if self.timeline.is_editing() {
            return;
        }
        // Text that has been typed back to what its file holds leaves nothing to save, so no save
        // would ever take the tuned value out of the game.
        if self.tuning.is_unsaved && !self.tuning.is_due && !self.project.has_modified_documents() {
            self.begin_tuning();
        }
        if !std::mem::take(&mut self.tuning.is_due) {
            return;
        }
        self.tuning.is_unsaved = self.project.has_modified_documents();
        let placement =
            if self.tuning.has_event { Placement::ReplaceLatest } else { Placement::Add };
        match self.project.edited_cart() {
            Ok(cart) => self.start_merge(cart, Cause::Unsaved, Vec::new(), placement),
            Err(error) => self.report_edit(EditOutcome::Unreadable(error)),
        }
    }

    /// To be called when the game is given the files as they are on disk.
    pub(super) fn end_tuning(&mut self) {
        self.tuning = Tuning::default();
    }
}
