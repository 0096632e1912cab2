//! The operating system's side: devices and folders.

#[cfg(feature = "desktop")]
pub mod audio;
pub mod carts;
pub mod disk;
pub mod launch;
pub mod output;
pub mod replays;
pub mod saves;
pub mod terminal;
