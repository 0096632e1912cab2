//! The [`Platform`] of a page.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, NaiveDateTime};

use super::Host;
use super::storage::{BrowserStorage, Refusals, USER_FOLDER, WORKING_FOLDER};
use crate::chips::sound::{Sound, Synth};
use crate::platform::{Platform, SharedStorage};

/// Work that is due this soon after the display's refresh is done in that refresh. Otherwise a
/// 60 Hz display that is nearly in step with the game would get no tick and two ticks by turns.
const MOST_EARLY: Duration = Duration::from_millis(4);

pub struct Browser {
    host: Host,
    pub files: Rc<BrowserStorage>,
    storage: SharedStorage,
    /// The clock reads no less than this.
    earliest: Cell<Duration>,
    synth: RefCell<Synth>,
}

impl Browser {
    /// Pages of one site share their files if they have the same `namespace`.
    pub fn new(host: Host, namespace: &str, refusals: Refusals) -> Rc<Self> {
        let files = Rc::new(BrowserStorage::open(Rc::new(host.clone()), namespace, refusals));
        Rc::new(Self {
            host,
            storage: files.clone(),
            files,
            earliest: Cell::default(),
            synth: RefCell::default(),
        })
    }

    /// Moves the clock on to a time that is about to come.
    pub fn anticipate(&self, time: Duration) {
        if time <= self.real_elapsed() + MOST_EARLY {
            self.earliest.update(|earliest| earliest.max(time));
        }
    }

    pub fn is_past(&self, time: Duration) -> bool {
        time <= self.elapsed()
    }

    fn real_elapsed(&self) -> Duration {
        Duration::from_micros((self.host.elapsed() * 1000.0) as u64)
    }
}

impl Platform for Browser {
    fn storage(&self) -> &SharedStorage {
        &self.storage
    }

    fn working_folder(&self) -> PathBuf {
        WORKING_FOLDER.into()
    }

    fn user_folder(&self) -> Result<PathBuf> {
        Ok(USER_FOLDER.into())
    }

    fn has_visible_files(&self) -> bool {
        false
    }

    fn may_block_downloads(&self) -> bool {
        self.host.is_framed()
    }

    fn elapsed(&self) -> Duration {
        self.real_elapsed().max(self.earliest.get())
    }

    fn local_time(&self) -> NaiveDateTime {
        let offset = 60 * i64::from(self.host.minutes_behind_utc());
        let seconds = self.host.date() as i64 / 1000 - offset;
        DateTime::from_timestamp(seconds, 0).unwrap_or_default().naive_utc()
    }

    fn random_seed(&self) -> u32 {
        self.host.random()
    }

    fn log(&self, line: &str) {
        self.host.log(line);
    }

    fn print(&self, _: &str) {}

    fn play(&self, sound: &Sound, gain: f32) {
        if self.host.can_play() {
            self.host.play(self.synth.borrow_mut().render(sound).as_flattened(), gain);
        }
    }

    fn copy(&self, text: &str) {
        self.host.copy(text);
    }

    fn toggle_full_screen(&self) {
        self.host.toggle_full_screen();
    }

    fn give_file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        self.host.download_file(name, bytes);
        Ok(name.into())
    }
}
