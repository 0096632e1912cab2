//! What can be told from one version of a program's text.

pub mod flow;
pub mod landmarks;
pub mod structure;
