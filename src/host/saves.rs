//! The save layer: what a cart saves, kept in the user's folder and laid over the cart's own files.
//!
//! Each name has one file: the line `egao-save 1 NAME COVERED`, then a container, or nothing if the
//! cart deleted the name. COVERED is a hash of the folder's file that it lies over, or `-`.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::carts::Place;
use super::disk::{home, read_up_to, remove_if_present, write_atomically};
use crate::cart::limits::SAVED_BYTES;
use crate::cart::{Cart, File, FileName, Store, container};

const EXTENSION: &str = "sav";
const COVERS_NOTHING: &str = "-";

/// One cart's layer. All the programs of a folder share it.
#[derive(Clone)]
pub struct SaveLayer {
    pub folder: PathBuf,
}

/// What the layer holds under one name.
pub struct Saved {
    /// `None` if the cart deleted it.
    pub file: Option<File>,
    /// Whether the folder's file has changed since, and so is used instead.
    pub is_outdated: bool,
}

impl SaveLayer {
    /// The user's layer for a cart.
    pub fn of(place: &Place) -> Result<SaveLayer> {
        Ok(SaveLayer::under(&home()?, place))
    }

    pub fn under(home: &Path, place: &Place) -> SaveLayer {
        let label: String =
            place.name().chars().filter(|&c| c.is_alphanumeric() || c == '_').take(32).collect();
        let name = match place.root() {
            Some(root) => format!("{label}-{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes())),
            None => format!("{label}-bundled"),
        };
        SaveLayer { folder: home.join("saves").join(name) }
    }

    fn path(&self, name: &FileName) -> PathBuf {
        self.folder.join(format!("{}{}.{EXTENSION}", name.space.letter(), name.escaped()))
    }

    /// Everything in the layer. `store` is the folder that it lies over.
    pub fn read(&self, store: &Store) -> Result<BTreeMap<FileName, Saved>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
            entries => entries.with_context(|| format!("cannot read {}", self.folder.display()))?,
        };
        let paths = entries.flatten().map(|entry| entry.path());
        let read = |path: PathBuf| {
            read_saved(&path, store).with_context(|| {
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
        cart.store.saves().keys().for_each(|name| drop(cart.store.original(name)));
        Ok(cart)
    }

    pub fn write(&self, name: &FileName, file: Option<&File>, store: &Store) -> Result<()> {
        let (path, covered) = (self.path(name), fingerprint(store, name));
        if read_saved(&path, store).is_ok_and(|(_, saved)| saved.is_outdated) {
            self.keep_copy(&path, &fs::read(&path)?)?;
        }
        if file.is_none() && covered == COVERS_NOTHING {
            return remove_if_present(&path);
        }
        let mut bytes = format!("egao-save 1 {name} {covered}\n").into_bytes();
        bytes.extend(
            file.map(|file| container::write(file, &container::unsigned)).unwrap_or_default(),
        );
        write_atomically(&path, &bytes)
    }

    /// Keeps the bytes of a file that is about to be replaced, and gives the copy's path. Copies lie
    /// beside the layer, so that clearing it leaves them.
    pub fn keep_copy(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf> {
        let folder =
            self.folder.with_extension("replaced").join(format!("{:016x}", xxh3_64(bytes)));
        let copy = folder.join(path.file_name().unwrap_or_default());
        write_atomically(&copy, bytes).map(|()| copy)
    }

    /// Removes what the layer has under a name, and keeps a copy.
    pub fn retire(&self, name: &FileName) -> Result<()> {
        let path = self.path(name);
        if let Ok(bytes) = fs::read(&path) {
            self.keep_copy(&path, &bytes)?;
        }
        remove_if_present(&path)
    }
}

/// It hashes the payload, so that other line ends or another PNG encoder count as no change.
fn fingerprint(store: &Store, name: &FileName) -> String {
    match store.original(name) {
        Some(file) => format!("{:016x}", file.map_or(0, |file| xxh3_64(&file.payload))),
        None => COVERS_NOTHING.into(),
    }
}

fn read_saved(path: &Path, store: &Store) -> Result<(FileName, Saved)> {
    let bytes = read_up_to(path, SAVED_BYTES)?;
    let end = bytes.iter().take(256).position(|&byte| byte == b'\n').context("it is damaged")?;
    let (line, body) = (String::from_utf8_lossy(&bytes[..end]), &bytes[end + 1..]);
    let (name, covered) = match line.split(' ').collect::<Vec<_>>()[..] {
        ["egao-save", "1", name, covered] => (name.parse().map_err(anyhow::Error::msg)?, covered),
        ["egao-save", version, ..] if version != "1" => bail!("a newer egao wrote it"),
        _ => bail!("it is damaged"),
    };
    let file = (!body.is_empty()).then(|| container::read(body)).transpose()?;
    let now = fingerprint(store, &name);
    Ok((name, Saved { file, is_outdated: now != covered && now != COVERS_NOTHING }))
}
