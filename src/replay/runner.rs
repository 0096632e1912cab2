//! Running a replay as a test.

use std::rc::Rc;

use super::checks::Checks;
use super::expectation::{find_text, misspelt_target, values};
use super::format::{Action, Cue, Replay};
use super::log::Log;
use super::picture;
use super::playback::Playback;
use crate::basic::{Error, Location};
use crate::chips::input::Input;
use crate::chips::picture::Picture;
use crate::machine::{Machine, Status};

/// What is done about the recorder's checks.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// They must hold, and the frame marked `png` must be this picture.
    Verify(Option<&'a Picture>),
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
    pub checks: Checks,
}

pub struct Failure {
    pub frame: u64,
    /// The replay's line, unless the program failed by itself.
    pub line: Option<usize>,
    pub cause: Cause,
    /// The last earlier frame at which all was well. For a failed check, only checks count.
    pub last_good: Option<u64>,
    pub input: Input,
    /// Where the program stood, and then its callers.
    pub stack: Vec<Location>,
}

pub enum Cause {
    /// An expectation, with the value of each variable and call in it.
    False(Vec<(String, String)>),
    /// What the text screens say instead.
    TextMissing(String),
    /// The BASIC in the replay's line failed.
    BadLine(Rc<Error>),
    /// A `do` sets a variable that nothing uses, whose name is nearly that of one of the program's.
    Misspelt {
        name: String,
        meant: String,
    },
    Program(Rc<Error>),
    /// The line's frame never came. This says what finished first, and in which frame.
    NeverReached(&'static str, u64),
    /// What the screens show, if they differ; and whether the notes do.
    Differs {
        picture: Option<Picture>,
        notes: bool,
    },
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

    fn mentions_elsewhere(&self, line: usize, name: &str) -> bool {
        let others = self.replay.cues().filter(|(other, _)| *other != line);
        others
            .map(|(other, _)| self.replay.line_text(other))
            .any(|text| text.to_uppercase().contains(name))
    }

    fn check(&mut self, line: usize, frame: u64, check: &Action) {
        let &Action::Check { hashes: recorded, png } = check else { return };
        if self.run.difference.is_some() && !png {
            return;
        }
        let shown = picture::of(&self.run.playback.machine);
        let actual = self.run.playback.hashes_with(&shown);
        let is_not_stored =
            png && matches!(self.mode, Mode::Verify(Some(stored)) if *stored != shown);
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

    fn finish(self, mut unreached: Vec<(usize, &Cue)>) -> Run {
        if self.run.fault.is_some() {
            return self.run;
        }
        let frames = self.run.playback.frame();
        let finished = match self.run.playback.machine.status() {
            _ if frames >= self.log.frames() => "the replay ended",
            Status::Stopped => "the program stopped",
            _ => "the program ended",
        };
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
        Run { difference: self.run.difference.or(check), fault, ..self.run }
    }

    fn failure(&self, frame: u64, line: Option<usize>, cause: Cause) -> Failure {
        let stack = self.run.playback.machine.vm.call_stack().map(|call| call.location).collect();
        let input = self.log.input(frame);
        Failure { frame, line, cause, last_good: self.last_good, input, stack }
    }
}
