//! Keeps a project's documents in step with its files and with their recovery copies.

use std::time::Duration;

use anyhow::Result;

use super::recovery::StoredDraft;
use super::text_content::decode_text;
use super::{CartHome, CartLocation, Document, Project, ProjectEvent};
use crate::basic::{SLOTS, Status};
use crate::cart::limits::FILE_BYTES;
use crate::cart::{Cart, bundled};
use crate::machine::Machine;
use crate::text::Buffer;

/// Files that are not programs are looked at once in this many polls.
const SLOW_ROUND: u64 = 10;
const SHORTEST_LOOK_INTERVAL: Duration = Duration::from_millis(2);
/// Drafts are autosaved this many polls after an edit, and at every so many if edits keep coming.
const AUTOSAVE_PAUSE: u64 = 10;
const AUTOSAVE_INTERVAL: u64 = 120;

/// Which inputs any of the program's text could read.
#[derive(Default)]
pub struct InputsMentioned {
    pub keyboard: bool,
    pub stylus: bool,
}

impl InputsMentioned {
    fn add(&mut self, program: &str) {
        let program = program.to_ascii_uppercase();
        self.keyboard |= program.contains("INKEY$");
        self.stylus |= program.contains("TOUCH");
    }
}

impl Project {
    pub(crate) fn document(&self, name: &str) -> Option<&Document> {
        self.documents.iter().find(|document| document.name == name)
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.documents.iter().position(|document| document.name == name)
    }

    /// The text of an open file, with its unsaved edits. `name` is its path within the cart.
    pub fn text(&self, name: &str) -> Option<String> {
        Some(self.document(name)?.content::<Buffer>()?.text().into())
    }

    pub(crate) fn is_code(&self, name: &str) -> bool {
        self.programs.contains(name)
    }

    /// A number that changes whenever a document does, or one is opened.
    pub(crate) fn revision(&self) -> u64 {
        self.documents.iter().map(|document| document.content.revision() + 1).sum()
    }

    /// Each program's name and text, with its unsaved edits.
    pub(crate) fn program_texts(&self) -> Vec<(&str, String)> {
        let programs = self.documents.iter().filter(|document| self.is_code(&document.name));
        programs.filter_map(|it| Some((&*it.name, it.content::<Buffer>()?.text().into()))).collect()
    }

    /// The cart as it would be if every program were saved.
    pub(crate) fn edited_cart(&self) -> Result<Cart> {
        self.cart().reload(self.program_texts().iter().map(|(name, text)| (*name, &**text)))
    }

    /// The name of a program that has changed both in the editor and on disk, if any has.
    pub(crate) fn program_in_conflict(&self) -> Option<&str> {
        let mut conflicts = self.documents.iter().filter(|document| document.has_conflict());
        conflicts.find(|it| self.is_code(&it.name)).map(|document| &*document.name)
    }

    pub(crate) fn has_modified_documents(&self) -> bool {
        self.documents.iter().any(Document::is_modified)
    }

    /// To be called sixty times a second. Returns the files that hold something new.
    pub(crate) fn poll(&mut self, machine: &Machine) -> Vec<String> {
        self.polls += 1;
        if self.is_slow_round() {
            self.follow(machine);
        }
        self.autosave_if_due();
        self.watch_folder();
        self.retry_saves_if_due();
        if self.is_slow_round() && self.next_save_ready().is_none() {
            self.update_record_if_stale();
        }
        if self.is_folder_lost() {
            return Vec::new();
        }

        let now = self.platform.elapsed();
        // Ticks that were late come together, and one look at the programs serves for them all.
        if now < self.next_look && !self.is_slow_round() {
            return Vec::new();
        }
        self.next_look = now + SHORTEST_LOOK_INTERVAL;
        let mut changed = Vec::new();
        let due = self.watched.names().filter(|name| self.is_slow_round() || self.is_code(name));
        for name in Vec::from_iter(due.cloned()) {
            self.look_at(&name, now);
            if !self.watched.take_report(&name, now) {
                continue;
            }
            match self.index_of(&name).filter(|&index| self.follow_rename(index)) {
                Some(_) if self.is_entry_renamed => {}
                // The program that includes a renamed file has to be read again.
                Some(index) => changed.push(self.documents[index].name.clone()),
                None => changed.extend(self.read_again(&name).then_some(name)),
            }
        }
        changed
    }

    /// Notes any program that has begun to change. The next poll takes it up, if it has settled.
    pub(crate) fn look_at_programs(&mut self) {
        if self.is_folder_lost() {
            return;
        }
        let programs = self.watched.names().filter(|name| self.is_code(name));
        for name in Vec::from_iter(programs.cloned()) {
            self.look_at(&name, self.platform.elapsed());
        }
    }

    fn look_at(&mut self, name: &str, now: Duration) {
        if let Some(path) = self.cart().store.disk_path(name) {
            let metadata = self.config.view.as_storage().metadata(&path).ok();
            self.watched.look_at(name, metadata, now);
        }
    }

    /// The time from which a poll will take up a program that has just been saved.
    pub(crate) fn next_save_ready(&self) -> Option<Duration> {
        let times = self.programs.iter().filter_map(|name| self.watched.settles_at(name));
        times.min().filter(|_| !self.is_folder_lost())
    }

    /// Whether some program's file may be only half written.
    pub(crate) fn is_program_being_saved(&self) -> bool {
        if self.is_folder_lost() {
            return false;
        }
        let view = self.config.view.as_storage();
        self.programs.iter().any(|name| {
            let path = self.cart().store.disk_path(name);
            path.is_some_and(|path| self.watched.is_being_saved(name, view.metadata(&path).ok()))
        })
    }

    pub(crate) fn is_slow_round(&self) -> bool {
        self.polls.is_multiple_of(SLOW_ROUND)
    }

    /// Watches every file that the machine has read, and opens a document for each of its programs.
    pub(crate) fn follow(&mut self, machine: &Machine) {
        let files = &machine.hardware.files;
        self.watched.add_files_read(&self.config.cart.store);
        self.watched.add_files_read(files.store());

        let programs = (0..SLOTS).filter_map(|slot| machine.vm.program(slot));
        let mut sources: Vec<_> = programs.map(|program| &program.source).collect();
        if let Status::Failed(error) = machine.status() {
            sources.push(&error.location.source);
        }
        let compiled = sources.iter().flat_map(|source| source.files()).map(|file| &file.name);
        // A slot may hold a file that has not been compiled yet.
        let loaded = files.slots.iter().map(|slot| &slot.path);
        for name in compiled.chain(loaded) {
            if self.is_code(name) {
                continue;
            }
            let library = bundled::libraries().find(|(path, _)| path == name);
            let file = self.watched.contents(name).or(library.map(|(_, bytes)| bytes));
            // A slot that the program filled itself has no file.
            if let Some(text) = file.and_then(decode_text) {
                self.open_program(name, &text);
            }
        }
        if self.documents.is_empty() {
            let Cart { entry, program, .. } = self.cart().clone();
            self.open_program(&entry, &String::from_utf16_lossy(&program.text()));
        }
    }

    fn open_program(&mut self, name: &str, text: &str) {
        self.programs.insert(name.to_owned());
        self.mentions.add(text);
        if self.document(name).is_none() {
            self.add_document(Document::new(name, Buffer::new(text)));
        }
    }

    /// The document gets back any draft that a closed window left of it.
    pub(super) fn add_document(&mut self, mut document: Document) {
        if let Some((copy, draft)) = self.home().drafts().place(&document.name).recover() {
            document.recovery_copy = Some(copy);
            document.restore(&draft);
        }
        let path = self.config.view.root().map(|root| root.join(&document.name));
        if let Some(folder) = path.as_ref().and_then(|path| path.parent()) {
            self.storage().clear_unfinished(folder);
        }
        if document.is_modified() {
            let file = document.name.clone();
            self.events
                .push(ProjectEvent::DraftRestored { file, has_conflict: document.has_conflict() });
        }
        self.documents.push(document);
    }

    /// Returns whether the file holds something new.
    pub(super) fn read_again(&mut self, name: &str) -> bool {
        if !self.watched.read_again(self.config.cart.store.folder(), name) {
            return false;
        }
        let index = self.index_of(name);
        if let (Some(index), Some(file)) = (index, self.watched.contents(name).map(Vec::from)) {
            self.update_document(index, &file);
            self.is_record_stale = true;
        }
        self.report_outdated_save(name);
        true
    }

    /// A document's file now holds these bytes.
    pub(super) fn update_document(&mut self, index: usize, file: &[u8]) {
        let document = &mut self.documents[index];
        let plain = document.content.decode(file);
        let is_unreadable = plain.is_none();
        if plain.is_some_and(|plain| document.file_changed(plain)) && document.has_conflict() {
            self.events.push(ProjectEvent::Conflict(document.name.clone()));
        }
        // The game itself refuses a program that cannot be read.
        if !self.programs.contains(&document.name) && is_unreadable {
            self.events.push(ProjectEvent::Unreadable(document.name.clone()));
        }
        if !document.is_asset() {
            self.mentions.add(&decode_text(file).unwrap_or_default());
        }
    }

    /// A draft comes back with its file. If that has been renamed or deleted, the user is told of it.
    pub(super) fn report_stray_drafts(&mut self) {
        let Some(root) = self.config.view.root().filter(|_| !self.config.is_untitled()) else {
            return;
        };
        for StoredDraft { path, name, .. } in self.home().drafts().list() {
            // A draft from a subfolder may be that of another cart, which lies within this one.
            if !name.contains(['/', '\\']) && !self.storage().exists(&root.join(&name)) {
                self.events.push(ProjectEvent::StrayDraft { file: name, copy: path });
            }
        }
    }

    /// Opens the files that have drafts but that no program has used, such as one just made.
    pub(crate) fn open_other_drafts(&mut self) {
        let is_folder = matches!(self.config.location, CartLocation::Folder(_));
        for StoredDraft { name, .. } in self.home().drafts().list() {
            let Ok(file) = self.cart().store.folder().read(&name, FILE_BYTES) else { continue };
            // The files beside a lone program may be other programs, with drafts of their own.
            if (is_folder || file.is_empty())
                && self.document(&name).is_none()
                && let Some(text) = decode_text(&file)
            {
                self.open_text(&name, &text);
            }
        }
    }

    fn autosave_if_due(&mut self) {
        let revision = self.revision();
        let is_unchanged = revision == self.polled_revision;
        self.polls_since_edit = if is_unchanged { self.polls_since_edit + 1 } else { 0 };
        self.polled_revision = revision;
        if self.polls_since_edit == AUTOSAVE_PAUSE || self.polls.is_multiple_of(AUTOSAVE_INTERVAL) {
            self.autosave();
        }
    }

    /// Brings every recovery copy up to date, so that unsaved edits outlive a crash. A failure is
    /// reported once, and tried again at the next autosave.
    pub(crate) fn autosave(&mut self) {
        let outcome = self.write_recovery_copies();
        let was_failing = self.is_autosave_failing;
        self.is_autosave_failing = outcome.is_err();
        if !was_failing && let Err(error) = outcome {
            let error = error.context("unsaved text is not safe from a crash");
            self.events.push(ProjectEvent::Failed(error));
        }
    }

    /// One document's failure does not cost the others their copies.
    pub(super) fn write_recovery_copies(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for document in &mut self.documents {
            let written = write_recovery_copy(document, &self.flusher.home);
            outcome = outcome.and(written);
        }
        outcome
    }
}

fn write_recovery_copy(document: &mut Document, home: &CartHome) -> Result<()> {
    let revision = Some(document.content.revision());
    if document.autosaved_revision == revision {
        return Ok(());
    }
    if document.is_modified() {
        home.ensure_record()?;
        let copy = match document.recovery_copy.take() {
            Some(copy) => copy,
            None => home.drafts().place(&document.name).claim_unused()?,
        };
        let draft = document.draft();
        document.recovery_copy.insert(copy).write(&draft)?;
    } else if let Some(copy) = &document.recovery_copy {
        copy.remove()?;
        document.recovery_copy = None;
    }
    document.autosaved_revision = revision;
    Ok(())
}
