//! Carries a running machine's writes to disk.

use std::rc::Rc;

use anyhow::{Result, bail};

use super::carts::Place;
use super::keeper::Keeper;
use super::saves::SaveLayer;
use crate::cart::{File, Files, Saves};

pub struct Saver {
    destination: Destination,
    /// What is still to be written, after a failure.
    pending: Saves,
    /// What it last wrote under each name, so that saving the same again costs nothing.
    written: Saves,
}

enum Destination {
    Layer(SaveLayer),
    Folder(Keeper),
}

impl Saver {
    pub fn to_layer(layer: SaveLayer) -> Saver {
        Saver::new(Destination::Layer(layer))
    }

    /// Writes to the cart's own folder. `layer` is that cart's.
    pub fn to_folder(place: &Place, layer: SaveLayer) -> Result<Saver> {
        let (Place::Program(_) | Place::Folder(_), Some(folder)) = (place, place.root()) else {
            bail!("{} has no folder to write to: it is bundled or packed", place.name());
        };
        Ok(Saver::new(Destination::Folder(Keeper::new(folder, layer))))
    }

    fn new(destination: Destination) -> Saver {
        Saver { destination, pending: Saves::new(), written: Saves::new() }
    }

    /// Writes what a frame of live play has saved, given the machine's files after and before it.
    /// What fails is tried again with the cart's next write. Gives a sentence for each change to a folder.
    pub fn flush(&mut self, files: &Files, before: &Files) -> Result<Vec<String>> {
        let mut steps = Vec::new();
        if Rc::ptr_eq(files.writes(), before.writes()) {
            return Ok(steps);
        }
        for (name, file) in files.writes().iter() {
            if before.writes().get(name).is_none_or(|old| !is_same_write(old, file)) {
                self.pending.insert(name.clone(), file.clone());
            }
        }
        let Saver { destination, pending, written } = self;
        // A name that the machine has let go of was changed in the folder, and must be covered anew.
        written.retain(|name, _| before.writes().contains_key(name));
        pending.retain(|name, file| written.get(name) != Some(file));
        pending.keys().for_each(|name| drop(written.remove(name)));
        match destination {
            Destination::Folder(keeper) if !pending.is_empty() => steps = keeper.keep(&*pending)?,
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
