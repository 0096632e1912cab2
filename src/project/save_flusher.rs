//! Carries a running machine's writes to storage.

use std::rc::Rc;

use anyhow::{Context, Result};

use super::{CartLocation, FolderChange, FolderWriter, SaveLayer};
use crate::cart::{File, Files, Saves};
use crate::platform::Platform;

/// Writes what a game saves, to its save layer or to its own folder.
pub struct SaveFlusher {
    destination: Destination,
    /// What is still to be written, after a failure.
    pending: Saves,
    /// What it last wrote under each name, so that saving the same again costs nothing.
    written: Saves,
}

enum Destination {
    Layer(SaveLayer),
    Folder(FolderWriter),
}

impl SaveFlusher {
    /// A flusher to a save layer.
    pub fn to_layer(layer: SaveLayer) -> SaveFlusher {
        SaveFlusher::new(Destination::Layer(layer))
    }

    /// A flusher to the user's save layer. An untitled program has none.
    pub fn for_user(platform: &dyn Platform, location: &CartLocation) -> Result<Option<Self>> {
        if let CartLocation::Untitled(_) = location {
            return Ok(None);
        }
        Ok(Some(Self::to_layer(SaveLayer::of(platform, location)?)))
    }

    /// A flusher to the cart's own folder. `layer` is that cart's.
    pub fn to_folder(location: &CartLocation, layer: SaveLayer) -> Result<Self> {
        let folder = location.writable_folder().with_context(|| {
            format!("{} has no folder to write to: it is bundled or packed", location.name())
        })?;
        Ok(Self::new(Destination::Folder(FolderWriter::new(folder, layer))))
    }

    fn new(destination: Destination) -> SaveFlusher {
        SaveFlusher { destination, pending: Saves::new(), written: Saves::new() }
    }

    /// Writes what a frame of live play has saved, given the machine's files after and before it.
    /// What fails is tried again with the cart's next write.
    pub fn flush(&mut self, files: &Files, before: &Files) -> Result<Vec<FolderChange>> {
        let mut steps = Vec::new();
        if Rc::ptr_eq(files.writes(), before.writes()) {
            return Ok(steps);
        }
        for (name, file) in files.writes().iter() {
            if before.writes().get(name).is_none_or(|old| !is_same_write(old, file)) {
                self.pending.insert(name.clone(), file.clone());
            }
        }
        let SaveFlusher { destination, pending, written } = self;
        // A name that the machine has let go of was changed in the folder, and must be covered anew.
        written.retain(|name, _| before.writes().contains_key(name));
        pending.retain(|name, file| written.get(name) != Some(file));
        written.retain(|name, _| !pending.contains_key(name));
        match destination {
            Destination::Folder(writer) if !pending.is_empty() => {
                steps = writer.write(&*pending)?
            }
            Destination::Folder(_) => {}
            Destination::Layer(layer) => {
                // A RENAME's new file is safe before its old one goes.
                let (saved, deleted): (Vec<_>, Vec<_>) =
                    pending.iter().partition(|(_, file)| file.is_some());
                for (name, file) in saved.into_iter().chain(deleted) {
                    layer.write(name, file.as_ref(), files.store())?;
                }
            }
        }
        written.append(pending);
        Ok(steps)
    }
}

/// Equal contents are not enough: after a rewind, the disk may hold what was saved later.
fn is_same_write(a: &Option<File>, b: &Option<File>) -> bool {
    let identity = |file: &File| (file.kind, file.payload.as_ptr());
    a.as_ref().map(identity) == b.as_ref().map(identity)
}
