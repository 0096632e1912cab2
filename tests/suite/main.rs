//! Every integration test, in one binary so that it links once.
mod art_language;
mod bad_input;
mod collision;
mod compositor;
mod direct_mode;
mod font;
mod generator;
mod hostile;
mod large_programs;
mod live_patch;
mod player_input;
mod programs;
mod screen_pixels;
mod sound;
mod sprite_sheet;
mod tiles;
mod vm_properties;
