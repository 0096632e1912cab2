//! Writing what the user saves from an editor or the prompt, without losing what was there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::archive::Archive;
use super::document::fingerprint;
use super::run_view::RunView;
use super::{CartLocation, Document, Project, ProjectEvent, SaveTarget, find_home};
use crate::cart::limits::FILE_BYTES;
use crate::cart::{Cart, Folder, MANIFEST, container};
use crate::platform::{Access, EntryKind, SharedStorage, Urgency};

fn copy_out(
    from: &dyn Folder,
    subfolder: &str,
    storage: &SharedStorage,
    to: &Path,
    access: Access,
) -> Result<()> {
    for name in from.list(subfolder) {
        let path = format!("{subfolder}{name}");
        if name.ends_with('/') {
            copy_out(from, &path, storage, to, access)?;
        } else {
            let bytes = from.read(&path, FILE_BYTES)?;
            storage.write_as(&to.join(&path), &bytes, Urgency::Durable, access)?;
        }
    }
    Ok(())
}

impl Project {
    /// Writes every modified document, and returns their names. A cart that has no folder is
    /// given one, even if nothing in it has changed.
    pub(crate) fn save(&mut self) -> Result<Vec<String>> {
        let needs_folder = self.cart().store.folder().location().is_none();
        let entry = self.cart().entry.clone();
        self.save_where(|document| document.is_modified() || needs_folder && document.name == entry)
    }

    /// Writes the documents that were edited in this window. A restored draft is only on offer.
    pub(crate) fn save_edited(&mut self) -> Result<Vec<String>> {
        self.save_where(Document::is_edited)
    }

    /// One document's failure does not keep the others from being saved.
    pub(super) fn save_where(&mut self, is_due: impl Fn(&Document) -> bool) -> Result<Vec<String>> {
        // The files are read next, and another cart may have taken the folder's place.
        self.watch_folder();
        self.autosave();
        let mut saved = Vec::new();
        let mut outcome = Ok(());
        for index in 0..self.documents.len() {
            if !is_due(&self.documents[index]) {
                continue;
            }
            let written = self.save_document(index);
            let document = &mut self.documents[index];
            document.failed_revision = written.is_err().then(|| document.content.revision());
            saved.push(document.name.clone());
            outcome = outcome.and(written);
        }
        self.autosave();
        outcome.map(|()| saved)
    }

    fn save_document(&mut self, index: usize) -> Result<()> {
        self.follow_rename(index);
        let name = self.documents[index].name.clone();
        let has_gone = self.watched.last_seen(&name).is_some()
            && self
                .config
                .view
                .root()
                .is_some_and(|root| !self.storage().exists(&root.join(&name)));
        let file = self.write_document(index, &name, Some(self.documents[index].base))?;
        if has_gone {
            self.events.push(ProjectEvent::Recreated(name.clone()));
        }
        if let CartLocation::Untitled(path) = self.config.location.clone()
            && name == self.cart().entry
        {
            self.move_to(&path)?;
        }
        self.config.view.reveal(&name);
        self.update_document(index, &file);
        self.read_again(&name);
        Ok(())
    }

    /// The file that `SAVE "NAME"` means.
    pub(crate) fn program_path(&self, name: &str) -> String {
        let name = name.to_lowercase();
        let name = if name.ends_with(".prg") { name } else { format!("{name}.prg") };
        self.cart().store.locate(&name).unwrap_or(name)
    }

    /// Writes the program that starts under another name. Its own file keeps what it has.
    pub(crate) fn save_as(&mut self, name: &str) -> Result<()> {
        let index = self.index_of(&self.cart().entry).context("the program is not open")?;
        self.write_document(index, name, None)?;
        self.documents[index].revert();
        Ok(())
    }

    /// A file that the document did not grow from, which `base` tells, is kept under another name.
    /// So is one from a 3DS, the first time, since its signature cannot be made again. Returns the bytes written.
    fn write_document(&mut self, index: usize, name: &str, base: Option<u64>) -> Result<Vec<u8>> {
        let folder = self.folder_to_write()?;
        let path = folder.join(name);
        let storage = self.platform.storage();
        let content = &self.documents[index].content;
        let mut old = Vec::new();
        // A private program stays private under a new name.
        let mut access = access_of(storage, &folder.join(&self.documents[index].name));
        if let Ok(metadata) = storage.metadata(&path) {
            ensure!(metadata.kind == EntryKind::File, "{} is not an ordinary file", path.display());
            ensure!(!metadata.is_read_only, "{} is read-only", path.display());
            old = storage.read(&path)?;
            if name == self.documents[index].name {
                access = Access::Usual;
            }
            let is_known = content.decode(&old).is_some_and(|plain| {
                Some(fingerprint(&plain)) == base || plain == content.to_plain()
            });
            let is_signed = container::identify(&old).is_some()
                && !storage.exists(&path.with_added_extension("bak"));
            if is_signed || !is_known {
                let backup = storage.unused_path(&folder, name, ".bak");
                storage.write_private(&backup, &old)?;
                self.events.push(ProjectEvent::BackedUp(backup));
            }
        }
        let file = content.encode(&old);
        storage.write_as(&path, &file, Urgency::Durable, access)?;
        Ok(file)
    }

    /// A bundled cart or a packed project is first copied to a new folder, with its saved data.
    pub(super) fn folder_to_write(&mut self) -> Result<PathBuf> {
        self.find_folder()?;
        if let Some(folder) = self.config.location.writable_folder() {
            return Ok(folder.to_owned());
        }
        let storage = self.storage().clone();
        let folder = storage.unused_path(&self.platform.working_folder(), &self.cart().name, "");
        let access =
            self.config.location.root().map_or(Access::Usual, |it| access_of(&storage, it));
        let program = folder.join(&self.cart().entry);
        let old_home = self.home().clone();
        let copy = || -> Result<()> {
            if let CartLocation::Package(package) = &self.config.location {
                Archive::of_package(package).without_game_id()?.write_into(&storage, &folder)?;
            } else {
                copy_out(self.cart().store.folder(), "", &storage, &folder, access)?;
            }
            let location = CartLocation::find(&storage, &program)?;
            find_home(&storage, &old_home.user_folder, &location)?.home.copy_saves_from(&old_home)
        };
        if let Err(error) = copy() {
            // The next try starts afresh, and would leave half a cart here.
            let _ = storage.remove(&folder);
            return Err(error);
        }
        let original = self.config.location.clone();
        self.move_to(&program)?;
        if let CartLocation::Package(package) = original {
            // Without the note, the copy is still on the shelf.
            let _ = package.note_copy(&*self.platform, &folder);
            // That the copy has no id is not an edit to the running game.
            self.read_again(MANIFEST);
        }
        self.events.push(ProjectEvent::CartCopied(folder.clone()));
        Ok(folder)
    }

    /// The program at this path is the project's from now on. The run goes on as it is.
    fn move_to(&mut self, program: &Path) -> Result<()> {
        let location = CartLocation::find(self.storage(), program)?;
        let view = RunView::new(self.storage(), &location);
        let moved = location.open(&view.as_storage(), None)?;
        let moved = moved.with_saves(self.cart().store.saves().clone());
        let home = find_home(self.storage(), &self.home().user_folder, &location)?.home;
        let Cart { name, other_slots, .. } = self.cart().clone();
        self.config.cart = Cart { name, other_slots, ..moved };
        self.config.location = location;
        self.config.view = view;
        self.config.entry = None;
        self.flusher.follow(home, &self.config);
        self.save_target = SaveTarget::Layer;
        self.update_record();
        Ok(())
    }
}

fn access_of(storage: &SharedStorage, path: &Path) -> Access {
    storage.metadata(path).map_or(Access::Usual, |metadata| metadata.access)
}
