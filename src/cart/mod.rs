//! Carts and their files.
//!
//! A [`Folder`] holds bytes under host names. A [`Store`] reads it as SmileBASIC files, lays the
//! saved data over it and remembers every answer. A [`Cart`] is a store and the program to start.
//! [`Files`] is the machine's part: the slots, and what the run has written.

pub mod bundled;
pub mod container;
mod contents;
mod data;
mod dump;
pub mod export;
mod file;
pub mod file_index;
mod file_references;
pub mod file_uses;
mod files;
mod folder;
pub mod foreign;
pub mod import;
mod include;
pub mod limits;
mod lookalike;
mod manifest;
mod misses;
mod missing;
mod name;
mod needed_files;
mod notices;
mod open;
pub mod plain;
mod respelling;
mod short_names;
mod slot;
mod store;
mod subfolders;
pub mod table;
pub mod tiled;
pub(crate) mod wav;
mod zip_folder;

pub use contents::Contents;
pub use data::{Data, Element};
pub use dump::DumpProject;
pub use file::{File, Kind};
pub use file_references::Extent;
pub use files::Files;
pub use folder::{Folder, MemoryFolder};
pub use include::{Expanded, IncludeFailure};
pub use manifest::{MANIFEST, Manifest, Speed};
pub use missing::{MissingFile, MissingFiles};
pub use name::{FileName, PROJECT_RULE, Reference, Resource, Space, is_project_name};

pub use notices::{Notice, Notices};
pub use open::{Cart, UnclearStart};
pub use slot::{EditCursor, Slot, SlotNumber};
pub use store::{ChangedFile, Saves, Store};
pub use zip_folder::{ZipFolder, is_zip};
