//! Follows or refuses an edit that changes the meaning of a number which the game holds.
//!
//! A merge keeps the game's own values. Most are quantities, such as a score, and mean the same under
//! any text. Others only stand for something: a state, a kind, a field or a record. If the edit makes
//! such a number stand for something else, then keeping it would be as wrong as changing it.

pub mod census;
mod codes;
pub mod counts;
mod cursors;
pub mod first_values;
mod goals;
mod literals;
pub mod moved_contents;
pub mod new_counts;
pub mod records;
mod scene_numbers;
mod shapes;
pub mod sprite_notes;
pub mod table_rows;
mod values_in_use;

pub use self::codes::Codes;
use super::Refusal;
use super::revision::Revisions;
use crate::machine::Machine;
use crate::merge::{Change, Report};

/// The checks that only the present game needs, once `merged` has been made of it. `set_up` is the
/// change to the latest stretch that the edit affects.
pub fn check(
    game: &Machine,
    merged: &Machine,
    revisions: &Revisions,
    set_up: Option<Change<Machine>>,
    report: &Report,
) -> Result<(), Refusal> {
    cursors::check(game, merged, report)?;
    let (game, merged) = (&game.vm, &merged.vm);
    literals::check(game, merged, revisions)?;
    scene_numbers::check(game, merged, revisions)?;
    values_in_use::check_pending_steps(merged, report)?;
    if let Some(set_up) = set_up {
        values_in_use::check_string_lengths(set_up.of(|machine| &machine.vm), merged, report)?;
    }
    Ok(())
}
