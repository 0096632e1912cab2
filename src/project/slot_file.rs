//! The files that `--slot` and a replay's `slot` lines put in the other slots.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::CartLocation;
use crate::cart::{Cart, Slot};
use crate::platform::{EntryKind, SharedStorage};

#[derive(Clone)]
pub enum SlotFile {
    /// A file anywhere, by its absolute path with no links in it.
    Stored(PathBuf),
    /// A program of the cart itself, by its name.
    InCart(String),
}

impl SlotFile {
    /// `name` is a path that starts from `folder` or, if no file is there, one of the cart's programs.
    pub fn find(storage: &SharedStorage, folder: &Path, name: &str) -> SlotFile {
        match storage.resolve(&folder.join(name)) {
            Ok(path) if storage.leads_to(&path, EntryKind::File) => SlotFile::Stored(path),
            _ => SlotFile::InCart(name.to_owned()),
        }
    }

    /// A file in the cart's folder is read through the cart, so that edits to it are followed.
    pub fn read(&self, storage: &SharedStorage, cart: &Cart) -> Result<Slot> {
        let path = match self {
            SlotFile::InCart(name) => return cart.store.program(name),
            SlotFile::Stored(path) => path,
        };
        let folder = cart.store.folder().location();
        if let Some(within) = folder.and_then(|folder| path.strip_prefix(folder).ok()?.to_str()) {
            return cart.store.program(within);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let store = CartLocation::Program(path.clone()).store(storage)?;
        let mut slot = store.program(&name).with_context(|| path.display().to_string())?;
        slot.path = path.display().to_string();

        // The machine reads only the cart's folder, so the includes beside the file are put in now.
        // Any that are not there stay in the text, and are looked for as the cart's own are.
        let beside = Cart { program: slot.clone(), store: Rc::new(store), ..cart.clone() };
        let source = beside.expand_includes().source;
        if source.files().iter().skip(1).all(|file| beside.store.locate(&file.name).is_none()) {
            return Ok(slot);
        }
        Ok(Slot::new(&slot.name, &format!("{} with its includes", slot.path), source.text()))
    }
}
