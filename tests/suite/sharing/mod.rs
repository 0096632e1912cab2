//! Giving a game to other people: its package, the player, and the executable.

pub mod executable;
mod game_id;
mod package;
mod player;

use std::path::Path;
use std::rc::Rc;

use egao::platform::Storage;
use egao::platform::memory::{MemoryPlatform, MemoryStorage};
use egao::project::{Packing, Project};

/// Packs a cart among these files, which lie in `/author`.
pub fn try_pack(cart: &str, files: &[(&str, impl AsRef<[u8]>)]) -> anyhow::Result<Packing> {
    let storage = Rc::new(MemoryStorage::default());
    for (name, bytes) in files {
        storage.write(&Path::new("/author").join(name), bytes.as_ref())?;
    }
    Project::open(MemoryPlatform::new(storage, "/author"), Path::new(cart))?.pack()
}

fn pack(cart: &str, files: &[(&str, &str)]) -> Packing {
    try_pack(cart, files).unwrap()
}
