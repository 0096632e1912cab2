//! egao, a fantasy console that runs SmileBASIC 3. `docs/architecture.md` is the map.

pub mod analysis;
pub mod basic;
pub mod builtins;
pub mod cart;
pub mod chips;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod diagnostic;
pub mod footprint;
#[cfg(not(target_arch = "wasm32"))]
pub mod host;
pub mod live;
pub mod machine;
pub mod replay;
pub mod rom;
pub mod spelling;
pub mod studio;
pub mod wording;
