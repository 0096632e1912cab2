//! A folder of a storage, as a cart reads it.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::cart::Folder;
use crate::platform::{EntryKind, SharedStorage};

/// A cart's folder. Links, devices and all that lies outside it are missing.
pub struct StoredFolder {
    storage: SharedStorage,
    root: PathBuf,
}

impl StoredFolder {
    pub fn new(storage: &SharedStorage, root: &Path) -> Self {
        Self { storage: storage.clone(), root: root.to_owned() }
    }

    fn entries(&self, subfolder: &str) -> impl Iterator<Item = (String, EntryKind)> {
        let entries = self.reach(subfolder).and_then(|folder| self.storage.list(&folder));
        let entries = entries.unwrap_or_default().into_iter();
        entries.filter_map(|(name, kind)| Some((name.into_string().ok()?, kind)))
    }

    fn reach(&self, path: &str) -> io::Result<PathBuf> {
        let mut reached = self.root.clone();
        for part in Path::new(path).components() {
            reached.push(part);
            if !matches!(part, Component::Normal(_))
                || self.storage.metadata(&reached)?.kind == EntryKind::Special
            {
                let why = "a cart reads only the ordinary files of its own folder, and no links";
                return Err(io::Error::new(io::ErrorKind::NotFound, why));
            }
        }
        Ok(reached)
    }
}

impl Folder for StoredFolder {
    fn list(&self, subfolder: &str) -> BTreeSet<String> {
        let names = self.entries(subfolder).filter_map(|(name, kind)| match kind {
            EntryKind::File => Some(name),
            EntryKind::Folder => Some(name + "/"),
            EntryKind::Special => None,
        });
        names.collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.storage.read_up_to(&self.reach(path)?, limit)
    }

    fn links(&self, subfolder: &str) -> BTreeSet<String> {
        let links = self.entries(subfolder).filter(|(_, kind)| *kind == EntryKind::Special);
        links.map(|(name, _)| name).collect()
    }

    fn location(&self) -> Option<&Path> {
        Some(&self.root)
    }
}

/// A folder that has an empty program, until one of that name is saved in it.
pub struct FolderWithProgram(pub StoredFolder);

impl FolderWithProgram {
    pub const PROGRAM: &str = "untitled.prg";
}

impl Folder for FolderWithProgram {
    fn list(&self, subfolder: &str) -> BTreeSet<String> {
        let mut names = self.0.list(subfolder);
        names.extend(subfolder.is_empty().then(|| Self::PROGRAM.to_owned()));
        names
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        match self.0.read(path, limit) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && path == Self::PROGRAM => {
                Ok(Vec::new())
            }
            outcome => outcome,
        }
    }

    fn location(&self) -> Option<&Path> {
        self.0.location()
    }
}
