//! What the browser held of each file when this tab last read or wrote it, and the room that took.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::USER_FOLDER;
use crate::platform::SAVES;

/// A file's value in the browser.
#[derive(Clone, Copy, PartialEq)]
pub struct Seen {
    hash: u64,
    characters: usize,
}

impl Seen {
    pub fn of(value: &str) -> Self {
        Self { hash: xxh3_64(value.as_bytes()), characters: value.chars().count() }
    }
}

#[derive(Default)]
pub struct Ledger {
    files: BTreeMap<PathBuf, Seen>,
    /// The characters in each folder of saved data.
    totals: BTreeMap<PathBuf, usize>,
}

impl Ledger {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    pub fn insert(&mut self, path: &Path, seen: Seen) {
        if let (Some(folder), Some(total)) = (saves_folder(path), self.total_with(path, seen)) {
            self.totals.insert(folder.to_owned(), total);
        }
        self.files.insert(path.to_owned(), seen);
    }

    pub fn remove(&mut self, path: &Path) -> Option<Seen> {
        let seen = self.files.remove(path)?;
        if let Some(total) = saves_folder(path).and_then(|folder| self.totals.get_mut(folder)) {
            *total -= seen.characters;
        }
        Some(seen)
    }

    /// The characters that a file's folder of saved data would take, if the file had this value.
    /// `None` if the file is not saved data.
    pub fn total_with(&self, path: &Path, seen: Seen) -> Option<usize> {
        let total = self.totals.get(saves_folder(path)?).unwrap_or(&0);
        let replaced = self.files.get(path).map_or(0, |old| old.characters);
        Some(total - replaced + seen.characters)
    }
}

/// The folder of one cart's saved data, or of its history, that a file is in.
pub fn saves_folder(path: &Path) -> Option<&Path> {
    let saves = Path::new(USER_FOLDER).join(SAVES);
    path.ancestors().find(|folder| folder.parent() == Some(&saves))
}
