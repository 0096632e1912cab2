//! The window's tools: events in, pixels out. Nothing here knows of an operating system.

pub mod command;
pub mod controls;
pub mod editor;
pub mod event;
pub mod settings;
pub mod ui;
