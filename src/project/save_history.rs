//! Earlier versions of a cart's saved data.
//!
//! A version is the file `saves/ID.history/NAME/NUMBER-REASON-HASH.sav`, in the save layer's format.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use strum::{Display, EnumString};

use super::document::fingerprint;
use crate::cart::limits::SAVED_BYTES;
use crate::platform::{Access, SharedStorage, Urgency};

/// The most that one cart's history holds.
const MOST_BYTES: u64 = 2 * SAVED_BYTES as u64;
/// A small file takes this much of a disk all the same.
const SMALLEST_FILE: u64 = 4096;

/// Why a version went into the history. Those of an earlier reason are dropped first.
#[derive(Clone, Copy, Debug, Display, EnumString, PartialEq, Eq, PartialOrd, Ord)]
#[strum(serialize_all = "lowercase")]
pub enum Reason {
    /// The run that saved it saved again.
    Replaced,
    /// A run started with it, and saved over it.
    Earlier,
    /// It was replaced by something that did not grow from it: a save after a rewind or from another
    /// window, a reset or a restore.
    Displaced,
}

impl Reason {
    /// Each reason has its own allowance for each name, so that a game which saves in every frame
    /// does not push out the rarer versions.
    fn allowance(self) -> usize {
        match self {
            Reason::Replaced | Reason::Earlier => 10,
            Reason::Displaced => 200,
        }
    }
}

pub struct Version {
    pub path: PathBuf,
    /// A hash of its name and contents, by which the user asks for it.
    pub id: String,
    pub reason: Reason,
    /// Its place among the versions of its name. Later ones have higher numbers.
    number: u64,
    /// When it was replaced.
    pub time: Option<SystemTime>,
    size: u64,
}

/// The earlier versions of one cart's saved data.
pub struct SaveHistory {
    storage: SharedStorage,
    pub(crate) folder: PathBuf,
    /// No less than its size, once that has been measured.
    size: Option<u64>,
}

impl SaveHistory {
    /// The folder need not exist yet.
    pub fn new(storage: &SharedStorage, folder: PathBuf) -> Self {
        Self { storage: storage.clone(), folder, size: None }
    }

    /// Every version, name by name and the newest first.
    pub fn versions(&self) -> Vec<Version> {
        let mut names = self.storage.paths_in(&self.folder);
        names.sort();
        names.iter().flat_map(|name| self.versions_in(name)).collect()
    }

    fn versions_in(&self, folder: &Path) -> Vec<Version> {
        let describe = |path: PathBuf| {
            let mut parts = path.file_stem()?.to_str()?.split('-');
            let number = parts.next()?.parse::<u32>().ok()?.into();
            let reason = parts.next()?.parse().ok()?;
            let id = parts.next()?.to_owned();
            let metadata = self.storage.metadata(&path).ok()?;
            let size = metadata.length.max(SMALLEST_FILE);
            Some(Version { path, id, reason, number, time: metadata.modified, size })
        };
        let mut versions: Vec<_> =
            self.storage.paths_in(folder).into_iter().filter_map(describe).collect();
        versions.sort_by_key(|version| std::cmp::Reverse(version.number));
        versions
    }

    /// Keeps the layer's file at a path, if there is one, and returns the version's ID.
    pub fn keep_copy(&mut self, path: &Path, reason: Reason) -> Result<Option<String>> {
        if !self.storage.exists(path) {
            return Ok(None);
        }
        let bytes = self.storage.read(path)?;
        self.keep(path.file_stem().unwrap_or_default(), &bytes, reason).map(Some)
    }

    /// Keeps a file of the layer, given its name there without the extension. Returns the version's ID.
    pub fn keep(&mut self, name: &OsStr, bytes: &[u8], reason: Reason) -> Result<String> {
        let folder = self.folder.join(name);
        let older = self.versions_in(&folder);
        let number = older.first().map_or(1, |newest| newest.number + 1);
        let id = format!("{:08x}", fingerprint(bytes) as u32);
        let path = folder.join(format!("{number}-{reason}-{id}.sav"));
        // A game may save in every frame, and must not wait for the disk twice.
        let urgency = if reason == Reason::Replaced { Urgency::Quick } else { Urgency::Durable };
        self.storage.write_as(&path, bytes, urgency, Access::Private)?;
        self.size = self.size.map(|size| size + SMALLEST_FILE.max(bytes.len() as u64));

        let mut kept = 1;
        for version in older.iter().filter(|version| version.reason == reason) {
            if version.id == id || kept == reason.allowance() {
                self.drop_version(version)?;
            } else {
                kept += 1;
            }
        }
        if self.size.is_none_or(|size| size > self.most_bytes()) {
            self.trim(&path)?;
        }
        Ok(id)
    }

    fn most_bytes(&self) -> u64 {
        self.storage.room_for_history().unwrap_or(MOST_BYTES)
    }

    fn drop_version(&mut self, version: &Version) -> Result<()> {
        self.storage.remove(&version.path)?;
        self.size = self.size.map(|size| size.saturating_sub(version.size));
        Ok(())
    }

    /// Measures the history, and drops versions other than the newest if it is too large.
    fn trim(&mut self, newest: &Path) -> Result<()> {
        for name in self.storage.paths_in(&self.folder) {
            self.storage.clear_unfinished(&name);
        }
        let mut versions = self.versions();
        self.size = Some(versions.iter().map(|version| version.size).sum());
        if self.size <= Some(self.most_bytes()) {
            return Ok(());
        }
        // Trimming frees an eighth of the room, so that it is seldom needed.
        let trimmed_size = self.most_bytes() / 8 * 7;
        versions.sort_by_key(|version| (version.reason, version.time, version.number));
        for version in versions.iter().filter(|version| version.path != newest) {
            if self.size > Some(trimmed_size) {
                self.drop_version(version)?;
            }
        }
        Ok(())
    }

    pub(crate) fn copy_from(&mut self, other: &SaveHistory) -> Result<()> {
        for version in other.versions().iter().rev() {
            let name = version.path.parent().and_then(Path::file_name).unwrap_or_default();
            self.keep(name, &self.storage.read(&version.path)?, version.reason)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::cart::limits::MEGABYTE;
    use crate::platform::memory::MemoryStorage;

    #[test]
    fn large_saves_stay_within_the_bound_and_routine_ones_go_first() {
        let storage: SharedStorage = Rc::new(MemoryStorage::default());
        let mut history = SaveHistory::new(&storage, "/history".into());
        let precious = history.keep("TBEST".as_ref(), b"900", Reason::Displaced).unwrap();
        for round in 0..20 {
            let name = format!("BMAP{}", round % 5);
            history.keep(name.as_ref(), &vec![round; 10 * MEGABYTE], Reason::Replaced).unwrap();
            assert!(history.versions().iter().map(|it| it.size).sum::<u64>() <= MOST_BYTES);
        }
        assert!(history.versions().len() > 10);
        assert!(history.versions().iter().any(|version| version.id == precious));
    }
}
