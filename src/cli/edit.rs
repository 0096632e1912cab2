//! `egao edit`: one file in its editor.

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;

/// Open a picture, a map, a tune, a sound or a program in its editor. A missing file is made.
#[derive(clap::Args)]
pub struct Args {
    /// The file to edit
    file: PathBuf,
}

#[cfg(feature = "desktop")]
pub fn run(Args { file }: Args) -> Result<Outcome> {
    super::window::edit(&file).map(|()| Outcome::Success)
}

#[cfg(not(feature = "desktop"))]
pub fn run(Args { file }: Args) -> Result<Outcome> {
    anyhow::bail!("this egao was built with no window, so it cannot edit {}", file.display())
}
