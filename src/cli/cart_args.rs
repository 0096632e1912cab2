//! The arguments that choose a cart and how it starts, which `run` and `profile` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cart::Speed;
use crate::host::carts::Place;
use crate::host::disk::home;
use crate::host::launch::Launch;
use crate::host::replays;
use crate::machine::Setup;
use crate::replay::Replay;

#[derive(clap::Args)]
pub struct CartArgs {
    /// A program, a folder, a packed project, a bundled cart's name, or a replay
    #[arg(required_unless_present = "replay")]
    cart: Option<PathBuf>,
    /// The program to start, in a folder or a project
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Take the inputs, settings and saved data from a replay
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Fix the random seeds and the clock
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// The work that a frame may do: fast, new3ds or 3ds
    #[arg(long, value_name = "S")]
    speed: Option<Speed>,
}

impl CartArgs {
    pub fn replay_path(&self) -> Option<&Path> {
        let as_cart =
            self.cart.as_deref().filter(|path| replays::is_replay(path) && !path.is_dir());
        self.replay.as_deref().or(as_cart)
    }

    /// With no window, DIALOG answers yes unless a replay says otherwise.
    pub fn open(&self, is_headless: bool) -> Result<(Launch, Option<Replay>)> {
        let (path, entry) = (self.replay_path(), self.entry.clone());
        let replay = path.map(replays::read).transpose()?;
        let cart = self.cart.as_deref().filter(|&cart| Some(cart) != path);
        let mut launch = match (cart, path.zip(replay.as_ref())) {
            (Some(cart), Some((_, replay))) => {
                Launch::replaying(replay, Place::find(cart)?, entry)?
            }
            (None, Some((path, replay))) => Launch::of_replay(path, replay, entry)?,
            (Some(cart), None) => Launch::fresh(Place::find(cart)?, entry, home().ok().as_deref())?,
            (None, None) => bail!("name a cart"),
        };
        let setup = &mut launch.setup;
        if replay.is_none() {
            setup.dialogs_answer_yes = is_headless;
            setup.clock = self.seed.map_or(setup.clock, |_| Setup::default().clock);
        }
        setup.seed = self.seed.unwrap_or(setup.seed);
        setup.speed = self.speed.or(setup.speed);
        Ok((launch, replay))
    }
}
