//! Editable text: a buffer with selection and undo, what keys do to it, and its width on the screen.

mod buffer;
mod keys;
mod line_moves;
mod search;
mod width;

pub use buffer::{Buffer, EditKind, Selecting, Way};
pub use line_moves::LineMoves;
pub use search::find_all;
pub use width::{FIRST_WIDE, columns, text_columns, wrap};
