//! A cart that is ready to start, for a person or for a replay.

use std::path::Path;

use anyhow::{Context, Result};

use super::{CartLocation, SaveLayer, replay_files};
use crate::cart::Cart;
use crate::machine::{Machine, Setup};
use crate::platform::{Platform, SharedStorage};
use crate::replay::{RecordingHeader, Replay};

/// All that decides a run but its inputs.
#[derive(Clone)]
pub struct RunConfig {
    pub location: CartLocation,
    /// The program that was asked for, if any was.
    pub entry: Option<String>,
    /// The cart, with the saved data that the run sees.
    pub cart: Cart,
    pub setup: Setup,
}

impl RunConfig {
    /// A run with the user's saved data, a fresh seed and the present time. Dialogs wait for an answer.
    pub fn fresh(
        platform: &dyn Platform,
        location: CartLocation,
        entry: Option<String>,
    ) -> Result<Self> {
        let mut cart = location.open(platform.storage(), entry.as_deref())?;
        let is_untitled = matches!(location, CartLocation::Untitled(_));
        // Someone with no per-user folder has saved nothing.
        if !is_untitled && let Ok(layer) = SaveLayer::of(platform, &location) {
            cart = layer.cover(&cart)?;
        }
        let setup = Setup {
            seed: platform.random_seed(),
            clock: platform.local_time(),
            dialogs_answer_yes: false,
            ..Setup::default()
        };
        Ok(Self { location, entry, cart, setup })
    }

    /// The run that a replay describes, with its saved data and no other.
    pub fn replaying(
        storage: &SharedStorage,
        replay: &Replay,
        location: CartLocation,
        entry: Option<String>,
    ) -> Result<Self> {
        let entry = entry.or(replay.entry().map(String::from));
        let cart = location.open(storage, entry.as_deref())?.with_saves(replay.saves());
        Ok(Self { location, entry, cart, setup: replay.setup() })
    }

    /// The same, on the cart that the replay at `path` names.
    pub fn of_replay(
        storage: &SharedStorage,
        path: &Path,
        replay: &Replay,
        entry: Option<String>,
    ) -> Result<Self> {
        let (line, name) = replay.cart();
        replay_files::find_cart(storage, path, name)
            .and_then(|location| Self::replaying(storage, replay, location, entry))
            .with_context(|| format!("{}:{line}", path.display()))
    }

    pub fn machine(&self) -> Machine {
        Machine::new(&self.cart, &self.setup)
    }

    /// What the recorder needs in order to write a replay at `path`.
    pub fn recording_header(
        &self,
        storage: &SharedStorage,
        path: &Path,
    ) -> Result<RecordingHeader<'_>> {
        Ok(RecordingHeader {
            cart: &self.cart,
            setup: &self.setup,
            name: replay_files::name_cart(storage, path, &self.location)?,
            entry: self.entry.clone(),
            old: replay_files::recorded_over(storage, path)?,
        })
    }
}
