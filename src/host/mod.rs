//! The operating system's side: devices and folders.

#[cfg(feature = "desktop")]
pub mod audio;
pub mod terminal;
