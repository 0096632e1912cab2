//! Screenshots, GIFs and replays, made a little at a time while play goes on.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::{Deadline, ExportOutcome, Session, SessionEvent};
use crate::cart::Cart;
use crate::machine::check::compile;
use crate::platform::EntryKind;
use crate::project::output::Output;
use crate::project::{CartLocation, replay_files};
use crate::replay::{Clip, Recorder, Recording};

const GIF_SECONDS: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum ExportKind {
    Screenshot,
    Gif,
    Replay,
    /// A replay that ends in the error that has just happened.
    Crash,
    /// A replay that the platform hands to a player, to be sent to the game's author.
    ReplayForAuthor,
}

/// An export that takes more than a tick. It keeps its cart, since the session may go on to another.
pub struct ExportJob {
    work: ExportWork,
    cart: Cart,
}

enum ExportWork {
    Gif(Box<Clip>),
    Replay(Box<Recorder>, Destination),
}

/// Where a replay goes when it is done.
enum Destination {
    NextFreeName,
    Crash(PathBuf),
    Player,
}

impl Session {
    /// Starts an export, which ends in an event.
    pub(crate) fn export(&mut self, kind: ExportKind) {
        let started = self.start_export(kind);
        self.or_report(started);
    }

    /// How far along the first unfinished export is, from 0 to 1.
    pub(crate) fn export_progress(&self) -> Option<f32> {
        Some(match &self.exports.front()?.work {
            ExportWork::Gif(clip) => clip.progress(),
            ExportWork::Replay(recorder, _) => recorder.progress(),
        })
    }

    fn start_export(&mut self, kind: ExportKind) -> Result<()> {
        let cart = self.project.cart().clone();
        let location = &self.project.config.location;
        let is_on_disk = !matches!(location, CartLocation::Untitled(_) | CartLocation::Package(_));
        let work = match kind {
            ExportKind::Screenshot => {
                let png = self.picture().to_png();
                let outcome = self.write_picture(Output::Png, &png, &cart)?;
                self.emit(SessionEvent::Exported(outcome));
                return Ok(());
            }
            ExportKind::Gif => {
                ExportWork::Gif(Clip::last_seconds(&self.timeline, GIF_SECONDS).into())
            }
            ExportKind::ReplayForAuthor => {
                let recorder =
                    Recorder::new(&self.timeline, self.project.config.header_for_author()?)?;
                ExportWork::Replay(recorder.without_picture().into(), Destination::Player)
            }
            ExportKind::Crash if !is_on_disk => return Ok(()),
            ExportKind::Crash | ExportKind::Replay => self.start_recording(kind, &cart)?,
        };
        self.exports.push_back(ExportJob { work, cart });
        Ok(())
    }

    fn start_recording(&self, kind: ExportKind, cart: &Cart) -> Result<ExportWork> {
        if let Err(error) = compile(&cart.reload([])?) {
            bail!("No replay was saved, since the cart as it now is does not compile: {error}");
        }
        let platform = self.project.platform();
        let (path, destination) = if kind == ExportKind::Crash {
            let path = replay_files::crash_path(&**platform, cart)?;
            (path.clone(), Destination::Crash(path))
        } else {
            (self.next_path(cart, "replay"), Destination::NextFreeName)
        };
        let config = self.project.config.for_recording();
        let header = config.recording_header(platform.storage(), &path)?;
        let recorder = Recorder::new(&self.timeline, header).context("no replay was saved")?;
        Ok(ExportWork::Replay(recorder.into(), destination))
    }

    pub(super) fn work_on_exports(&mut self, deadline: &Deadline) {
        self.advance_export();
        while !self.exports.is_empty() && deadline.has_time() {
            self.advance_export();
        }
    }

    /// Does one frame of the first export.
    pub(super) fn advance_export(&mut self) {
        let Some(mut job) = self.exports.pop_front() else { return };
        let cart = &job.cart;
        let written = match &mut job.work {
            ExportWork::Gif(clip) => {
                clip.advance().map(|gif| self.write_picture(Output::Gif, &gif?, cart))
            }
            ExportWork::Replay(recorder, destination) => {
                recorder.advance().map(|recording| self.write_replay(recording, destination, cart))
            }
        };
        match written {
            Some(Ok(outcome)) => self.emit(SessionEvent::Exported(outcome)),
            Some(Err(error)) => self.emit(SessionEvent::CommandFailed(error)),
            None => self.exports.push_front(job),
        }
    }

    fn next_path(&self, cart: &Cart, extension: &str) -> PathBuf {
        let platform = self.project.platform();
        // In the cart's `tests`, `egao test CART` finds a replay.
        let tests = cart.store.disk_path("tests").filter(|tests| {
            extension == "replay" && platform.storage().leads_to(tests, EntryKind::Folder)
        });
        let folder = tests.unwrap_or_else(|| platform.working_folder());
        replay_files::numbered_path(platform.storage(), &folder, &cart.name, extension)
    }

    fn write_picture(&self, kind: Output, bytes: &[u8], cart: &Cart) -> Result<ExportOutcome> {
        let path = self.next_path(cart, if kind == Output::Gif { "gif" } else { "png" });
        kind.write(self.project.platform().storage(), &path, bytes, Some(cart))?;
        Ok(ExportOutcome::Picture(path))
    }

    fn write_replay(
        &self,
        Recording { text, picture, frames, ends_in_error, first_difference }: Recording,
        destination: &Destination,
        cart: &Cart,
    ) -> Result<ExportOutcome> {
        let platform = self.project.platform();
        let save = |path: &PathBuf| {
            replay_files::save(platform.storage(), path, &text, picture.as_ref(), cart)
        };
        let path = match destination {
            Destination::Crash(path) => {
                save(path)?;
                // Nobody asked for this replay, and it holds all that was typed and the saved data.
                self.project.home().make_user_folder_private();
                return Ok(ExportOutcome::Crash { path: path.clone(), ends_in_error });
            }
            Destination::NextFreeName => {
                let path = self.next_path(cart, "replay");
                save(&path)?;
                path
            }
            Destination::Player => {
                let time = platform.local_time().format("%Y%m%d-%H%M%S");
                platform.give_file(&format!("{}-{time}.replay", cart.name), text.as_bytes())?
            }
        };
        Ok(ExportOutcome::Replay { path, frames, ends_in_error, first_difference })
    }
}
