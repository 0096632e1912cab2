//! Running a replay as a test: frame by frame, with the lines that are due in each.

mod comparing;
mod ending;
mod lines;

use foldhash::HashMap;

use super::checks::Checks;
pub use super::failure::{Cause, Failure};
use super::format::{Action, Cue, Replay};
use super::log::Log;
use super::playback::Playback;
use super::stored_pictures::StoredPictures;
use crate::basic::ExpressionCache;
use crate::chips::picture::Picture;
use crate::machine::{Machine, Status};
use lines::LineState;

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
        expressions: HashMap::default(),
        shown: Picture::default(),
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
    /// The last frame at whose start or end the program was running.
    last_running: u64,
    /// The compiled expression of each line that is still due.
    expressions: HashMap<usize, ExpressionCache>,
    /// The picture of the latest check. Its memory serves the next.
    shown: Picture,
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
                Ok(LineState::Done) => drop(self.expressions.remove(&line)),
                Ok(LineState::StillDue) => due.push((line, cue)),
                Err(cause) => self.run.fault = Some(self.failure(frame, Some(line), cause)),
            }
        }
        if self.run.playback.machine.is_running() {
            self.last_running = frame;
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

    fn fail_unless_excused(&mut self, failure: Failure) {
        let keeps_result =
            self.replay.is_from_first_release() && !matches!(self.mode, Mode::Update);
        if !keeps_result {
            self.run.fault = Some(failure);
        } else if self.run.excused.last().is_none_or(|last| last.line != failure.line) {
            self.run.excused.push(failure);
        }
    }

    fn failure(&self, frame: u64, line: Option<usize>, cause: Cause) -> Failure {
        let stack = self.run.playback.machine.vm.call_stack().map(|call| call.location).collect();
        let input = self.log.input(frame);
        Failure { frame, line, cause, last_good: self.last_good, input, stack }
    }
}
