//! Which files of a folder hold each SmileBASIC name, kept up to date through a series of writes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::folder::StoredFolder;
use crate::cart::file_index::Listed;
use crate::cart::{FileName, Store};
use crate::platform::{Metadata, SharedStorage};

/// Indexing a folder reads every file in it, which is too slow to do for each write.
pub struct FolderNames {
    storage: SharedStorage,
    root: PathBuf,
    /// The folder as it was last indexed, and that index by the files' own names.
    store: Store,
    namesakes: BTreeMap<FileName, Vec<Listed>>,
    /// How the folder looked after the last write. Adding or removing a file changes that.
    stamp: Option<Metadata>,
    /// The names written since it was indexed, each with its file.
    written: BTreeMap<FileName, Option<Listed>>,
    /// The name for which each path was written or deleted.
    owners: BTreeMap<String, FileName>,
}

impl FolderNames {
    pub fn new(storage: &SharedStorage, root: &Path) -> Self {
        let stamp = storage.metadata(root).ok();
        let store = Store::new(Rc::new(StoredFolder::new(storage, root)));
        let mut namesakes = BTreeMap::<_, Vec<_>>::new();
        for listed in store.index().all() {
            if let Some(name) = listed.file_name() {
                namesakes.entry(name).or_default().push(listed.clone());
            }
        }
        Self {
            storage: storage.clone(),
            root: root.into(),
            store,
            namesakes,
            stamp,
            written: BTreeMap::new(),
            owners: BTreeMap::new(),
        }
    }

    /// Indexes the folder again, if it has moved or someone else has added or removed a file.
    pub fn refresh(&mut self, root: &Path) {
        if root != self.root || self.storage.metadata(root).ok() != self.stamp {
            self.index_again(root);
        }
    }

    pub fn index_again(&mut self, root: &Path) {
        let mut owners = std::mem::take(&mut self.owners);
        owners.retain(|path, _| self.storage.exists(&root.join(path)));
        *self = Self { owners, ..Self::new(&self.storage, root) };
    }

    /// The file that a name finds, and then any that would come to the front if that one went.
    pub fn files_of(&self, name: &FileName) -> Vec<Listed> {
        if let Some(written) = self.written.get(name) {
            return Vec::from_iter(written.clone());
        }
        // A save that is called like a map or a sound is another file, and must not take its place.
        let found = self.store.index().find(name).filter(|it| !it.form.keeps_extension());
        let found = found.into_iter();
        let mut paths = BTreeSet::new();
        let mut files = Vec::new();
        for listed in found.chain(self.namesakes.get(name).into_iter().flatten()) {
            // Two names can find one file, and only the first to be written may have it.
            let is_free = self.owners.get(&listed.path).is_none_or(|owner| owner == name);
            if is_free && paths.insert(&listed.path) {
                files.push(listed.clone());
            }
        }
        files
    }

    pub fn note_write(&mut self, name: &FileName, old: &[Listed], new: Option<Listed>) {
        for listed in old.iter().chain(&new) {
            self.owners.insert(listed.path.clone(), name.clone());
        }
        self.written.insert(name.clone(), new);
        self.stamp = self.storage.metadata(&self.root).ok();
    }
}
