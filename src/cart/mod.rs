//! Carts and their files.
//!
//! A [`Folder`] holds bytes under host names. A [`Store`] reads it as SmileBASIC files, lays the
//! saved data over it and remembers every answer. A [`Cart`] is a store and the program to start.
//! [`Files`] is the machine's part: the slots, and what the run has written.

pub mod bundled;
pub mod container;
mod contents;
mod data;
pub mod export;
mod file;
pub mod file_index;
mod file_references;
mod files;
mod folder;
pub mod import;
mod include;
pub mod limits;
mod manifest;
mod name;
mod needed_files;
mod open;
pub mod plain;
mod slot;
mod store;

pub use contents::Contents;
pub use data::{Data, Element};
pub use file::{File, Kind};
pub use files::Files;
pub use folder::{Folder, MemoryFolder};
pub use include::{Expanded, IncludeFailure};
pub use manifest::{MANIFEST, Manifest, Speed};
pub use name::{FileName, Reference, Resource, Space, is_project_name};
pub use needed_files::Extent;
pub use open::Cart;
pub use slot::{EditCursor, Slot, SlotNumber};
pub use store::{ChangedFile, Saves, Store};
