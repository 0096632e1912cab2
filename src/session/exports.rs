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
    /// A crash's replay has its path from the start. Any other takes the next free name when done.
    Replay(Box<Recorder>, Option<PathBuf>),
    ReplayForAuthor(Box<Recorder>),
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
            ExportWork::Replay(recorder, _) | ExportWork::ReplayForAuthor(recorder) => {
                recorder.progress()
            }
        })
    }

    fn start_export(&mut self, kind: ExportKind) -> Result<()> {
        let cart = self.project.cart().clone();
        let location = &self.project.config.location;
        let is_on_disk = !matches!(location, CartLocation::Untitled(_) | CartLocation::Package(_));
        let work = match kind {
            ExportKind::Screenshot => {
                let png = self.picture().to_png();
                return self.write_picture(Output::Png, &png, &cart);
            }
            ExportKind::Gif => {
                ExportWork::Gif(Clip::last_seconds(&self.timeline, GIF_SECONDS).into())
            }
            ExportKind::ReplayForAuthor => {
                let recorder =
                    Recorder::new(&self.timeline, self.project.config.header_for_author()?)?;
                ExportWork::ReplayForAuthor(recorder.without_picture().into())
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
        let crash_path = match kind {
            ExportKind::Crash => Some(replay_files::crash_path(&**platform, cart)?),
            _ => None,
        };
        let path = crash_path.clone().unwrap_or_else(|| self.next_path(cart, "replay"));
        let config = self.project.config.for_recording();
        let header = config.recording_header(platform.storage(), &path)?;
        let recorder = Recorder::new(&self.timeline, header).context("no replay was saved")?;
        Ok(ExportWork::Replay(recorder.into(), crash_path))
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
        let written = match &mut job.work {
            ExportWork::Gif(clip) => match clip.advance() {
                Some(gif) => gif.and_then(|gif| self.write_picture(Output::Gif, &gif, &job.cart)),
                None => return self.exports.push_front(job),
            },
            ExportWork::Replay(recorder, crash_path) => match recorder.advance() {
                Some(recording) => self.write_replay(&recording, crash_path.take(), &job.cart),
                None => return self.exports.push_front(job),
            },
            ExportWork::ReplayForAuthor(recorder) => match recorder.advance() {
                Some(recording) => self.give_replay(&recording, &job.cart),
                None => return self.exports.push_front(job),
            },
        };
        self.or_report(written);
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

    fn write_picture(&mut self, kind: Output, bytes: &[u8], cart: &Cart) -> Result<()> {
        let path = self.next_path(cart, if kind == Output::Gif { "gif" } else { "png" });
        kind.write(self.project.platform().storage(), &path, bytes, Some(cart))?;
        self.emit(SessionEvent::Exported(ExportOutcome::Picture(path)));
        Ok(())
    }

    fn give_replay(&mut self, recording: &Recording, cart: &Cart) -> Result<()> {
        let &Recording { ref text, frames, ends_in_error, first_difference, .. } = recording;
        let platform = self.project.platform();
        let name =
            format!("{}-{}.replay", cart.name, platform.local_time().format("%Y%m%d-%H%M%S"));
        let path = platform.give_file(&name, text.as_bytes())?;
        self.emit(SessionEvent::Exported(ExportOutcome::Replay {
            path,
            frames,
            ends_in_error,
            first_difference,
        }));
        Ok(())
    }

    fn write_replay(
        &mut self,
        recording: &Recording,
        crash_path: Option<PathBuf>,
        cart: &Cart,
    ) -> Result<()> {
        let &Recording { ref text, ref picture, frames, ends_in_error, first_difference } =
            recording;
        let is_crash = crash_path.is_some();
        let path = crash_path.unwrap_or_else(|| self.next_path(cart, "replay"));
        replay_files::save(self.project.platform().storage(), &path, text, picture.as_ref(), cart)?;
        self.emit(SessionEvent::Exported(if is_crash {
            ExportOutcome::Crash { path, ends_in_error }
        } else {
            ExportOutcome::Replay { path, frames, ends_in_error, first_difference }
        }));
        Ok(())
    }
}
