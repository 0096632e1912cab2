//! The manual's listings do as it says, and its links lead somewhere.

mod blocks;
mod commands;
mod configuration;
mod folders;
mod links;
mod listings;
mod other_commands;
mod page;
mod tutorial;

/// Fails with all the faults at once, so that one run shows everything that needs mending.
#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}
