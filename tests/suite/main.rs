//! Every integration test, in one binary so that it links once.
mod collision;
mod compositor;
mod font;
mod tiles;
