//! The operating system's side: devices and folders.

pub mod terminal;
