//! egao in a page. It is to a browser what `cli` is to a terminal: it picks an app and runs it.

#[cfg(target_arch = "wasm32")]
mod app;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(all(target_arch = "wasm32", not(player_only)))]
mod toolbar;

pub mod console;
pub mod digest;
