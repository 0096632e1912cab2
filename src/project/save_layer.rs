//! The save layer: what a cart saves, kept in the user's folder and laid over the cart's own files.
//!
//! Each name has one file: the line `egao-save 1 NAME COVERED`, then a container, or nothing if the
//! cart deleted the name. COVERED is a hash of the folder's file that it lies over, or `-`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::save_history::{Reason, SaveHistory};
use super::{CartLocation, find_home};
use crate::cart::limits::{MEGABYTE, SAVED_BYTES};
use crate::cart::{Cart, File, FileName, Store, container};
use crate::platform::{Access, SharedStorage, Urgency};

const EXTENSION: &str = "sav";
const COVERS_NOTHING: &str = "-";
const LARGEST_FILE: usize = SAVED_BYTES + MEGABYTE;

/// One cart's layer. All the programs of a folder share it.
#[derive(Clone)]
pub struct SaveLayer {
    /// The storage that it is in.
    pub storage: SharedStorage,
    /// The folder of its files.
    pub folder: PathBuf,
}

/// What the layer or its history holds under one name.
pub struct SavedFile {
    /// The name.
    pub name: FileName,
    /// `None` if the cart deleted it.
    pub file: Option<File>,
    covered: String,
}

/// The error for a save that is whole, but that this egao cannot read.
#[derive(Debug)]
struct NewerFormat;

impl fmt::Display for NewerFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a newer egao wrote it")
    }
}

impl SavedFile {
    /// `store` is the folder that it lies over.
    pub fn new(name: &FileName, file: Option<&File>, store: &Store) -> Self {
        Self { name: name.clone(), file: file.cloned(), covered: fingerprint(store, name) }
    }

    /// One for the history, where what it lay over does not matter.
    pub(super) fn over_nothing(name: &FileName, file: File) -> Self {
        Self { name: name.clone(), file: Some(file), covered: COVERS_NOTHING.into() }
    }

    pub(crate) fn read(storage: &SharedStorage, path: &Path) -> Result<Self> {
        let read = || Self::parse(&storage.read_up_to(path, LARGEST_FILE)?);
        read().with_context(|| {
            let path = path.display();
            format!("cannot read the saved data {path} (move it away to go on without it)")
        })
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let end =
            bytes.iter().take(256).position(|&byte| byte == b'\n').context("it is damaged")?;
        let line = String::from_utf8_lossy(&bytes[..end]);
        let body = &bytes[end + 1..];
        let (name, covered) = match line.split(' ').collect::<Vec<_>>()[..] {
            ["egao-save", "1", name, covered] => {
                (name.parse().map_err(anyhow::Error::msg)?, covered)
            }
            ["egao-save", version, ..] if version != "1" => bail!(NewerFormat),
            _ => bail!("it is damaged"),
        };
        let file = (!body.is_empty()).then(|| container::read(body)).transpose()?;
        Ok(Self { name, file, covered: covered.into() })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = format!("egao-save 1 {} {}\n", self.name, self.covered).into_bytes();
        if let Some(file) = &self.file {
            bytes.extend(container::write(file, &container::unsigned));
        }
        bytes
    }

    /// Whether the folder's file has changed since, and so is used instead.
    pub fn is_outdated(&self, store: &Store) -> bool {
        let now = fingerprint(store, &self.name);
        now != self.covered && now != COVERS_NOTHING
    }
}

impl SaveLayer {
    /// A cart's layer in a per-user folder.
    pub fn under(
        storage: &SharedStorage,
        user_folder: &Path,
        location: &CartLocation,
    ) -> Result<Self> {
        Ok(find_home(storage, user_folder, location)?.home.layer())
    }

    /// The history lies beside the layer, so that clearing the layer leaves it.
    pub(crate) fn history(&self) -> SaveHistory {
        SaveHistory::new(&self.storage, self.folder.with_extension("history"))
    }

    pub(super) fn path(&self, name: &FileName) -> PathBuf {
        self.folder.join(format!("{}.{EXTENSION}", stem(name)))
    }

    /// The layer's files, whole or damaged.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let paths = self.storage.paths_in(&self.folder).into_iter();
        paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).collect()
    }

    /// Everything in the layer.
    pub fn read(&self) -> Result<BTreeMap<FileName, SavedFile>> {
        if let Err(error) = self.storage.list(&self.folder)
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error).with_context(|| format!("cannot read {}", self.folder.display()));
        }
        let saves = self.paths().into_iter().map(|path| SavedFile::read(&self.storage, &path));
        saves.map(|saved| saved.map(|saved| (saved.name.clone(), saved))).collect()
    }

    /// What the layer has under a name, unless that is damaged.
    pub(crate) fn get(&self, name: &FileName) -> Option<SavedFile> {
        SavedFile::read(&self.storage, &self.path(name)).ok()
    }

    /// The cart with this layer's data, as it is launched.
    pub fn cover(&self, cart: &Cart) -> Result<Cart> {
        let current = self.read()?.into_iter().filter(|(_, saved)| !saved.is_outdated(&cart.store));
        let cart = cart.with_saves(current.map(|(name, saved)| (name, saved.file)).collect());
        // Reading the covered files has them watched, so that a change to one wins at once.
        for name in cart.store.saves().keys() {
            let _ = cart.store.original(name);
        }
        Ok(cart)
    }

    /// An exported game with all of this layer's data. Its files change only by an update, which
    /// must not cost the player any progress.
    pub(super) fn cover_exported(&self, game: &Cart) -> Result<Cart> {
        let saves = self.read()?.into_iter().map(|(name, saved)| (name, saved.file));
        Ok(game.with_saves(saves.collect()))
    }

    /// Moves each damaged file out of the layer, and returns where they are now.
    pub(super) fn set_damaged_aside(&self) -> Result<Vec<PathBuf>> {
        let mut copies = Vec::new();
        for path in self.paths() {
            let bytes = self.storage.read_up_to(&path, LARGEST_FILE)?;
            if SavedFile::parse(&bytes).is_err_and(|error| !error.is::<NewerFormat>()) {
                copies.push(self.back_up(&path, &bytes)?);
                self.storage.remove(&path)?;
            }
        }
        Ok(copies)
    }

    /// Saves a file, or its deletion, from outside any run. `store` is the folder that the layer lies over.
    pub fn write(&self, name: &FileName, file: Option<&File>, store: &Store) -> Result<()> {
        self.add(&SavedFile::new(name, file, store))
    }

    pub(super) fn add(&self, saved: &SavedFile) -> Result<()> {
        self.save(saved, Reason::Displaced, Urgency::Durable, &mut self.history())?;
        Ok(())
    }

    /// Returns the history's ID for what was replaced, if anything was.
    pub(super) fn save(
        &self,
        saved: &SavedFile,
        reason: Reason,
        urgency: Urgency,
        history: &mut SaveHistory,
    ) -> Result<Option<String>> {
        if saved.file.is_none() && saved.covered == COVERS_NOTHING {
            return self.retire(&saved.name, reason, history);
        }
        self.put(&self.path(&saved.name), &saved.to_bytes(), reason, urgency, history)
    }

    /// Moves what the layer has under a name into the history, and returns its ID there.
    pub(super) fn retire(
        &self,
        name: &FileName,
        reason: Reason,
        history: &mut SaveHistory,
    ) -> Result<Option<String>> {
        let path = self.path(name);
        let version = history.keep_copy(&path, reason)?;
        self.storage.remove(&path)?;
        Ok(version)
    }

    /// Moves everything into the history, even what is damaged.
    pub(crate) fn clear(&self) -> Result<()> {
        let mut history = self.history();
        for path in self.paths() {
            history.keep_copy(&path, Reason::Displaced)?;
            self.storage.remove(&path)?;
        }
        Ok(())
    }

    /// Takes copies of another layer's files and history. What they replace goes into the history.
    pub(super) fn copy_from(&self, other: &SaveLayer) -> Result<()> {
        let mut history = self.history();
        history.copy_from(&other.history())?;
        for path in other.paths() {
            let copy = self.folder.join(path.file_name().unwrap_or_default());
            let bytes = self.storage.read(&path)?;
            self.put(&copy, &bytes, Reason::Displaced, Urgency::Durable, &mut history)?;
        }
        Ok(())
    }

    fn put(
        &self,
        path: &Path,
        bytes: &[u8],
        reason: Reason,
        urgency: Urgency,
        history: &mut SaveHistory,
    ) -> Result<Option<String>> {
        if self.storage.read(path).is_ok_and(|old| old == bytes) {
            return Ok(None);
        }
        let version = history.keep_copy(path, reason)?;
        self.storage.write_as(path, bytes, urgency, Access::Private)?;
        Ok(version)
    }

    /// Keeps the bytes of an author's file, or of a damaged save, for good, and gives the copy's path.
    pub(super) fn back_up(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf> {
        let folder =
            self.folder.with_extension("replaced").join(format!("{:016x}", xxh3_64(bytes)));
        let copy = folder.join(path.file_name().unwrap_or_default());
        self.storage.write_private(&copy, bytes)?;
        Ok(copy)
    }
}

impl SaveHistory {
    /// Keeps a version that was never in the layer, and returns its ID.
    pub(super) fn keep_file(&mut self, saved: &SavedFile, reason: Reason) -> Result<String> {
        self.keep(stem(&saved.name).as_ref(), &saved.to_bytes(), reason)
    }
}

fn stem(name: &FileName) -> String {
    format!("{}{}", name.space.letter(), name.escaped())
}

/// It hashes the payload, so that other line ends or another PNG encoder count as no change.
fn fingerprint(store: &Store, name: &FileName) -> String {
    match store.original(name) {
        Some(file) => format!("{:016x}", file.map_or(0, |file| xxh3_64(&file.payload))),
        None => COVERS_NOTHING.into(),
    }
}
