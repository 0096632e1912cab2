//! Files in a browser: all in memory, and each also under a key of its own in `localStorage`.
//!
//! The key is the namespace and the path. Since a tab writes only the files that it changes, tabs
//! share a site as processes share a disk.

mod lease;
mod ledger;
mod value;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::platform::memory::MemoryStorage;
use crate::platform::{Access, EntryKind, Lock, Metadata, Storage, Urgency};
pub use lease::Leases;
use ledger::{Ledger, Seen, saves_folder};

pub const WORKING_FOLDER: &str = "/projects";
pub const USER_FOLDER: &str = "/user";
/// The most characters that one cart's saved data may take in the console, and its history as many
/// again. That is about 1 MB each, and leaves room for the projects whatever a shared cart saves.
const SHARE_OF_A_CART: usize = 550_000;
/// So many bytes fit in that share, even if they do not compress.
const HISTORY_BYTES: u64 = 1_000_000;

/// What a browser offers to the pages of one site.
pub trait Site {
    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    /// With no value, removes the key. Returns false if the storage is blocked or full.
    fn set(&self, key: &str, value: Option<&str>) -> bool;
    fn download(&self, path: &Path, bytes: &[u8]);
    /// The time since 1970, on which all tabs agree.
    fn now(&self) -> Duration;
    fn random(&self) -> u32;
}

/// What comes of a write that the browser refuses.
#[derive(Clone, Copy, PartialEq)]
pub enum Refusals {
    /// The write fails, and changes nothing.
    Reported,
    /// The file lasts until the tab is closed, so that live editing goes on.
    /// [`BrowserStorage::has_refused_under`] tells.
    Remembered,
}

pub struct BrowserStorage {
    site: Rc<dyn Site>,
    namespace: String,
    files: MemoryStorage,
    seen: RefCell<Ledger>,
    /// The files that the browser refused, which last only until the tab is closed.
    refused: RefCell<BTreeSet<PathBuf>>,
    refusals: Refusals,
    /// What the files that other tabs have deleted held.
    deleted_elsewhere: RefCell<BTreeMap<PathBuf, Vec<u8>>>,
    pub leases: Leases,
}

impl BrowserStorage {
    pub fn open(site: Rc<dyn Site>, namespace: &str, refusals: Refusals) -> Self {
        let storage = Self {
            leases: Leases::new(site.clone(), namespace),
            site,
            namespace: namespace.to_owned(),
            files: MemoryStorage::default(),
            seen: RefCell::default(),
            refused: RefCell::default(),
            refusals,
            deleted_elsewhere: RefCell::default(),
        };
        storage.follow_other_tabs();
        storage
    }

    /// Takes up what other tabs have written and deleted.
    pub fn follow_other_tabs(&self) {
        let mut gone = self.seen.take();
        for key in self.site.keys() {
            let path = key.strip_prefix(&self.namespace).filter(|path| path.starts_with('/'));
            let Some(path) = path.map(Path::new) else { continue };
            let Some(value) = self.site.get(&key) else { continue };
            let seen = Seen::of(&value);
            self.seen.borrow_mut().insert(path, seen);
            if gone.remove(path) != Some(seen)
                && !self.refused.borrow().contains(path)
                && let Some(bytes) = value::decode(&value)
            {
                // This fails only if a folder has the same path, and then the folder wins.
                let _ = self.files.replace(path, &bytes, Urgency::Quick, Access::Usual);
            }
        }
        for path in gone.paths().filter(|&path| !self.refused.borrow().contains(path)) {
            if let Ok(bytes) = self.files.read(path) {
                self.deleted_elsewhere.borrow_mut().insert(path.clone(), bytes);
            }
            let _ = self.files.delete(path);
        }
    }

    /// Writes again the files at or under a path that other tabs have deleted.
    pub fn restore(&self, path: &Path) -> Result<()> {
        for (file, bytes) in self.deleted_elsewhere.take() {
            if file.starts_with(path) && !self.exists(&file) {
                self.write(&file, &bytes)?;
            }
        }
        Ok(())
    }

    /// Whether closing the tab would lose a file under a folder.
    pub fn has_refused_under(&self, folder: &Path) -> bool {
        self.refused.borrow().iter().any(|path| path.starts_with(folder))
    }

    /// Offers the browser what it has refused, in case it has room by now.
    pub fn retry_refused(&self) {
        let refused = self.refused.borrow().clone();
        // In this order a backup comes before the file that it was made of.
        for path in refused.iter().rev() {
            self.retry(path);
        }
    }

    /// Gives the room that a deletion has made to the newest saves first. So a renamed save gets the
    /// room of its old name, and a history's latest version that of its oldest.
    fn retry_saves_in(&self, folder: &Path) {
        let mut saves = Vec::from_iter(self.refused.borrow().iter().cloned());
        saves.retain(|path| path.starts_with(folder));
        saves.sort_by_cached_key(|path| {
            Reverse(self.files.metadata(path).ok().map(|it| it.modified))
        });
        for path in saves {
            if !self.retry(&path) {
                break;
            }
        }
    }

    fn retry(&self, path: &Path) -> bool {
        self.files.read(path).is_ok_and(|bytes| self.store(path, &bytes))
    }

    /// Returns whether the browser took the file.
    fn store(&self, path: &Path, bytes: &[u8]) -> bool {
        let value = value::encode(bytes);
        let seen = Seen::of(&value);
        let is_stored = !self.has_refused_backup_of(path)
            && !self.passes_share(path, seen)
            && self.site.set(&self.key(path), Some(&value));
        if is_stored {
            self.refused.borrow_mut().remove(path);
            self.seen.borrow_mut().insert(path, seen);
        }
        is_stored
    }

    /// Whether a value would take a cart past its share. An exported game has no projects to leave
    /// room for.
    fn passes_share(&self, path: &Path, seen: Seen) -> bool {
        let total = self.seen.borrow().total_with(path, seen);
        self.refusals == Refusals::Remembered && total.is_some_and(|it| it > SHARE_OF_A_CART)
    }

    /// Such a file's stored contents are the only lasting copy of them.
    fn has_refused_backup_of(&self, path: &Path) -> bool {
        let refused = self.refused.borrow();
        let name = path.to_string_lossy();
        let later = refused.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        let mut longer = later.take_while(|other| other.to_string_lossy().starts_with(&*name));
        longer.any(|other| other.extension().is_some_and(|extension| extension == "bak"))
    }

    fn key(&self, path: &Path) -> String {
        let parts = path.iter().skip(1).map(|part| format!("/{}", part.display()));
        self.namespace.clone() + &parts.collect::<String>()
    }
}

impl Storage for BrowserStorage {
    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.files.read_up_to(path, limit)
    }

    fn replace(
        &self,
        path: &Path,
        bytes: &[u8],
        urgency: Urgency,
        access: Access,
    ) -> io::Result<()> {
        let old = self.files.read(path).ok();
        self.files.replace(path, bytes, urgency, access)?;
        let path = self.files.resolve(path)?;
        if self.store(&path, bytes) {
            return Ok(());
        }
        if self.refusals == Refusals::Remembered {
            self.refused.borrow_mut().insert(path);
            return Ok(());
        }
        // Bytes that stayed in memory would make the next try think that they had been stored.
        match old {
            Some(old) => self.files.replace(&path, &old, urgency, access)?,
            None => self.files.delete(&path)?,
        }
        Err(io::Error::other("the browser's storage is blocked or full"))
    }

    /// Of all outputs, only a project's tests take up the browser's little room. One in the per-user
    /// folder was not asked for, and is not downloaded.
    fn write_output(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if !path.starts_with(USER_FOLDER) {
            self.site.download(path, bytes);
        }
        let is_test = path.parent().is_some_and(|folder| folder.ends_with("tests"));
        if is_test { self.write(path, bytes) } else { self.files.write(path, bytes) }
    }

    fn room_for_history(&self) -> Option<u64> {
        Some(HISTORY_BYTES)
    }

    /// Every browser has the same paths, so each makes up a name for itself.
    fn name(&self) -> String {
        let path = Path::new(USER_FOLDER).join("name");
        if !self.exists(&path) {
            let name = format!("{:08x}{:08x}", self.site.random(), self.site.random());
            // A refused name still lasts as long as the projects do.
            let _ = self.write(&path, name.as_bytes());
        }
        String::from_utf8_lossy(&self.read(&path).unwrap_or_default()).into()
    }

    fn delete(&self, path: &Path) -> io::Result<()> {
        for file in self.files.files_under(path) {
            self.site.set(&self.key(&file), None);
            self.seen.borrow_mut().remove(&file);
            self.refused.borrow_mut().remove(&file);
        }
        self.files.delete(path)?;
        if let Some(folder) = saves_folder(path) {
            self.retry_saves_in(folder);
        }
        Ok(())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.files.list(folder)
    }

    /// A cart finds its saved data by its folder's number, which must be the same in every tab.
    /// Nothing moves in a browser, so that comes from the path.
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = self.files.metadata(path)?;
        let number = xxh3_64(self.key(&self.files.resolve(path)?).as_bytes());
        Ok(Metadata { number: Some(number), created: None, ..metadata })
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.resolve(path)
    }

    fn lock(&self, path: &Path) -> io::Result<Option<Lock>> {
        Ok(self.leases.claim(path))
    }
}
