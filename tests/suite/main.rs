//! Every integration test, in one binary so that it links once.
mod analysis;
mod art_language;
mod assets;
mod bad_input;
mod carts;
mod collision;
mod command_line;
mod compositor;
mod debugger_properties;
mod direct_mode;
mod files;
mod font;
mod generator;
mod hostile;
mod language_server;
mod large_programs;
mod limits;
mod live;
mod player_input;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod process;
mod programs;
mod replay;
mod round_trip;
mod sandbox;
mod screen_pixels;
mod session;
mod sharing;
mod sound;
mod sprite_sheet;
mod studio;
mod tiles;
mod tutorial;
mod vm_properties;
mod web;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod window;
