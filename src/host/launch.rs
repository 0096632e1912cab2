//! A cart that is ready to start, for a person or for a replay.

use std::path::Path;

use anyhow::{Context, Result};
use chrono::{Local, SubsecRound};

use super::carts::Place;
use super::replays;
use super::saves::SaveLayer;
use crate::cart::Cart;
use crate::machine::{Machine, Setup};
use crate::replay::{RecordingHeader, Replay};

#[derive(Clone)]
pub struct Launch {
    pub place: Place,
    /// The program that was asked for, if any was.
    pub entry: Option<String>,
    /// With the saved data that the run sees.
    pub cart: Cart,
    pub setup: Setup,
}

impl Launch {
    /// With the data saved under `home`, a fresh seed and the present time. Dialogs wait for an answer.
    pub fn fresh(place: Place, entry: Option<String>, home: Option<&Path>) -> Result<Launch> {
        let mut cart = place.open(entry.as_deref())?;
        if let Some(home) = home {
            cart = SaveLayer::under(home, &place).cover(&cart)?;
        }
        let clock = Local::now().naive_local().trunc_subsecs(0);
        let setup =
            Setup { seed: rand::random(), clock, dialogs_answer_yes: false, ..Setup::default() };
        Ok(Launch { place, entry, cart, setup })
    }

    /// As a replay says, with its saved data and no other.
    pub fn replaying(replay: &Replay, place: Place, entry: Option<String>) -> Result<Launch> {
        let entry = entry.or(replay.entry().map(String::from));
        let cart = place.open(entry.as_deref())?.with_saves(replay.saves());
        Ok(Launch { place, entry, cart, setup: replay.setup() })
    }

    /// The same, on the cart that the replay at `path` names.
    pub fn of_replay(path: &Path, replay: &Replay, entry: Option<String>) -> Result<Launch> {
        let (line, name) = replay.cart();
        replays::find_cart(path, name)
            .and_then(|place| Launch::replaying(replay, place, entry))
            .with_context(|| format!("{}:{line}", path.display()))
    }

    pub fn machine(&self) -> Machine {
        Machine::new(&self.cart, &self.setup)
    }

    /// What the recorder needs in order to write a replay at `path`.
    pub fn subject(&self, path: &Path) -> Result<RecordingHeader<'_>> {
        Ok(RecordingHeader {
            cart: &self.cart,
            setup: &self.setup,
            name: replays::name_cart(path, &self.place)?,
            entry: self.entry.clone(),
            old: replays::recorded_over(path)?,
        })
    }
}
