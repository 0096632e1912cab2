//! What can be told from one version of a program's text.

pub mod arguments;
pub mod constants;
mod entries;
pub mod flow;
pub mod landmarks;
mod latches;
pub mod rearranging;
pub mod roles;
mod scenes;
pub mod sources;
pub mod spelling;
pub mod structure;
pub mod subscripts;
pub mod variables;
