//! The platform of a web page.
//!
//! The scripts in `page/` pass the browser's events in and carry out what the `Host` is asked for.
//! The parts that need no browser build everywhere, so that they are tested everywhere.

#[cfg(target_arch = "wasm32")]
mod browser;
pub mod gamepad;
#[cfg(target_arch = "wasm32")]
mod host;
pub mod html;
pub mod keyboard;
#[cfg(target_arch = "wasm32")]
mod screen;
pub mod storage;

#[cfg(target_arch = "wasm32")]
pub use {
    browser::Browser,
    host::Host,
    screen::{Fit, Screen},
};
