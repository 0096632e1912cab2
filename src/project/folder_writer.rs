//! Writing SmileBASIC files into a cart's own folder, which happens only when a person asks for it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::document::fingerprint;
use super::folder_names::FolderNames;
use super::run_view::{Original, RunView};
use super::save_history::{Reason, SaveHistory};
use super::{SaveLayer, SaveNotice, SavedFile};
use crate::cart::file_index::Listed;
use crate::cart::import::HostFile;
use crate::cart::{File, FileName};
use crate::platform::{Access, Urgency};

/// One step that was taken in a cart's folder. Each `String` is a path within that folder.
#[derive(Debug)]
pub enum FolderChange {
    /// A file that was about to be replaced or deleted was copied to a safe place.
    BackedUp(String, PathBuf),
    /// A SmileBASIC file was written there.
    Written(FileName, String),
    /// A file was deleted.
    Removed(String),
}

impl fmt::Display for FolderChange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BackedUp(path, copy) => write!(f, "Copied the old {path} to {}.", copy.display()),
            Self::Written(name, path) => write!(f, "Kept {name} as {path}."),
            Self::Removed(path) => write!(f, "Removed {path}."),
        }
    }
}

/// What writing one name did.
#[derive(Default)]
pub struct Written {
    pub changes: Vec<FolderChange>,
    /// The history's ID for what the name held before.
    pub replaced: Option<String>,
    /// What to tell the user, if the name's file is of another form than it was.
    pub form_change: Option<SaveNotice>,
}

pub struct FolderWriter {
    view: Rc<RunView>,
    names: FolderNames,
    /// The cart's layer, which gets a copy of each file that is replaced or deleted.
    layer: SaveLayer,
    /// Hashes of the files that it wrote itself. Those go only into the history, which is bounded.
    own_files: BTreeSet<u64>,
}

impl FolderWriter {
    pub fn new(view: &Rc<RunView>, layer: SaveLayer) -> Result<Self> {
        let names = FolderNames::new(&layer.storage, &root_of(view)?);
        Ok(Self { view: view.clone(), names, layer, own_files: BTreeSet::new() })
    }

    /// The files that writing a name would replace.
    pub fn files_of(&mut self, name: &FileName) -> Result<Vec<Listed>> {
        self.names.refresh(&root_of(&self.view)?);
        Ok(self.names.files_of(name))
    }

    /// Writes a file, or deletes it if it is `None`, and takes its name out of the layer.
    /// After any step a copy of everything is somewhere.
    pub fn write(
        &mut self,
        name: &FileName,
        file: Option<&File>,
        reason: Reason,
        history: &mut SaveHistory,
    ) -> Result<Written> {
        let root = root_of(&self.view)?;
        let old = self.files_of(name)?;
        let outcome = self.replace(&root, name, &old, file, reason, history);
        if outcome.is_err() {
            // The cause may be a change that the folder's time was too coarse to show.
            self.names.index_again(&root);
        }
        let mut written = outcome?;
        written.replaced = self.layer.retire(name, reason, history)?.or(written.replaced);
        Ok(written)
    }

    fn replace(
        &mut self,
        root: &Path,
        name: &FileName,
        old: &[Listed],
        file: Option<&File>,
        reason: Reason,
        history: &mut SaveHistory,
    ) -> Result<Written> {
        let storage = self.layer.storage.clone();
        let new = file.map(|file| match old.first() {
            Some(old) => HostFile::like(old, name, file),
            None => HostFile::new(name, file),
        });
        let mut written = Written::default();
        let mut originals = Vec::new();
        for listed in old {
            let original = self.read_original(root, &listed.path)?;
            if new.as_ref().is_none_or(|new| new.bytes != original.bytes) {
                self.back_up(name, listed, &original.bytes, reason, history, &mut written)?;
            }
            originals.push((&listed.path, original));
        }

        if let Some(HostFile { path, bytes }) = &new {
            let position = originals.iter().position(|(old_path, _)| *old_path == path);
            let replaced = position.map(|index| originals.remove(index).1);
            ensure!(
                replaced.is_some() || !storage.exists(&root.join(path)),
                "{name} belongs in {path}, where something else is: move that away"
            );
            // A file that changes its form must not become readable to more people by that.
            let access = match (&replaced, originals.first()) {
                (None, Some((_, other_form))) => other_form.metadata.access,
                _ => Access::Usual,
            };
            if replaced.as_ref().is_none_or(|replaced| replaced.bytes != *bytes) {
                storage.write_as(&root.join(path), bytes, Urgency::Durable, access)?;
                self.own_files.insert(fingerprint(bytes));
            }
            self.view.hide_write(name, path, replaced, Some(bytes));
            written.changes.push(FolderChange::Written(name.clone(), path.clone()));
            written.form_change =
                old.first().filter(|old| old.path != *path).map(|old| SaveNotice::FormChanged {
                    name: name.clone(),
                    old: old.path.clone(),
                    new: path.clone(),
                });
        }
        for (path, original) in originals {
            storage.remove(&root.join(path))?;
            self.view.hide_write(name, path, Some(original), None);
            written.changes.push(FolderChange::Removed(path.clone()));
        }
        self.names.note_write(name, old, new.map(|new| Listed::new(&new.path, &new.bytes)));
        Ok(written)
    }

    fn read_original(&self, root: &Path, shown: &str) -> Result<Original> {
        let storage = &self.layer.storage;
        let path = root.join(shown);
        let metadata = storage.metadata(&path).with_context(|| format!("cannot read {shown}"))?;
        ensure!(!metadata.is_read_only, "{shown} is read-only");
        Ok(Original { bytes: storage.read(&path)?, metadata })
    }

    fn back_up(
        &self,
        name: &FileName,
        old: &Listed,
        bytes: &[u8],
        reason: Reason,
        history: &mut SaveHistory,
        written: &mut Written,
    ) -> Result<()> {
        let is_own = self.own_files.contains(&fingerprint(bytes));
        if !is_own {
            let copy = self.layer.back_up(Path::new(&old.path), bytes)?;
            written.changes.push(FolderChange::BackedUp(old.path.clone(), copy));
        }
        if let Ok(file) = old.decode(bytes) {
            let reason = if is_own { reason } else { reason.max(Reason::Earlier) };
            let version = history.keep_file(&SavedFile::over_nothing(name, file), reason)?;
            written.replaced.get_or_insert(version);
        }
        Ok(())
    }
}

fn root_of(view: &RunView) -> Result<PathBuf> {
    view.root().context("the cart's folder has been moved or deleted")
}
