//! Judges the lines that a run has ended without reaching.

use super::{Cause, Failure, Run, Runner};
use crate::chips::FRAMES_A_SECOND;
use crate::machine::Status;
use crate::replay::format::{Action, Cue};

impl Runner<'_> {
    pub(super) fn finish(mut self, mut unreached: Vec<(usize, &Cue)>) -> Run {
        if self.run.fault.is_some() {
            return self.run;
        }
        let frames = self.run.playback.frame();
        let finished = if frames >= self.log.frames() { "the replay ended" } else { self.halt() };
        unreached.sort_by_key(|&(line, cue)| (cue.first.max(frames), line));
        let is_check = |(_, cue): &&(usize, &Cue)| matches!(cue.action, Action::Check { .. });
        let never_reached = |&(line, cue): &(usize, &Cue)| {
            let cause = Cause::NeverReached(finished, frames - 1);
            self.failure(cue.first.max(frames), Some(line), cause)
        };
        // An `end` moved up by hand leaves later checks out, but not later expectations.
        let check = unreached.iter().find(is_check).map(never_reached);
        let check = check.filter(|check| check.frame < self.log.frames());
        let fault = unreached.iter().find(|line| !is_check(line)).map(never_reached);
        let check =
            check.filter(|check| fault.as_ref().is_none_or(|fault| check.frame < fault.frame));
        self.run.difference = self.run.difference.or(check);
        self.run.fault = fault;
        if self.run.fault.is_none()
            && let Some(failure) = self.unplayed_line()
        {
            self.fail_unless_excused(failure);
        }
        self.run
    }

    fn halt(&self) -> &'static str {
        match self.run.playback.machine.status() {
            Status::Stopped => "the program stopped",
            _ => "the program ended",
        }
    }

    /// The first input that came too late for the program, or an `end` that a STOP came before.
    fn unplayed_line(&self) -> Option<Failure> {
        // A recording may hold what the player pressed between the program's end and a `do`.
        let is_recorded = self.replay.recorded_by().is_some() || !self.replay.wants_checks();
        let last = if is_recorded { self.run.playback.frame() - 1 } else { self.last_running };
        let is_stopped = matches!(self.run.playback.machine.status(), Status::Stopped);
        let is_unplayed = |cue: &Cue| match &cue.action {
            _ if cue.first <= last || cue.first >= self.log.frames() => false,
            Action::End => is_stopped && cue.first >= self.run.playback.frame(),
            // The press that ends a program is let go after it.
            action if action.is_release() => cue.first > last + FRAMES_A_SECOND,
            action => action.is_input(),
        };
        let (line, cue) = self.replay.cues().find(|(_, cue)| is_unplayed(cue))?;
        Some(self.failure(cue.first, Some(line), Cause::NeverReached(self.halt(), last)))
    }
}
