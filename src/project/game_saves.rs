//! What an open project does about its game's saves: writing them, trying again, and telling the user.

use std::rc::Rc;

use super::save_flusher::all_saves;
use super::{Project, ProjectEvent, SaveNotice, SaveTarget};
use crate::cart::Files;
use crate::cart::file_index::Listed;

/// Saves that have failed are tried again once in this many polls.
const RETRY_INTERVAL: u64 = 30;

impl Project {
    /// Keeps what a frame has saved, given the machine's files after and before it.
    pub(crate) fn flush_saves(&mut self, files: &Files, before: &Files) {
        if self.flusher.queue(files, before, self.save_target) {
            self.write_pending_saves();
        }
    }

    /// The first save that the user makes after a replay turns the run into their own game, with all
    /// that the replay had saved. Saved data that they already have is left alone.
    pub(crate) fn take_over_from_replay(&mut self, files: &Files, before: &Files) {
        let is_due = self.awaits_first_own_save && self.save_target == SaveTarget::Nowhere;
        if !is_due || Rc::ptr_eq(files.writes(), before.writes()) {
            return;
        }
        self.awaits_first_own_save = false;
        if self.home().layer().paths().is_empty() {
            self.save_target = SaveTarget::Layer;
            self.flusher.queue_all(before, SaveTarget::Layer);
        } else {
            self.events.push(ProjectEvent::ReplaySavesNotKept);
        }
    }

    /// Takes over what an earlier run of the same game could not store, given its machine's files.
    pub(crate) fn inherit_unstored_saves(&mut self, earlier: &mut Project, files: &Files) {
        if self.save_target == SaveTarget::Nowhere {
            self.config.cart = self.cart().with_saves(all_saves(files));
        }
        self.flusher.take_pending_of(&mut earlier.flusher);
        self.save_failure = earlier.save_failure.take();
        self.config.cart = self.flusher.cover_with_pending(self.cart());
    }

    /// Keeps what a game has saved in frames that ran out of sight, as they do for F6, given its
    /// files and those of the game that it replaces.
    pub(crate) fn flush_saves_of_jump(&mut self, files: &Files, replaced: &Files) {
        if self.flusher.queue_jump(files, replaced, self.save_target) {
            self.write_pending_saves();
        }
    }

    /// Writes what a line at the prompt has saved into the cart's own folder, if it has one.
    pub(crate) fn write_to_folder(&mut self, files: &Files, before: &Files) {
        let has_folder = self.config.location.writable_folder().is_some();
        let target = if has_folder { SaveTarget::FolderByHand } else { SaveTarget::Layer };
        if self.flusher.queue(files, before, target) {
            self.save_failure = None;
            self.write_pending_saves();
        }
    }

    pub(super) fn retry_saves_if_due(&mut self) {
        if self.polls.is_multiple_of(RETRY_INTERVAL) {
            self.write_pending_saves();
        }
    }

    /// A failure is reported once, however often it is repeated.
    pub(crate) fn write_pending_saves(&mut self) {
        if !self.flusher.has_pending() {
            return;
        }
        self.watch_folder();
        let outcome = self.flusher.flush(self.platform.elapsed());
        self.report_flush();
        match outcome {
            Ok(()) if self.save_failure.is_some() => {
                self.save_failure = None;
                self.events.push(ProjectEvent::Saves(SaveNotice::CaughtUp));
            }
            Ok(()) => {}
            Err(error) => {
                if self.save_failure.is_none() {
                    self.events.push(ProjectEvent::SaveFailed(anyhow::anyhow!("{error:#}")));
                }
                self.save_failure = Some(error);
            }
        }
    }

    pub(super) fn report_flush(&mut self) {
        self.events.extend(self.flusher.notices.drain(..).map(ProjectEvent::Saves));
        let changes = std::mem::take(&mut self.flusher.changes);
        if !changes.is_empty() {
            self.events.push(ProjectEvent::FolderChanged(changes));
        }
        self.show_own_writes();
    }

    /// The game does not take its own write for an edit, but an open document must show it.
    fn show_own_writes(&mut self) {
        let Some(root) = self.config.view.root() else { return };
        for index in 0..self.documents.len() {
            let name = &self.documents[index].name;
            if self.config.view.hides(name)
                && let Ok(file) = self.storage().read(&root.join(name))
            {
                self.update_document(index, &file);
            }
        }
    }

    /// Tells the user if the file at a path, which has just changed, now hides a save.
    pub(super) fn report_outdated_save(&mut self, path: &str) {
        if self.save_target == SaveTarget::Nowhere {
            return;
        }
        let Some(bytes) = self.watched.contents(path) else { return };
        let layer = self.home().layer();
        let saves: Vec<_> =
            Listed::new(path, bytes).names().filter_map(|it| layer.get(&it)).collect();
        if saves.is_empty() {
            return;
        }
        let Ok(folder) = self.config.location.store(self.storage()) else { return };
        let notices =
            saves.iter().filter_map(|saved| SaveNotice::outdated(self.home(), saved, &folder));
        let events: Vec<_> = notices.map(ProjectEvent::Saves).collect();
        self.events.extend(events);
    }
}
