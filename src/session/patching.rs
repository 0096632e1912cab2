//! Saving, and putting changed files into the running game.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{EditOutcome, InputSource, Session, SessionEvent, TransportCommand};
use crate::basic::{ErrorKind, Status};
use crate::cart::Store;
use crate::live::{self, Rejected};
use crate::machine::check::compile;

/// Saved changes that the machine has not taken.
#[derive(Default)]
pub struct PendingEdits {
    /// The files that have changed since the cart last compiled.
    files: BTreeSet<String>,
    /// The store of a cart that the machine would not take, so that it is not tried in every frame.
    refused: Option<Rc<Store>>,
    /// Whether the cart does not compile for want of an included file, which may yet appear.
    pub awaits_include: bool,
}

impl Session {
    /// Saves every modified document, and patches the running game.
    pub(crate) fn save(&mut self) {
        match self.project.save() {
            Ok(saved) if saved.is_empty() => self.report_edit(EditOutcome::NothingToSave),
            Ok(saved) => self.apply(saved),
            Err(error) => self.report_edit(EditOutcome::NotSaved(error)),
        }
    }

    /// Saves, and starts the cart again. Returns whether it could.
    pub fn restart(&mut self) -> bool {
        let is_ready = self.save_and_reload();
        if is_ready {
            self.start_again();
        }
        is_ready
    }

    /// Saves, and runs the inputs so far on the new code.
    pub(crate) fn replay_on_new_code(&mut self) {
        if self.save_and_reload() {
            self.start_rerun();
        }
    }

    /// Returns whether the edits were written and compile.
    pub(super) fn save_and_reload(&mut self) -> bool {
        if let Err(error) = self.project.save_edited() {
            self.report_edit(EditOutcome::NotSaved(error));
            return false;
        }
        self.reload()
    }

    pub(super) fn follow_files(&mut self) {
        let mut changed = self.project.poll(self.timeline.machine());
        if changed.is_empty()
            && self.pending.awaits_include
            && self.project.is_slow_round()
            && let Ok(cart) = self.project.cart().reload([])
            && cart.source().is_ok()
        {
            changed.push(cart.entry);
        }
        if !changed.is_empty() {
            self.apply(changed);
        }
    }

    /// Takes the files as they are now for the cart. Returns whether they compile.
    fn reload(&mut self) -> bool {
        self.pending.awaits_include = false;
        let cart = match self.project.cart().reload([]) {
            Ok(cart) => cart,
            Err(error) => {
                self.report_edit(EditOutcome::Unreadable(error));
                return false;
            }
        };
        if let Err(error) = compile(&cart) {
            self.pending.awaits_include = error.kind == ErrorKind::LoadFailed;
            self.report_edit(EditOutcome::Rejected(error.into()));
            return false;
        }
        self.project.config.cart = cart;
        self.pending.files.clear();
        true
    }

    fn apply(&mut self, changed: Vec<String>) {
        self.pending.files.extend(changed);
        let files = Vec::from_iter(self.pending.files.iter().cloned());
        let frame = self.frame();
        let is_replaying = self.transport.source() == InputSource::Log;
        let has_failed = matches!(self.machine().status(), Status::Failed(_));
        let has_ended = matches!(self.machine().status(), Status::Ended);
        let has_code = files.iter().any(|name| self.project.is_code(name));
        // With no old code to keep running, the error's card is what tells of a new mistake.
        let never_started = has_failed && frame == 0 && !is_replaying;
        if !self.reload() && !never_started {
            return;
        }
        if is_replaying {
            self.start_rerun();
        } else if has_ended && has_code || has_failed && frame <= 1 {
            self.start_again();
            if self.machine().is_running() {
                self.report_edit(EditOutcome::Started(files));
            }
        } else {
            self.patch(files);
        }
    }

    /// After a rewind to before an edit, the files are newer than the code in the machine.
    pub(super) fn catch_up_with_edits(&mut self) {
        let is_latest = |store: &Rc<Store>| Rc::ptr_eq(store, &self.project.cart().store);
        let has_been_tried = self.pending.refused.as_ref().is_some_and(is_latest);
        let in_machine = self.machine().hardware.files.store();
        if !is_latest(in_machine) && !has_been_tried {
            self.patch(in_machine.files_changed());
        }
    }

    /// A game that has failed goes on from the frame before its error.
    fn patch(&mut self, files: Vec<String>) {
        let resumed = matches!(self.machine().status(), Status::Failed(_));
        if resumed {
            let before_error = self.frame() - 1;
            self.timeline.seek(before_error);
        }
        let cart = self.project.cart().clone();
        let store = cart.store.clone();
        let patched = self.timeline.edit(move |machine| live::patch(machine, &cart));
        self.pending.refused = patched.is_err().then(|| store.clone());
        // A fix that could not be applied must not run into the error again.
        if resumed && patched.is_err() {
            self.control(TransportCommand::Pause);
        }

        let has_code = files.iter().any(|name| self.project.is_code(name));
        let data = files.iter().filter(|name| !self.project.is_code(name)).cloned();
        let (pictures, stale): (Vec<_>, _) =
            data.partition(|name| self.machine().hardware.follows_picture(name));
        let damage = pictures.iter().find_map(|name| store.file(name).err());
        if !files.is_empty() {
            self.report_edit(match (patched, damage) {
                (Err(Rejected::Error(error)), _) => EditOutcome::Rejected(error),
                (Err(Rejected::NoMatch(place)), _) => EditOutcome::NoMatch(place),
                (Ok(_), Some(damage)) => EditOutcome::PictureDamaged(damage),
                (Ok(applied), None) => {
                    EditOutcome::Applied { files, has_code, applied, stale, resumed }
                }
            });
        }
        self.follow_machine();
    }

    fn report_edit(&mut self, outcome: EditOutcome) {
        self.emit(SessionEvent::Edit(outcome));
    }
}
