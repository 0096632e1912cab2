//! Finds the carts for the shelf.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::CartLocation;
use crate::cart::{MANIFEST, bundled, container};
use crate::platform::{EntryKind, SharedStorage};

/// The working folder may be anything, such as the user's whole home.
const MOST_ENTRIES_LOOKED_AT: usize = 300;

/// A cart on the shelf.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Listing {
    Bundled(&'static str),
    /// A program or a folder of this name in the working folder.
    Local(String),
}

impl Listing {
    pub fn name(&self) -> &str {
        match self {
            Self::Bundled(name) => name,
            Self::Local(name) => name,
        }
    }

    pub fn location(&self, storage: &SharedStorage, working: &Path) -> Result<CartLocation> {
        match self {
            Self::Bundled(name) => Ok(CartLocation::Bundled(name)),
            Self::Local(name) => CartLocation::find(storage, &working.join(name)),
        }
    }
}

/// The bundled carts, and then the working folder's programs and its folders that hold any.
pub fn list(storage: &SharedStorage, working: &Path) -> Vec<Listing> {
    let holds_cart = |path: &Path| {
        storage.leads_to(&path.join(MANIFEST), EntryKind::File)
            || visible_paths(storage, path).any(|path| is_program(storage, &path))
    };
    let carts = visible_paths(storage, working)
        .filter(|path| is_program(storage, path) || holds_cart(path));
    let mut names: Vec<String> =
        carts.filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect();
    names.sort_by_key(|name| name.to_lowercase());
    let bundled = bundled::names().into_iter().map(Listing::Bundled);
    bundled.chain(names.into_iter().map(Listing::Local)).collect()
}

fn visible_paths(storage: &SharedStorage, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_visible =
        |path: &PathBuf| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".");
    storage.paths_in(folder).into_iter().filter(is_visible).take(MOST_ENTRIES_LOOKED_AT)
}

fn is_program(storage: &SharedStorage, path: &Path) -> bool {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("prg")) {
        return storage.leads_to(path, EntryKind::File);
    }
    // A 3DS starts the names of texts with T, and of packed projects with P.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['T', 'P'])
        && !name.contains(char::is_lowercase)
        && storage.leads_to(path, EntryKind::File)
        && storage
            .read_up_to(path, container::HEAD)
            .is_ok_and(|head| container::identify(&head).is_some())
}
