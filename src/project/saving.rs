//! Writing what the user saves from an editor or the prompt, without losing what was there.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::document::fingerprint;
use super::folder::StoredFolder;
use super::{CartLocation, Document, Project, ProjectEvent, SaveFlusher, SaveLayer};
use crate::cart::limits::FILE_BYTES;
use crate::cart::{Cart, Files, Folder, container};
use crate::platform::{EntryKind, SharedStorage};

fn copy_out(from: &dyn Folder, subfolder: &str, storage: &SharedStorage, to: &Path) -> Result<()> {
    for name in from.list(subfolder) {
        let path = format!("{subfolder}{name}");
        if name.ends_with('/') {
            copy_out(from, &path, storage, to)?;
        } else {
            storage.write(&to.join(&path), &from.read(&path, FILE_BYTES)?)?;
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

    fn save_where(&mut self, is_due: impl Fn(&Document) -> bool) -> Result<Vec<String>> {
        self.autosave();
        let mut saved = Vec::new();
        for index in 0..self.documents.len() {
            if is_due(&self.documents[index]) {
                let name = self.documents[index].name.clone();
                self.write_document(index, &name, Some(self.documents[index].base))?;
                if let CartLocation::Untitled(path) = self.config.location.clone()
                    && name == self.cart().entry
                {
                    self.move_to(&path)?;
                }
                self.read_again(&name);
                saved.push(name);
            }
        }
        self.autosave();
        Ok(saved)
    }

    /// The file that `SAVE "NAME"` means.
    pub(crate) fn program_path(&self, name: &str) -> String {
        let name = name.to_lowercase();
        let name = if name.ends_with(".prg") { name } else { format!("{name}.prg") };
        self.cart().store.locate(&name).unwrap_or(name)
    }

    /// Writes the program that starts under another name. Its own file keeps what it has.
    pub(crate) fn save_as(&mut self, name: &str) -> Result<()> {
        let index = self.documents.iter().position(|document| document.name == self.cart().entry);
        let index = index.context("the program is not open")?;
        self.write_document(index, name, None)?;
        self.documents[index].revert();
        Ok(())
    }

    /// A file that the document did not grow from, which `base` tells, is kept under another name.
    /// So is one from a 3DS, the first time, since its signature cannot be made again.
    fn write_document(&mut self, index: usize, name: &str, base: Option<u64>) -> Result<()> {
        let folder = self.folder_to_write()?;
        let path = folder.join(name);
        let storage = self.platform.storage();
        let content = &self.documents[index].content;
        let mut old = Vec::new();
        if let Ok(metadata) = storage.metadata(&path) {
            ensure!(metadata.kind == EntryKind::File, "{} is not an ordinary file", path.display());
            ensure!(!metadata.is_read_only, "{} is read-only", path.display());
            old = storage.read(&path)?;
            let is_known = content.decode(&old).is_some_and(|plain| {
                Some(fingerprint(&plain)) == base || plain == content.to_plain()
            });
            let is_signed = container::identify(&old).is_some()
                && !storage.exists(&path.with_added_extension("bak"));
            if is_signed || !is_known {
                let backup = storage.unused_path(&folder, name, ".bak");
                storage.write(&backup, &old)?;
                self.events.push(ProjectEvent::BackedUp(backup));
            }
        }
        storage.write(&path, &content.encode(&old))
    }

    /// A bundled cart or a packed project is first copied to a new folder, with its saved data.
    pub(super) fn folder_to_write(&mut self) -> Result<PathBuf> {
        if let Some(folder) = self.config.location.writable_folder() {
            return Ok(folder.to_owned());
        }
        let storage = self.storage().clone();
        let folder = storage.unused_path(&self.platform.working_folder(), &self.cart().name, "");
        copy_out(self.cart().store.folder(), "", &storage, &folder)?;
        let program = folder.join(&self.cart().entry);
        let old_layer = SaveLayer::of(&*self.platform, &self.config.location)?;
        let new_layer = SaveLayer::of(&*self.platform, &CartLocation::find(&storage, &program)?)?;
        copy_out(&StoredFolder::new(&storage, &old_layer.folder), "", &storage, &new_layer.folder)?;
        self.move_to(&program)?;
        self.events.push(ProjectEvent::CartCopied(folder.clone()));
        Ok(folder)
    }

    /// The program at this path is the project's from now on. The run goes on as it is.
    fn move_to(&mut self, program: &Path) -> Result<()> {
        let location = CartLocation::find(self.storage(), program)?;
        let moved =
            location.open(self.storage(), None)?.with_saves(self.cart().store.saves().clone());
        self.flusher = SaveFlusher::for_user(&*self.platform, &location)?;
        let Cart { name, other_slots, .. } = self.cart().clone();
        self.config.cart = Cart { name, other_slots, ..moved };
        self.config.location = location;
        self.config.entry = None;
        Ok(())
    }

    /// Writes what a line at the prompt has saved into the cart's own folder.
    pub(crate) fn write_to_folder(&mut self, files: &Files, before: &Files) -> Result<()> {
        if Rc::ptr_eq(files.writes(), before.writes()) {
            return Ok(());
        }
        let location = self.config.location.surroundings();
        let layer = SaveLayer::of(&*self.platform, &location)?;
        let mut flusher = match location.writable_folder() {
            Some(_) => SaveFlusher::to_folder(&location, layer)?,
            None => SaveFlusher::to_layer(layer),
        };
        let changes = flusher.flush(files, before)?;
        if !changes.is_empty() {
            self.events.push(ProjectEvent::FolderChanged(changes));
        }
        Ok(())
    }
}
