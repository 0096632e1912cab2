//! Follows or refuses an edit that changes the meaning of a number which the game holds.
//!
//! A merge keeps the game's own values. Most are quantities, such as a score, and mean the same under
//! any text. Others only stand for something: a state, a kind, a field or a record. If the edit makes
//! such a number stand for something else, then keeping it would be as wrong as changing it.

pub mod census;
mod codes;
pub mod counts;
mod goals;
pub mod literals;
pub mod new_counts;
pub mod records;
pub mod scene_numbers;
mod shapes;
pub mod sprite_notes;
pub mod table_rows;
pub mod values_in_use;

pub use self::codes::Codes;
