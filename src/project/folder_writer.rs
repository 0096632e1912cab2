//! Writing SmileBASIC files into a cart's own folder, which happens only when a person asks for it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::SaveLayer;
use super::folder::StoredFolder;
use crate::cart::file_index::Listed;
use crate::cart::import::HostFile;
use crate::cart::{File, FileName, Store};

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

pub struct FolderWriter {
    folder: PathBuf,
    layer: SaveLayer,
    /// Hashes of the files that it wrote itself, which need no backup.
    written: BTreeSet<u64>,
}

impl FolderWriter {
    /// `layer` is the folder's. It gets a backup of each file that is replaced or deleted.
    pub fn new(folder: &Path, layer: SaveLayer) -> Self {
        Self { folder: folder.into(), layer, written: BTreeSet::new() }
    }

    /// Writes each file, or deletes it if it is `None`, and takes its name out of the layer.
    /// After any step a copy of everything is somewhere.
    pub fn write<'a>(
        &mut self,
        changes: impl IntoIterator<Item = (&'a FileName, &'a Option<File>)>,
    ) -> Result<Vec<FolderChange>> {
        let store = Store::new(Rc::new(StoredFolder::new(&self.layer.storage, &self.folder)));
        let index = store.index();
        let mut changes = Vec::from_iter(changes);
        // A RENAME's new file is safe before its old one goes.
        changes.sort_by_key(|(_, file)| file.is_none());
        let mut claimed = BTreeSet::new();
        let mut steps = Vec::new();
        for (name, file) in changes {
            // Any other file of this name would come to the front, so it goes too.
            let namesakes = index.all().iter().filter(|it| it.file_name().as_ref() == Some(name));
            let mut old = Vec::new();
            for listed in index.find(name).into_iter().chain(namesakes) {
                // Two names can find one file, and only the first may have it.
                if claimed.insert(&listed.path) {
                    self.back_up(&listed.path, &mut steps)?;
                    old.push(listed);
                }
            }
            self.replace(name, &old, file.as_ref(), &mut steps)?;
            self.layer.retire(name)?;
        }
        Ok(steps)
    }

    fn back_up(&self, shown: &str, steps: &mut Vec<FolderChange>) -> Result<()> {
        let storage = &self.layer.storage;
        let path = self.folder.join(shown);
        let metadata = storage.metadata(&path).with_context(|| format!("cannot read {shown}"))?;
        ensure!(!metadata.is_read_only, "{shown} is read-only");
        let bytes = storage.read(&path)?;
        if !self.written.contains(&xxh3_64(&bytes)) {
            steps.push(FolderChange::BackedUp(shown.into(), self.layer.back_up(&path, &bytes)?));
        }
        Ok(())
    }

    fn replace(
        &mut self,
        name: &FileName,
        old: &[&Listed],
        file: Option<&File>,
        steps: &mut Vec<FolderChange>,
    ) -> Result<()> {
        let storage = &self.layer.storage;
        let new = file.map(|file| match old.first() {
            Some(old) => HostFile::like(old, name, file),
            None => HostFile::new(name, file),
        });
        if let Some(HostFile { path, bytes }) = &new {
            let is_free = !storage.exists(&self.folder.join(path));
            ensure!(
                is_free || old.iter().any(|old| old.path == *path),
                "{name} belongs in {path}, where something else is: move that away"
            );
            storage.write(&self.folder.join(path), bytes)?;
            self.written.insert(xxh3_64(bytes));
            steps.push(FolderChange::Written(name.clone(), path.clone()));
        }
        for old in old.iter().filter(|old| new.as_ref().is_none_or(|new| new.path != old.path)) {
            storage.remove(&self.folder.join(&old.path))?;
            steps.push(FolderChange::Removed(old.path.clone()));
        }
        Ok(())
    }
}
