//! Finds the carts for the shelf.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::cart::{MANIFEST, bundled, container};
use crate::host::carts::Place;
use crate::host::disk::read_up_to;
use crate::studio::Listing;

/// The working folder may be anything, such as the user's whole home.
const MOST_ENTRIES_LOOKED_AT: usize = 300;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.take(MOST_ENTRIES_LOOKED_AT).map(|entry| entry.path())
}

fn is_program(path: &Path) -> bool {
    // A 3DS starts the names of texts with T, and of packed projects with P.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let may_be_container = name.starts_with(['T', 'P']) && !name.contains(char::is_lowercase);
    let is_container =
        || read_up_to(path, container::HEAD).is_ok_and(|it| container::identify(&it).is_some());
    let is_plain = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("prg"));
    (is_plain || may_be_container) && path.is_file() && (is_plain || is_container())
}

/// The bundled carts, and then the working folder's programs and its folders that hold any.
pub fn list(working: &Path) -> Vec<Listing> {
    let holds_cart =
        |path: &Path| path.join(MANIFEST).is_file() || entries(path).any(|it| is_program(&it));
    let carts = entries(working).filter(|path| is_program(path) || holds_cart(path));
    let mut names: Vec<String> =
        carts.filter_map(|it| Some(it.file_name()?.to_str()?.into())).collect();
    names.sort_by_key(|name| name.to_lowercase());
    let bundled =
        bundled::names().into_iter().map(|name| Listing { name: name.into(), is_bundled: true });
    bundled.chain(names.into_iter().map(|name| Listing { name, is_bundled: false })).collect()
}

/// As on the command line: a path, or else a bundled cart's name.
pub fn find(working: &Path, name: &str) -> Result<Place> {
    Place::find(&working.join(name))
        .or_else(|error| bundled::find(name).map(Place::Bundled).ok_or(error))
}

pub fn place_of(working: &Path, listing: &Listing) -> Result<Place> {
    let bundled = bundled::find(&listing.name).filter(|_| listing.is_bundled);
    bundled
        .map_or_else(|| Place::find(&working.join(&listing.name)), |name| Ok(Place::Bundled(name)))
}

pub fn fit_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let is_fit = |character: char| character.is_alphanumeric() || " -_".contains(character);
    ensure!(
        !name.is_empty() && name.chars().all(is_fit),
        "a name is made of letters, digits, - and _"
    );
    Ok(name)
}
