//! The carts and libraries under `carts/`, which are compiled in.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::Result;

use super::{Cart, MemoryFolder};

/// Each file's path under `carts/`, and its contents.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/carts.rs"));
const LIBRARIES: &str = "lib/";

/// The cart that a file belongs to, and its path there. A cart is `NAME.prg` or a folder `NAME/`.
fn owner(path: &str) -> Option<(&str, &str)> {
    let owner = path.split_once('/').or_else(|| Some((path.strip_suffix(".prg")?, path)));
    owner.filter(|_| !path.starts_with(LIBRARIES))
}

/// The carts' names, in order.
pub fn names() -> BTreeSet<&'static str> {
    FILES.iter().filter_map(|(path, _)| Some(owner(path)?.0)).collect()
}

/// The cart that a person means, who may use any letter case and add `.prg`.
pub fn find(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    names().get(name.strip_suffix(".prg").unwrap_or(&name)).copied()
}

/// The paths and contents of a cart's files.
pub fn files(name: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(move |&(path, bytes)| {
        owner(path).filter(|&(owner, _)| owner == name).map(|(_, path)| (path, bytes))
    })
}

/// Opens a cart by its exact name, with no saved data.
pub fn open(name: &str, entry: Option<&str>) -> Result<Cart> {
    Cart::open(name, Rc::new(files(name).collect::<MemoryFolder>()), entry)
}

/// Each library's path, such as `lib/tween.prg`, and text.
pub fn libraries() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().copied().filter(|(path, _)| path.starts_with(LIBRARIES))
}

/// The library that an include names, with or without `lib/` and `.prg`.
pub fn library(name: &str) -> Option<(&'static str, &'static [u8])> {
    fn stem(path: &str) -> &str {
        let name = path.strip_prefix(LIBRARIES).unwrap_or(path);
        name.strip_suffix(".prg").unwrap_or(name)
    }
    let name = name.to_ascii_lowercase();
    libraries().find(|(path, _)| stem(path) == stem(&name))
}
