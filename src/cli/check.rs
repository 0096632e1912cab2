//! `egao check`.

use std::path::PathBuf;

use super::Outcome;
use crate::diagnostic;
use crate::host::carts::Place;
use crate::host::terminal::{notice, say};
use crate::machine::check;
use crate::wording::counted;

const MOST_WARNINGS: usize = 100;

/// Report a cart's errors without running it, and warn of lines that would fail.
#[derive(clap::Args)]
pub struct Args {
    /// A program, a folder, a packed project, or a bundled cart's name
    cart: PathBuf,
    /// The program to check, in a folder or a project
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let cart = Place::find(&args.cart)?.open(args.entry.as_deref())?;
    let warnings = match check::warnings(&cart) {
        Ok(warnings) => warnings,
        Err(error) => {
            notice(diagnostic::error(&error));
            return Ok(Outcome::Failure);
        }
    };
    for warning in warnings.iter().take(MOST_WARNINGS) {
        notice(format_args!("{}\n", diagnostic::warning(warning)));
    }
    match warnings.len() {
        0 => say(format_args!("{} is fine", cart.entry)),
        count => say(format_args!("{} compiles, with {}", cart.entry, counted(count, "warning"))),
    }
    Ok(if args.strict && !warnings.is_empty() { Outcome::Failure } else { Outcome::Success })
}
