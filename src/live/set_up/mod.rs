//! Finds the set-up code that a game has run, and runs it again on an edited text.
//!
//! A game alternates between *play*, in which it goes round a loop that waits, and *stretches of
//! set-up*, which lead from the start or from one such loop to the next. The [`Journal`] notes the
//! stretches as the game runs. An edit is then carried forward through them, oldest first: through
//! each stretch by running it on both texts, and across the play between them by merging.

mod journal;
mod observation;
mod rebase;
mod regions;
mod run;
mod span;
mod stretch;

pub use self::journal::Journal;
pub use self::rebase::rebase;
pub use self::run::Inputs;
