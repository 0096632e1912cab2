//! Finds the set-up code that a game has run, and runs it again on an edited text.
//!
//! A game alternates between *play*, in which it goes round a loop that waits, and *stretches of
//! set-up*, which lead from the start or from one such loop to the next. The [`Journal`] notes the
//! stretches as the game runs. An edit is then carried forward through them, oldest first: through
//! each stretch by running it on both texts, and across the play between them by merging.

mod events;
mod journal;
mod observation;
mod places;
mod progress;
mod rebase;
mod regions;
mod rerun;
mod run;
mod scenes;
mod shortcut;
mod span;
mod stretch;
mod tallies;
mod warm_up;

pub use self::journal::Journal;
pub use self::progress::edited_counters;
pub use self::rebase::{Rebased, rebase};
pub use self::regions::location;
pub use self::run::{Inputs, Run};
pub use self::scenes::scene_variables;
pub use self::stretch::SharedMachine;
pub use self::warm_up::WarmUp;
