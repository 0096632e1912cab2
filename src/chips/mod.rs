//! The hardware: pictures, sound and controls. Nothing here knows of BASIC.

pub mod input;
pub mod page;
pub mod picture;
pub mod sprites;
