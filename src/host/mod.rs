//! The operating system's side: devices and folders.

#[cfg(feature = "desktop")]
pub mod audio;
pub mod carts;
#[cfg(feature = "desktop")]
pub mod desk;
pub mod disk;
pub mod footer;
pub mod keeper;
pub mod launch;
pub mod output;
pub mod replays;
pub mod saver;
pub mod saves;
pub mod terminal;
#[cfg(feature = "desktop")]
pub mod window;
