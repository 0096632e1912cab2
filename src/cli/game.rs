//! The command line of an exported game, which is egao's binary with a package.

use std::fs::File;
use std::rc::Rc;

use anyhow::Result;

use super::{Outcome, run};
use crate::platform::Platform;
use crate::platform::desktop::{Desktop, disk};
use crate::project::{Package, Project, executable};

/// Plays the game. Esc opens its menu.
#[derive(clap::Parser)]
#[command(version = concat!("made with egao ", env!("CARGO_PKG_VERSION")), name = "A game")]
pub struct Args {
    /// No window and no sound device, as fast as possible. The game's saves stay in memory
    #[arg(long)]
    headless: bool,
    /// Stop after N frames
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Fill the screen
    #[arg(long, conflicts_with = "headless")]
    fullscreen: bool,
    /// End by printing one JSON object, and nothing else, on standard output
    #[arg(long, requires = "headless")]
    json: bool,
}

/// The game that this binary carries, or that its app bundle does. egao itself has none.
pub fn find_package() -> Result<Option<Package>> {
    let Some(binary) = Desktop::default().own_program() else { return Ok(None) };
    if let Some(path) = executable::package_in_bundle(&binary).filter(|path| path.is_file()) {
        return Package::from_bytes(&disk().read(&path)?).map(Some);
    }
    // A binary may be installed so that it can be run but not read.
    File::open(binary).map_or(Ok(None), executable::appended_package)
}

pub fn run(args: Args, package: Package) -> Result<Outcome> {
    let desktop = Rc::new(Desktop::default());
    let package = Rc::new(package);
    if args.headless {
        let mut config = Project::of_package(desktop, package)?.config;
        config.setup.dialogs_answer_yes = true;
        return run::play(run::Args::headless(args.frames, args.json), config, None);
    }
    if args.fullscreen {
        desktop.toggle_full_screen();
    }
    #[cfg(feature = "desktop")]
    return super::window::play_package(desktop, package, args.frames);
    #[cfg(not(feature = "desktop"))]
    anyhow::bail!("this game was made from an egao with no window: it runs only with --headless")
}
