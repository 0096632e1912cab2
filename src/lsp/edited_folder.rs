//! A folder as the editor has it: its open texts stand in for the files, saved or not.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::rc::Rc;

use crate::cart::Folder;
use crate::project::StoredFolder;

pub struct EditedFolder {
    pub stored: StoredFolder,
    /// By their paths within the folder.
    pub texts: BTreeMap<String, Rc<str>>,
}

impl Folder for EditedFolder {
    fn list(&self, subfolder: &str) -> BTreeSet<String> {
        let inside = self.texts.keys().filter_map(|path| path.strip_prefix(subfolder));
        let entries = inside.filter_map(|path| path.split_inclusive('/').next());
        let mut names = self.stored.list(subfolder);
        names.extend(entries.map(String::from));
        names
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        match self.texts.get(path) {
            Some(text) => Ok(text.as_bytes()[..text.len().min(limit)].to_vec()),
            None => self.stored.read(path, limit),
        }
    }

    fn links(&self, subfolder: &str) -> BTreeSet<String> {
        self.stored.links(subfolder)
    }

    fn location(&self) -> Option<&Path> {
        self.stored.location()
    }
}
