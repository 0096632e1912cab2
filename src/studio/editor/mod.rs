pub mod buffer;
pub mod keys;
