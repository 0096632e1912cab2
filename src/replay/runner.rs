//! Running a replay as a test.

use super::checks::Checks;
use super::expectation::{always_true_part, misspelt_target, values};
pub use super::failure::{Cause, Failure};
use super::format::{Action, Cue, Replay};
use super::log::Log;
use super::picture;
use super::playback::Playback;
use super::screen_text::{find_readable, find_text};
use super::stored_pictures::StoredPictures;
use crate::chips::FRAMES_A_SECOND;
use crate::chips::picture::Picture;
use crate::machine::{Machine, Status};

/// The release that passed what [`Run::excused`] holds.
const LENIENT_RELEASE: &str = "0.1.0";

/// What is done about the recorder's checks.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// They must hold, and the frame marked `png` must be the last of these pictures.
    Verify(Option<&'a StoredPictures>),
    /// They are taken afresh.
    Update,
    Ignore,
}

pub struct Run {
    pub playback: Playback,
    /// The first check that failed. The run goes on after it.
    pub difference: Option<Failure>,
    /// What ended the run: anything else that failed. No update can mend it.
    pub fault: Option<Failure>,
    /// The frame marked `png`, and what it shows now, if that is not the stored picture.
    pub changed_picture: Option<(u64, Picture)>,
    /// The first frame that differs from its stored sketch, its recorded hash, and what it shows now.
    pub changed_sketch: Option<(u64, u32, Picture)>,
    /// The lines that prove nothing, in a replay that keeps the result that the first release gave it.
    pub excused: Vec<Failure>,
    pub checks: Checks,
}

impl Run {
    pub fn first_failure(&self) -> Option<&Failure> {
        self.difference.as_ref().or(self.fault.as_ref())
    }
}

/// `on_frame` is called after each frame.
pub fn run(replay: &Replay, machine: Machine, mode: Mode, mut on_frame: impl FnMut()) -> Run {
    let run = Run {
        playback: Playback::new(machine),
        difference: None,
        fault: None,
        changed_picture: None,
        changed_sketch: None,
        excused: Vec::new(),
        checks: Checks::default(),
    };
    let mut runner = Runner {
        run,
        log: Log::of(replay),
        mode,
        last_good: None,
        last_good_check: None,
        replay,
        last_statement: None,
        last_running: 0,
    };
    let is_tested = |cue: &Cue| match cue.action {
        Action::Check { .. } => matches!(mode, Mode::Verify(_)),
        Action::Do(_) => cue.first < runner.log.frames(),
        _ => cue.action.is_expectation(),
    };
    let mut ahead: Vec<_> = replay.cues().filter(|(_, cue)| is_tested(cue)).collect();
    ahead.sort_by_key(|(_, cue)| cue.first);
    let mut ahead = ahead.into_iter().peekable();
    let mut due = Vec::new();
    loop {
        let frame = runner.run.playback.frame();
        let waiting = due.len();
        while let Some(next) = ahead.next_if(|(_, cue)| cue.first == frame) {
            due.push(next);
        }
        if due.len() > waiting {
            // The file's order, except that checks see what every `do` did.
            due.sort_by_key(|&(line, cue)| (matches!(cue.action, Action::Check { .. }), line));
        }
        runner.frame(&mut due);
        on_frame();
        let Run { playback, fault, .. } = &runner.run;
        if fault.is_some()
            || playback.frame() >= runner.log.frames()
            || playback.is_finished(&runner.log)
        {
            break;
        }
    }
    runner.finish(due.into_iter().chain(ahead).collect())
}

struct Runner<'a> {
    replay: &'a Replay,
    run: Run,
    log: Log,
    mode: Mode<'a>,
    last_good: Option<u64>,
    last_good_check: Option<u64>,
    /// The line of the latest `do`, which may go on for many frames.
    last_statement: Option<usize>,
    /// The last frame at whose start the program was running.
    last_running: u64,
}

/// Whether a line that has not failed must be tested again in the next frame.
enum LineState {
    Done,
    StillDue,
}

impl Runner<'_> {
    /// Runs a frame and the lines that are due, and keeps those that remain due.
    fn frame(&mut self, due: &mut Vec<(usize, &Cue)>) {
        let frame = self.run.playback.frame();
        if self.run.playback.machine.is_running() {
            self.last_running = frame;
        }
        self.run.playback.run_frame(&self.log);
        self.note_program_error(frame);
        if let Some(error) = self.run.playback.machine.vm.take_prompt_error() {
            self.run.fault = Some(self.failure(frame, self.last_statement, Cause::BadLine(error)));
        }
        let mut was_tested = false;
        for (line, cue) in std::mem::take(due) {
            if self.run.fault.is_some() {
                break;
            }
            let outcome = self.test(line, cue, frame);
            self.note_program_error(frame);
            if let Ok(state) = &outcome
                && let Some(cause) = self.hollow_pass(cue, frame, state)
            {
                self.fail_unless_excused(self.failure(frame, Some(line), cause));
            }
            was_tested |= match cue.action {
                Action::Do(_) => false,
                Action::ExpectEver(_) => matches!(outcome, Ok(LineState::Done)),
                _ => true,
            };
            match outcome {
                Ok(LineState::Done) => {}
                Ok(LineState::StillDue) => due.push((line, cue)),
                Err(cause) => self.run.fault = Some(self.failure(frame, Some(line), cause)),
            }
        }
        if was_tested && self.run.first_failure().is_none() {
            self.last_good = Some(frame);
        }
        if matches!(self.mode, Mode::Update) {
            self.run.checks.observe(&self.run.playback);
        }
    }

    fn note_program_error(&mut self, frame: u64) {
        if let Status::Failed(error) = self.run.playback.machine.status()
            && self.run.fault.is_none()
        {
            self.run.fault = Some(self.failure(frame, None, Cause::Program(error.clone())));
        }
    }

    fn test(&mut self, line: usize, cue: &Cue, frame: u64) -> Result<LineState, Cause> {
        let machine = &self.run.playback.machine;
        let holds = |expression: &str| {
            machine.evaluate(expression).map(|value| value.is_true).map_err(Cause::BadLine)
        };
        match &cue.action {
            Action::Do(statement) => {
                if let Some((name, meant)) = misspelt_target(machine, statement)
                    && !self.mentions_elsewhere(line, &name)
                {
                    return Err(Cause::Misspelt { name, meant });
                }
                self.last_statement = Some(line);
                self.run.playback.run_event(&self.log).transpose().map_err(Cause::BadLine)?;
                Ok(LineState::Done)
            }
            Action::ExpectEver(expression) if holds(expression)? => Ok(LineState::Done),
            Action::ExpectEver(_) if frame < cue.last => Ok(LineState::StillDue),
            Action::Expect(expression) | Action::ExpectAlways(expression) if holds(expression)? => {
                Ok(if frame < cue.last { LineState::StillDue } else { LineState::Done })
            }
            Action::Expect(expression)
            | Action::ExpectAlways(expression)
            | Action::ExpectEver(expression) => Err(Cause::False(values(machine, expression))),
            Action::ExpectText(wanted) => {
                find_text(machine, wanted).map(|()| LineState::Done).map_err(Cause::TextMissing)
            }
            Action::Check { .. } => {
                self.check(line, frame, &cue.action);
                Ok(LineState::Done)
            }
            _ => Ok(LineState::Done),
        }
    }

    /// Why a line that has just held proves nothing. A range is examined at its two ends.
    fn hollow_pass(&self, cue: &Cue, frame: u64, state: &LineState) -> Option<Cause> {
        let machine = &self.run.playback.machine;
        match (&cue.action, state) {
            (Action::ExpectText(wanted), _) => {
                find_readable(machine, wanted).err().map(Cause::TextHidden)
            }
            (Action::ExpectAlways(expression), _) if frame == cue.first => {
                always_true_part(machine, expression)
            }
            (
                Action::Expect(expression)
                | Action::ExpectEver(expression)
                | Action::ExpectAlways(expression),
                LineState::Done,
            ) => always_true_part(machine, expression),
            _ => None,
        }
    }

    fn fail_unless_excused(&mut self, failure: Failure) {
        let keeps_result = self.replay.recorded_by() == Some(LENIENT_RELEASE)
            && !matches!(self.mode, Mode::Update);
        if !keeps_result {
            self.run.fault = Some(failure);
        } else if self.run.excused.last().is_none_or(|last| last.line != failure.line) {
            self.run.excused.push(failure);
        }
    }

    fn mentions_elsewhere(&self, line: usize, name: &str) -> bool {
        let others = self.replay.cues().filter(|(other, _)| *other != line);
        others
            .map(|(other, _)| self.replay.line_text(other))
            .any(|text| text.to_uppercase().contains(name))
    }

    fn check(&mut self, line: usize, frame: u64, check: &Action) {
        let &Action::Check { hashes: recorded, png } = check else { return };
        let stored = if let Mode::Verify(stored) = self.mode { stored } else { None };
        let awaits_sketch = self.run.changed_sketch.is_none()
            && stored.is_some_and(|stored| stored.sketch(recorded.picture).is_some());
        if self.run.difference.is_some() && !png && !awaits_sketch {
            return;
        }
        let shown = picture::of(&self.run.playback.machine);
        let actual = self.run.playback.hashes_with(&shown);
        if awaits_sketch && actual.picture != recorded.picture {
            self.run.changed_sketch = Some((frame, recorded.picture, shown.clone()));
        }
        let is_not_stored = png && stored.is_some_and(|stored| stored.last != shown);
        if is_not_stored {
            self.run.changed_picture = Some((frame, shown.clone()));
        }
        if (actual != recorded || is_not_stored) && self.run.difference.is_none() {
            let picture = (actual.picture != recorded.picture || is_not_stored).then_some(shown);
            let cause = Cause::Differs { picture, notes: actual.notes != recorded.notes };
            let failure = self.failure(frame, Some(line), cause);
            self.run.difference = Some(Failure { last_good: self.last_good_check, ..failure });
        }
        self.last_good_check = Some(frame);
    }

    fn finish(mut self, mut unreached: Vec<(usize, &Cue)>) -> Run {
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

    fn failure(&self, frame: u64, line: Option<usize>, cause: Cause) -> Failure {
        let stack = self.run.playback.machine.vm.call_stack().map(|call| call.location).collect();
        let input = self.log.input(frame);
        Failure { frame, line, cause, last_good: self.last_good, input, stack }
    }
}
