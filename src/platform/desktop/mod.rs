//! The platform of Windows, macOS and Linux. The window and its devices need the feature `desktop`.

#[cfg(feature = "desktop")]
#[doc(hidden)]
pub mod audio;
mod disk;
pub(crate) mod terminal;
#[cfg(feature = "desktop")]
pub(crate) mod window;

pub use disk::disk;

use std::env;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use chrono::{Local, NaiveDateTime, SubsecRound};

use super::{Platform, SharedStorage};
use crate::chips::sound::Sound;

/// The computer that egao runs on. It has no sound or clipboard until a window opens.
pub struct Desktop {
    storage: SharedStorage,
    start: Instant,
    /// The per-user folder, if it is not the usual one.
    chosen_user_folder: Option<PathBuf>,
    /// Where what a program prints is copied to.
    printer: fn(&str),
    #[cfg(feature = "desktop")]
    devices: std::cell::RefCell<window::Devices>,
}

impl Desktop {
    /// A desktop that passes what programs print to a function.
    pub fn printing_to(printer: fn(&str)) -> Self {
        Self {
            storage: disk(),
            start: Instant::now(),
            chosen_user_folder: env::var_os("EGAO_HOME")
                .filter(|path| !path.is_empty())
                .map(Into::into),
            printer,
            #[cfg(feature = "desktop")]
            devices: Default::default(),
        }
    }

    /// The same, with another per-user folder than the usual one or the one that `EGAO_HOME` names.
    pub fn with_user_folder(self, folder: PathBuf) -> Self {
        Self { chosen_user_folder: Some(folder), ..self }
    }

    /// Sleeps until [`Platform::elapsed`] has reached a time.
    pub fn sleep_until(&self, time: Duration) {
        std::thread::sleep(time.saturating_sub(self.elapsed()));
    }
}

impl Default for Desktop {
    fn default() -> Self {
        Self::printing_to(|_| ())
    }
}

#[cfg_attr(not(feature = "desktop"), expect(unused_variables))]
impl Platform for Desktop {
    fn storage(&self) -> &SharedStorage {
        &self.storage
    }

    fn working_folder(&self) -> PathBuf {
        env::current_dir().unwrap_or_else(|_| ".".into())
    }

    fn user_folder(&self) -> Result<PathBuf> {
        if let Some(chosen) = &self.chosen_user_folder {
            return Ok(chosen.clone());
        }
        let usual = directories::ProjectDirs::from("", "", "egao")
            .context("you have no home folder: set EGAO_HOME to a folder for egao's data")?;
        Ok(usual.data_dir().to_owned())
    }

    fn own_program(&self) -> Option<PathBuf> {
        env::current_exe().ok()
    }

    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn local_time(&self) -> NaiveDateTime {
        Local::now().naive_local().trunc_subsecs(0)
    }

    fn random_seed(&self) -> u32 {
        rand::random()
    }

    fn log(&self, line: &str) {
        terminal::log(line);
    }

    fn print(&self, text: &str) {
        (self.printer)(text);
    }

    fn play(&self, sound: &Sound, gain: f32) {
        #[cfg(feature = "desktop")]
        self.devices.borrow_mut().play(sound, gain);
    }

    fn copy(&self, text: &str) {
        #[cfg(feature = "desktop")]
        self.devices.borrow_mut().copy(text);
    }

    fn toggle_full_screen(&self) {
        #[cfg(feature = "desktop")]
        self.devices.borrow_mut().toggle_full_screen();
    }

    #[cfg(feature = "desktop")]
    fn is_full_screen(&self) -> bool {
        self.devices.borrow().is_full_screen
    }

    /// A program that was opened by a double click may have a working folder that nobody would look in.
    fn give_file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        // Linux names the folder only if the desktop has written `user-dirs.dirs`.
        let downloads = directories::UserDirs::new().map(|user| {
            user.download_dir().map_or_else(|| user.home_dir().join("Downloads"), PathBuf::from)
        });
        let folder = downloads.filter(|it| it.is_dir()).unwrap_or_else(|| self.working_folder());
        self.storage.write_new(&folder, name, bytes)
    }
}
