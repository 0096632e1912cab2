//! The save layer: what a cart saves, kept in the user's folder and laid over the cart's own files.
//!
//! Each name has one file: the line `egao-save 1 NAME COVERED`, then a container, or nothing if the
//! cart deleted the name. COVERED is a hash of the folder's file that it lies over, or `-`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::CartLocation;
use crate::cart::limits::SAVED_BYTES;
use crate::cart::{Cart, File, FileName, Store, container};
use crate::platform::{Platform, SharedStorage};

const EXTENSION: &str = "sav";
const COVERS_NOTHING: &str = "-";

/// One cart's layer. All the programs of a folder share it.
#[derive(Clone)]
pub struct SaveLayer {
    /// The storage that it is in.
    pub storage: SharedStorage,
    /// The folder of its files.
    pub folder: PathBuf,
}

/// What the layer holds under one name.
pub struct SavedFile {
    /// `None` if the cart deleted it.
    pub file: Option<File>,
    /// Whether the folder's file has changed since, and so is used instead.
    pub is_outdated: bool,
}

impl SaveLayer {
    /// The user's layer for a cart.
    pub fn of(platform: &dyn Platform, location: &CartLocation) -> Result<SaveLayer> {
        Ok(SaveLayer::under(platform.storage(), &platform.user_folder()?, location))
    }

    /// A cart's layer in a per-user folder.
    pub fn under(
        storage: &SharedStorage,
        user_folder: &Path,
        location: &CartLocation,
    ) -> SaveLayer {
        let label: String =
            location.name().chars().filter(|&c| c.is_alphanumeric() || c == '_').take(32).collect();
        let name = match (location, location.root()) {
            (CartLocation::Package(package), _) => package.key(),
            (_, Some(root)) => {
                format!("{label}-{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes()))
            }
            (_, None) => format!("{label}-bundled"),
        };
        SaveLayer { storage: storage.clone(), folder: user_folder.join("saves").join(name) }
    }

    fn path(&self, name: &FileName) -> PathBuf {
        self.folder.join(format!("{}{}.{EXTENSION}", name.space.letter(), name.escaped()))
    }

    /// Everything in the layer. `store` is the folder that it lies over.
    pub fn read(&self, store: &Store) -> Result<BTreeMap<FileName, SavedFile>> {
        let entries = match self.storage.list(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
            entries => entries.with_context(|| format!("cannot read {}", self.folder.display()))?,
        };
        let paths = entries.into_iter().map(|(name, _)| self.folder.join(name));
        let read = |path: PathBuf| {
            read_saved(&self.storage, &path, store).with_context(|| {
                format!(
                    "cannot read the saved data {} (move it away to go on without it)",
                    path.display()
                )
            })
        };
        paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).map(read).collect()
    }

    /// The cart with this layer's data, as it is launched.
    pub fn cover(&self, cart: &Cart) -> Result<Cart> {
        let current = self.read(&cart.store)?.into_iter().filter(|(_, saved)| !saved.is_outdated);
        let cart = cart.with_saves(current.map(|(name, saved)| (name, saved.file)).collect());
        // Reading the covered files has them watched, so that a change to one wins at once.
        for name in cart.store.saves().keys() {
            let _ = cart.store.original(name);
        }
        Ok(cart)
    }

    /// Saves a file, or its deletion. `store` is the folder that the layer lies over.
    pub fn write(&self, name: &FileName, file: Option<&File>, store: &Store) -> Result<()> {
        let path = self.path(name);
        let covered = fingerprint(store, name);
        if read_saved(&self.storage, &path, store).is_ok_and(|(_, saved)| saved.is_outdated) {
            self.back_up(&path, &self.storage.read(&path)?)?;
        }
        if file.is_none() && covered == COVERS_NOTHING {
            return self.storage.remove(&path);
        }
        let mut bytes = format!("egao-save 1 {name} {covered}\n").into_bytes();
        bytes.extend(
            file.map(|file| container::write(file, &container::unsigned)).unwrap_or_default(),
        );
        self.storage.write(&path, &bytes)
    }

    /// Keeps the bytes of a file that is about to be replaced, and gives the copy's path. Copies lie
    /// beside the layer, so that clearing it leaves them.
    pub fn back_up(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf> {
        let folder =
            self.folder.with_extension("replaced").join(format!("{:016x}", xxh3_64(bytes)));
        let copy = folder.join(path.file_name().unwrap_or_default());
        self.storage.write(&copy, bytes)?;
        Ok(copy)
    }

    /// Removes what the layer has under a name, and keeps a copy.
    pub fn retire(&self, name: &FileName) -> Result<()> {
        let path = self.path(name);
        if let Ok(bytes) = self.storage.read(&path) {
            self.back_up(&path, &bytes)?;
        }
        self.storage.remove(&path)
    }
}

/// It hashes the payload, so that other line ends or another PNG encoder count as no change.
fn fingerprint(store: &Store, name: &FileName) -> String {
    match store.original(name) {
        Some(file) => format!("{:016x}", file.map_or(0, |file| xxh3_64(&file.payload))),
        None => COVERS_NOTHING.into(),
    }
}

fn read_saved(
    storage: &SharedStorage,
    path: &Path,
    store: &Store,
) -> Result<(FileName, SavedFile)> {
    let bytes = storage.read_up_to(path, SAVED_BYTES)?;
    let end = bytes.iter().take(256).position(|&byte| byte == b'\n').context("it is damaged")?;
    let line = String::from_utf8_lossy(&bytes[..end]);
    let body = &bytes[end + 1..];
    let (name, covered) = match line.split(' ').collect::<Vec<_>>()[..] {
        ["egao-save", "1", name, covered] => (name.parse().map_err(anyhow::Error::msg)?, covered),
        ["egao-save", version, ..] if version != "1" => bail!("a newer egao wrote it"),
        _ => bail!("it is damaged"),
    };
    let file = (!body.is_empty()).then(|| container::read(body)).transpose()?;
    let now = fingerprint(store, &name);
    Ok((name, SavedFile { file, is_outdated: now != covered && now != COVERS_NOTHING }))
}
