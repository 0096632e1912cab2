//! `egao new`: a folder with a working game and a passing replay.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;

use super::Outcome;
use super::test::{Options, Verdict, test_one};
use crate::cart::{MANIFEST, Manifest, bundled};
use crate::host::disk::{ensure_unused_folder, write_atomically};
use crate::host::replays::for_shell;
use crate::host::terminal::say;

const GAME: &str = include_str!("starter/game.prg");
const GAME_REPLAY: &str = include_str!("starter/game.replay");
const COPY_REPLAY: &str = include_str!("starter/copy.replay");
const ENTRY: &str = "main.prg";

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
    let [entry, replay] = make(&folder, from)?;
    say(format_args!(
        "Made {} and {}.\n\n  \
         egao run {name}     plays it, and follows each edit that you save\n  \
         egao test {name}    runs its replay",
        entry.display(),
        replay.display(),
        name = for_shell(&folder),
    ));
    Ok(Outcome::Success)
}

/// What the shelf's "New game" does.
#[cfg(feature = "desktop")]
pub fn make_starter(folder: &Path) -> Result<()> {
    make(folder, None).map(drop)
}

/// Returns the paths of the program and of its replay.
fn make(folder: &Path, from: Option<String>) -> Result<[PathBuf; 2]> {
    ensure_unused_folder(folder)?;
    let (entry, replay) = match from {
        Some(name) => (copy_bundled(&name, folder)?, COPY_REPLAY),
        None => {
            write_atomically(&folder.join(ENTRY), GAME.as_bytes())?;
            (ENTRY.to_owned(), GAME_REPLAY)
        }
    };
    if !folder.join(MANIFEST).exists() {
        let manifest = Manifest { entry: Some(entry.clone()), ..Manifest::default() };
        write_atomically(&folder.join(MANIFEST), toml::to_string(&manifest)?.as_bytes())?;
    }
    let replay_path = folder.join("tests").join("first.replay");
    write_atomically(&replay_path, replay.as_bytes())?;
    let update = Options { update: true, ..Options::default() };
    if let Verdict::Failed(report) = test_one(&replay_path, &update, &ProgressBar::hidden()).verdict
    {
        bail!("{report}");
    }
    Ok([folder.join(entry), replay_path])
}

/// Returns the program that starts.
fn copy_bundled(name: &str, folder: &Path) -> Result<String> {
    let name = bundled::find(name).with_context(|| {
        let names = Vec::from_iter(bundled::names()).join(", ");
        format!("there is no bundled cart {name} (the bundled carts are: {names})")
    })?;
    bundled::files(name)
        .try_for_each(|(path, bytes)| write_atomically(&folder.join(path), bytes))?;
    Ok(bundled::open(name, None)?.entry)
}
