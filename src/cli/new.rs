//! `egao new`: a folder with a working game and a passing replay.

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::platform::desktop::Desktop;
use crate::platform::desktop::terminal::print_line;
use crate::project::replay_files::for_shell;
use crate::project::starter;

/// Make a folder with a small working game, and a replay that tests it.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to make
    name: PathBuf,
    /// Start from a copy of this bundled cart
    #[arg(long, value_name = "CART")]
    from: Option<String>,
}

pub fn run(Args { name: folder, from }: Args) -> Result<Outcome> {
    let [entry, replay] = starter::make(&Desktop::default(), &folder, from.as_deref())?;
    print_line(format_args!(
        "Made {} and {}.\n\n  \
         egao run {name}     plays it, and follows each edit that you save\n  \
         egao test {name}    runs its replay",
        entry.display(),
        replay.display(),
        name = for_shell(&folder),
    ));
    Ok(Outcome::Success)
}
