//! The manual's listings do as it says, and its links lead somewhere.

mod blocks;
mod commands;
mod configuration;
mod folders;
mod links;
mod listings;
mod page;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod slow;
mod tutorial;

/// Fails with all the faults at once, so that one run shows everything that needs mending.
#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}
