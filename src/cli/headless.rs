//! Running a cart with no window, as fast as possible.

use std::path::Path;

use anyhow::{Result, bail};

use crate::diagnostic;
use crate::machine::Machine;
use crate::replay::{Log, Playback, Replay};

pub struct Headless<'a> {
    pub playback: Playback,
    pub log: Log,
    replay: Option<(&'a Path, &'a Replay)>,
    /// The most frames that it runs.
    pub limit: Option<u64>,
}

impl<'a> Headless<'a> {
    /// A replay with no `end` line lasts through the last frame that it names, or for `frames`.
    pub fn new(
        machine: Machine,
        replay: Option<(&'a Path, &'a Replay)>,
        frames: Option<u64>,
    ) -> Self {
        let log = replay.map(|(_, replay)| Log::of(replay)).unwrap_or_default();
        let replay_ends =
            replay.is_some_and(|(_, replay)| replay.end().is_some() || frames.is_none());
        let limit = frames.into_iter().chain(replay_ends.then(|| log.frames())).min();
        Self { playback: Playback::new(machine), log, replay, limit }
    }

    /// Runs a frame, unless the run is over. A `do` line that fails is an error.
    pub fn step(&mut self) -> Result<bool> {
        let Self { playback, log, .. } = self;
        let waits_in_vain =
            playback.frame() >= log.frames() && playback.machine.hardware.waits_for_typing();
        let is_at_limit = self.limit.is_some_and(|limit| playback.frame() >= limit);
        if is_at_limit || playback.is_finished(log) || waits_in_vain {
            return Ok(false);
        }
        playback.run_frame(log);
        let mut error = playback.machine.vm.take_prompt_error();
        while error.is_none()
            && let Some(outcome) = playback.run_event(log)
        {
            error = outcome.err();
        }
        if let Some((error, (path, replay))) = error.zip(self.replay) {
            let line = replay.statement_lines().take(playback.events_done()).last().unwrap_or(1);
            bail!("{}:{line}: {}", path.display(), diagnostic::one_line(&error));
        }
        Ok(true)
    }
}
