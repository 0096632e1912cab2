//! Screenshots, GIFs and replays, made a little at a time while play goes on.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Desk;
use crate::cart::Cart;
use crate::host::output::Output;
use crate::host::replays::{self, for_shell, unused_path};
use crate::machine::check::compile;
use crate::replay::{Clip, Recorder, Recording, Timeline, picture};
use crate::studio::{Export, Game, Host, Tone};

const GIF_SECONDS: u64 = 8;

enum Task {
    Gif(Box<Clip>),
    Replay(Box<Recorder>),
}

pub struct Job {
    task: Task,
    cart: Cart,
    /// A crash's replay has its path from the start. The rest take the next free name when done.
    crash_path: Option<PathBuf>,
}

impl Job {
    pub fn progress(&self) -> f32 {
        match &self.task {
            Task::Gif(clip) => clip.progress(),
            Task::Replay(recorder) => recorder.progress(),
        }
    }
}

impl Desk<'_> {
    pub(super) fn start_export(
        &mut self,
        export: Export,
        game: &Game,
        timeline: &Timeline,
    ) -> Result<()> {
        let (cart, mut crash_path) = (game.cart.clone(), None);
        let task = match export {
            Export::Screenshot => {
                return self.write_picture(
                    Output::Png,
                    &picture::of(timeline.machine()).to_png(),
                    &cart,
                );
            }
            Export::Gif => Task::Gif(Clip::last_seconds(timeline, GIF_SECONDS).into()),
            Export::Crash if self.place.is_none() => return Ok(()),
            Export::Crash | Export::Replay => {
                if let Err(error) = compile(&cart.reload([])?) {
                    bail!(
                        "No replay was saved, since the cart as it now is does not compile: {error}"
                    );
                }
                crash_path =
                    (export == Export::Crash).then(|| replays::crash_path(&self.home, &cart));
                let path = crash_path.clone().unwrap_or_else(|| self.next_path(&cart, "replay"));
                let launch = self.launch_of(game)?;
                let recorder = Recorder::new(timeline, launch.subject(&path)?);
                Task::Replay(recorder.context("no replay was saved")?.into())
            }
        };
        self.jobs.push_back(Job { task, cart, crash_path });
        Ok(())
    }

    /// Does one frame of the first export, and returns whether there was one.
    pub(super) fn advance_export(&mut self) -> bool {
        let Some(mut job) = self.jobs.pop_front() else { return false };
        let outcome = match &mut job.task {
            Task::Gif(clip) => {
                clip.advance().map(|gif| self.write_picture(Output::Gif, &gif?, &job.cart))
            }
            Task::Replay(recorder) => recorder.advance().map(|made| self.write_replay(&made, &job)),
        };
        match outcome {
            Some(outcome) => self.report(outcome),
            None => self.jobs.push_front(job),
        }
        true
    }

    /// For when the window has gone, and there is only the terminal to tell.
    pub fn finish_exports(&mut self) {
        if !self.jobs.is_empty() {
            self.tell("Finishing what was being saved...");
        }
        while self.advance_export() {}
        self.take_notices().iter().for_each(|notice| self.tell(&notice.text));
    }

    fn next_path(&self, cart: &Cart, extension: &str) -> PathBuf {
        // There, `egao test CART` finds it.
        let tests = cart.store.folder().location().map(|folder| folder.join("tests"));
        let tests = tests.filter(|tests| extension == "replay" && tests.is_dir());
        unused_path(tests.as_ref().unwrap_or(&self.working), &cart.name, extension)
    }

    fn write_picture(&mut self, kind: Output, bytes: &[u8], cart: &Cart) -> Result<()> {
        let path = self.next_path(cart, if kind == Output::Gif { "gif" } else { "png" });
        kind.write(&path, bytes, Some(cart))?;
        self.say(Tone::Good, format!("Saved {}", self.shown(&path).display()));
        Ok(())
    }

    fn write_replay(&mut self, recording: &Recording, job: &Job) -> Result<()> {
        let path = job.crash_path.clone().unwrap_or_else(|| self.next_path(&job.cart, "replay"));
        replays::save(&path, &recording.text, recording.picture.as_ref(), &job.cart)?;
        let path = self.shown(&path);
        let Recording { frames, ends_in_error, first_difference, .. } = *recording;
        if job.crash_path.is_some() {
            let does = if ends_in_error {
                "To see the error again"
            } else {
                "Your inputs, without the edits"
            };
            self.tell(&format!("{does}: {}", replays::play_command(path)));
            return Ok(());
        }
        let saved = format!("Saved {}: {frames} frames", path.display());
        let test = format!("Run it with: egao test {}", for_shell(path));
        let (tone, verdict) = match first_difference {
            Some(frame) => (
                Tone::Warning,
                format!(
                    "It tests the edited cart, which differs from your play at frame {frame}. {test}"
                ),
            ),
            None if ends_in_error => (Tone::Good, "It reproduces the error.".into()),
            None => (Tone::Good, format!("Verified. {test}")),
        };
        self.say(tone, format!("{saved}. {verdict}"));
        Ok(())
    }
}
