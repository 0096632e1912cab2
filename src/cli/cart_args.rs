//! The arguments that choose a cart and how it starts, which `run` and `profile` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::completions;
use crate::cart::{SlotNumber, Speed};
use crate::machine::{Budgets, Setup};
use crate::platform::desktop::{Desktop, disk};
use crate::project::{CartLocation, RunConfig, SlotFile, replay_files};
use crate::replay::Replay;

#[derive(clap::Args, Default)]
pub struct CartArgs {
    /// A program, a folder, a packed project, a bundled cart's name, or a replay
    #[arg(required_unless_present = "replay", add = completions::carts())]
    cart: Option<PathBuf>,
    /// The program to start, in a folder or a project
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    entry: Option<String>,
    /// Start with a program already loaded in slot 1, 2 or 3
    #[arg(long = "slot", value_name = "N=FILE", value_parser = parse_slot)]
    slots: Vec<(SlotNumber, String)>,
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

fn parse_slot(text: &str) -> Result<(SlotNumber, String), String> {
    match text.split_once('=') {
        Some((number, file)) if !file.is_empty() => Ok((number.parse()?, file.to_owned())),
        _ => Err("give a slot and a file, as in 1=library.prg".into()),
    }
}

/// What DIALOG does. With no window there is nobody to ask.
#[derive(PartialEq)]
pub enum Dialogs {
    Ask,
    AnswerYes,
}

impl CartArgs {
    pub fn replay_path(&self) -> Option<&Path> {
        let as_cart =
            self.cart.as_deref().filter(|path| replay_files::is_replay(path) && !path.is_dir());
        self.replay.as_deref().or(as_cart)
    }

    /// `dialogs` holds unless a replay says otherwise.
    pub fn open(&self, dialogs: Dialogs) -> Result<(RunConfig, Option<Replay>)> {
        let path = self.replay_path();
        let entry = self.entry.clone();
        let replay = path.map(|path| replay_files::read(&disk(), path)).transpose()?;
        let cart = self.cart.as_deref().filter(|&cart| Some(cart) != path);
        let location = cart.map(|cart| CartLocation::find(&disk(), cart)).transpose()?;
        let mut config = match (location, path.zip(replay.as_ref())) {
            (Some(location), Some((path, replay))) => {
                RunConfig::replaying(&disk(), path, replay, location, entry)?
            }
            (None, Some((path, replay))) => RunConfig::of_replay(&disk(), path, replay, entry)?,
            (Some(location), None) => RunConfig::fresh(&Desktop::default(), location, entry)?,
            (None, None) => bail!("name a cart"),
        };
        for (number, name) in &self.slots {
            config.fill_slot(&disk(), *number, SlotFile::find(&disk(), Path::new("."), name))?;
        }
        let setup = &mut config.setup;
        if replay.is_none() {
            setup.dialogs_answer_yes = dialogs == Dialogs::AnswerYes;
            setup.clock = self.seed.map_or(setup.clock, |_| Setup::default().clock);
        }
        setup.seed = self.seed.unwrap_or(setup.seed);
        // An old replay's budgets belong to its own speed.
        if self.speed.is_some_and(|speed| speed != setup.speed.unwrap_or(config.cart.speed)) {
            setup.budgets = Budgets::Current;
        }
        setup.speed = self.speed.or(setup.speed);
        Ok((config, replay))
    }
}
