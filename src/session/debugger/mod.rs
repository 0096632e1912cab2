//! The debugger. It looks at frames that have already run, by running them again on copies.
//!
//! So the timeline never learns that it was watched. A breakpoint is found just after its frame, and
//! the session then shows a copy that is paused inside that frame, while the present waits at its end.

mod breakpoints;
mod frame_copy;
mod last_change;
mod past;
mod places;
mod search;
mod values;

pub use last_change::Subject;
pub(crate) use last_change::sprite_position;
pub(crate) use values::{evaluate_in, path_in};

use std::cell::Cell;
use std::rc::Rc;

use strum::Display;

use super::{Deadline, Direction, Session, SessionEvent, TransportCommand};
use crate::basic::{Error, Status};
use crate::chips::picture::Picture;
use crate::live::Task;
use crate::machine::Machine;
use breakpoints::Breakpoints;
use frame_copy::with_probes;
use last_change::ChangeSearch;
use past::Past;
use places::Comparisons;
use search::{Found, Goal, Outcome, Position};

/// A move of the debugger. Each also ends at a breakpoint on the way.
#[derive(Clone, Copy, Debug, Display, PartialEq)]
#[strum(serialize_all = "snake_case", prefix = "debug_")]
pub enum DebugStep {
    /// To the next statement that runs.
    Into,
    /// To the next statement that is not in a call made by this one.
    Over,
    /// To the next statement of the caller.
    Out,
    /// To the statement that ran last.
    Back,
    /// To the last statement that was not in a deeper call.
    BackOver,
    /// To the last breakpoint that was passed.
    BackToBreakpoint,
}

/// Why the debugger is at a statement.
#[derive(Clone, Debug)]
pub enum PauseReason {
    /// A step ended there.
    Step,
    /// It has a breakpoint, whose condition holds.
    Breakpoint,
    /// It has a breakpoint, whose condition failed with this error.
    BadCondition(Rc<Error>),
    /// It is about to make the change that was asked for.
    Change,
    /// The change came while it waited, as one by an animation, an edit or the prompt does.
    ChangeDuringWait,
    /// It made a change, but one that was undone within its frame may have come later.
    LikelyChange,
}

/// What the debugger reports.
#[derive(Debug)]
pub enum DebugEvent {
    /// It is at another statement, or back at the error or the STOP that the program has halted at.
    Moved,
    /// No earlier statement is what the step was looking for.
    NothingEarlier,
    /// No statement has changed the value that was asked about.
    NeverChanged,
}

#[derive(Default)]
pub(super) struct Debugger {
    breakpoints: Rc<Breakpoints>,
    /// The revision of the project that the breakpoints have followed.
    text_revision: u64,
    /// The revision of the timeline that the pause, the search and the shadow belong to.
    timeline_revision: u64,
    pause: Option<Box<Pause>>,
    search: Option<Search>,
    /// While a step forwards goes on into new frames, the depth that ends it. Otherwise 0.
    wanted_depth: usize,
    /// A copy of the present with probes, which saves compiling one for each frame.
    shadow: Option<Box<Machine>>,
    comparisons: Comparisons,
}

/// What the debugger needs from before a frame, to search it afterwards.
pub(super) struct FrameToSearch {
    machine: Box<Machine>,
    /// A STOP in the frame pauses the transport, which would end a step that began before it.
    wanted_depth: usize,
}

struct Pause {
    found: Found,
    machine: Machine,
    picture: Picture,
}

struct Search {
    task: Task<Outcome>,
    past: Rc<Past>,
    purpose: Purpose,
    /// An answer to show until the search has a better one.
    likely: Rc<Cell<Option<Found>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// A step, or the check of a frame for breakpoints.
    Step(Direction),
    /// Playing on from a pause.
    Resume,
    Change,
}

impl Session {
    /// Sets a breakpoint on a line of a file, counted from 0. It pauses the game when its condition,
    /// a BASIC expression, holds or is empty.
    pub fn set_breakpoint(&mut self, file: &str, line: usize, condition: &str) {
        self.follow_breakpoints();
        if let Some(text) = self.project.text(file) {
            Rc::make_mut(&mut self.debugger.breakpoints).set(file, text, line, condition);
        }
    }

    /// Removes the breakpoint on a line, if there is one.
    pub fn remove_breakpoint(&mut self, file: &str, line: usize) {
        self.follow_breakpoints();
        Rc::make_mut(&mut self.debugger.breakpoints).remove(file, line);
    }

    pub(crate) fn breakpoints(&self) -> &Breakpoints {
        &self.debugger.breakpoints
    }

    /// Pauses the game, and sets out for another statement. A long way takes several ticks.
    pub fn debug_step(&mut self, step: DebugStep) {
        self.prepare_search();
        let here = self.shown_machine().vm.depth().max(1);
        let (direction, depth) = match step {
            DebugStep::Into => (Direction::Forward, usize::MAX),
            DebugStep::Over => (Direction::Forward, here),
            DebugStep::Out if here == 1 => return self.control(TransportCommand::Play),
            DebugStep::Out => (Direction::Forward, here - 1),
            DebugStep::Back => (Direction::Backward, usize::MAX),
            DebugStep::BackOver => (Direction::Backward, here),
            DebugStep::BackToBreakpoint => (Direction::Backward, 0),
        };
        if direction == Direction::Backward {
            let goal = Goal { depth, breakpoints: self.debugger.breakpoints.clone() };
            let from = self.search_position();
            return self.start_search(Purpose::Step(direction), async move |past, _| {
                search::backwards(past, &goal, &from).await.into()
            });
        }
        self.debugger.wanted_depth = depth;
        match self.pause().map(|pause| pause.found.clone()) {
            Some(found) => self.search_forwards(Purpose::Step(direction), found),
            None => self.leave_stop(),
        }
    }

    /// Pauses the game, and sets out for the statement that last changed something.
    pub fn find_last_change(&mut self, subject: Subject) {
        self.prepare_search();
        let search = ChangeSearch::new(subject, self.shown_machine());
        let from = self.search_position();
        self.start_search(Purpose::Change, async move |past, likely| {
            search.run(past, &from, likely).await.into()
        });
    }

    /// The frame that the debugger is paused in, and which of its statements is next, counted from 1.
    pub fn debug_position(&self) -> Option<(u64, u64)> {
        self.pause().map(|pause| (pause.found.start.frame, pause.found.step))
    }

    /// The frame that the debugger has got to, while it is on its way to a statement.
    pub fn debug_progress(&self) -> Option<u64> {
        let searched = self.debugger.search.as_ref().map(|search| search.past.reached.get());
        searched.or(self.is_stepping().then(|| self.frame()))
    }

    /// Gives up a step or a search that is under way. Returns whether there was one.
    pub(crate) fn cancel_debug_search(&mut self) -> bool {
        let is_busy = self.debug_progress().is_some();
        self.debugger.search = None;
        self.debugger.wanted_depth = 0;
        is_busy
    }

    pub(crate) fn pause_reason(&self) -> Option<&PauseReason> {
        self.pause().map(|pause| &pause.found.reason)
    }

    /// The machine that the debugger is paused in, or else the present one.
    #[doc(hidden)]
    pub fn shown_machine(&self) -> &Machine {
        self.pause().map_or(self.machine(), |pause| &pause.machine)
    }

    /// What the screens of [`shown_machine`](Self::shown_machine) show.
    pub(super) fn shown_picture(&mut self) -> &Picture {
        let is_paused = self.pause().is_some();
        match &self.debugger.pause {
            Some(pause) if is_paused => &pause.picture,
            _ => self.timeline.picture(),
        }
    }

    fn pause(&self) -> Option<&Pause> {
        let is_current = self.debugger.timeline_revision == self.timeline.revision();
        self.debugger.pause.as_deref().filter(|_| is_current)
    }

    /// Whether a step forwards needs new frames, although the transport is paused.
    pub(super) fn is_stepping(&self) -> bool {
        self.debugger.wanted_depth > 0
    }

    /// Whether frames that have run are still being searched for a place to pause.
    pub(super) fn is_catching_up(&self) -> bool {
        let purpose = self.debugger.search.as_ref().map(|search| search.purpose);
        matches!(purpose, Some(Purpose::Step(Direction::Forward) | Purpose::Resume))
    }

    /// Hears a command for the transport. Returns true if that must wait, because the statements
    /// between the pause and the present have to be searched for breakpoints first.
    pub(super) fn debugger_defers(&mut self, command: TransportCommand) -> bool {
        use TransportCommand::*;
        if cfg!(player_only) || !matches!(command, Play | Pause | Wind(_) | Reset) {
            return false;
        }
        self.cancel_debug_search();
        if command != Play {
            return false;
        }
        let Some(found) = self.pause().map(|pause| pause.found.clone()) else { return false };
        if self.debugger.breakpoints.is_empty() {
            self.reach_present(Purpose::Resume);
        } else {
            self.search_forwards(Purpose::Resume, found);
        }
        true
    }

    /// To be called in each tick. It works on the search until that ends or the deadline comes.
    pub(super) fn continue_debugging(&mut self, deadline: &Deadline) {
        if cfg!(player_only) {
            return;
        }
        self.follow_breakpoints();
        self.follow_timeline();
        while self.debugger.search.is_some() {
            self.advance_search();
            if !deadline.has_time() {
                return;
            }
        }
        if !self.machine().is_running() {
            self.debugger.wanted_depth = 0;
        }
    }

    /// To be called before a frame runs. Gives a copy of the present, if the frame must be searched.
    pub(super) fn copy_before_frame(&mut self) -> Option<FrameToSearch> {
        if cfg!(player_only) {
            return None;
        }
        self.follow_timeline();
        let shadow = self.debugger.shadow.take();
        let has_goal = self.is_stepping() || !self.debugger.breakpoints.is_empty();
        let is_wanted = has_goal && self.machine().is_running();
        is_wanted.then(|| FrameToSearch {
            machine: shadow.unwrap_or_else(|| with_probes(self.machine()).into()),
            wanted_depth: self.debugger.wanted_depth,
        })
    }

    /// Searches the frame that has just run, on the copy from before it.
    pub(super) fn search_frame(&mut self, copy: FrameToSearch) {
        self.follow_timeline();
        self.debugger.wanted_depth = copy.wanted_depth;
        let goal = self.forward_goal();
        self.start_search(Purpose::Step(Direction::Forward), async move |past, _| {
            search::forwards(past, &goal, past.copy_of(*copy.machine), 0).await
        });
    }

    fn follow_breakpoints(&mut self) {
        let revision = self.project.revision();
        if std::mem::replace(&mut self.debugger.text_revision, revision) != revision {
            Rc::make_mut(&mut self.debugger.breakpoints).follow(&self.project);
        }
    }

    /// Drops all that belongs to an earlier state of the timeline.
    fn follow_timeline(&mut self) {
        let debugger = &mut self.debugger;
        if debugger.timeline_revision != self.timeline.revision() {
            debugger.timeline_revision = self.timeline.revision();
            debugger.pause = None;
            debugger.search = None;
            debugger.shadow = None;
        }
    }

    fn prepare_search(&mut self) {
        self.control(TransportCommand::Pause);
        self.follow_timeline();
    }

    fn search_position(&self) -> Position {
        match self.pause().map(|pause| pause.found.clone()) {
            Some(Found { start, step, .. }) => {
                Position { frame: start.frame, step, start: Some(start) }
            }
            None => Position { frame: self.frame(), step: 0, start: None },
        }
    }

    fn forward_goal(&self) -> Goal {
        Goal { depth: self.debugger.wanted_depth, breakpoints: self.debugger.breakpoints.clone() }
    }

    fn search_forwards(&mut self, purpose: Purpose, from: Found) {
        let goal = self.forward_goal();
        self.start_search(purpose, async move |past, _| {
            search::forwards(past, &goal, from.start, from.step).await
        });
    }

    /// Most searches end in their first piece of work, which is done at once.
    fn start_search(
        &mut self,
        purpose: Purpose,
        work: impl AsyncFnOnce(&Past, &Cell<Option<Found>>) -> Outcome + 'static,
    ) {
        let past = Rc::new(Past::of(&self.timeline));
        let likely = Rc::new(Cell::new(None));
        let shared = (past.clone(), likely.clone());
        let task = Task::new(async move { work(&shared.0, &shared.1).await });
        self.debugger.search = Some(Search { task, past, purpose, likely });
        self.advance_search();
    }

    fn advance_search(&mut self) {
        let Some(mut search) = self.debugger.search.take() else { return };
        search.past.serve(&self.timeline);
        let outcome = search.task.advance();
        if let Some(likely) = search.likely.take() {
            self.pause_at(likely);
        }
        match outcome {
            None => self.debugger.search = Some(search),
            Some(Outcome::Found(found)) => self.pause_at(*found),
            Some(Outcome::Present(shadow)) => {
                self.debugger.shadow = shadow;
                self.reach_present(search.purpose);
            }
            Some(Outcome::Start) if search.purpose == Purpose::Change => {
                self.emit(SessionEvent::Debug(DebugEvent::NeverChanged));
            }
            Some(Outcome::Start) => self.emit(SessionEvent::Debug(DebugEvent::NothingEarlier)),
        }
    }

    fn pause_at(&mut self, found: Found) {
        self.control(TransportCommand::StopWinding);
        self.control(TransportCommand::Pause);
        // A search may end by confirming its likely answer, and the user may have scrolled since.
        let has_moved = self.debug_position() != Some((found.start.frame, found.step));
        let mut copy = found.start.clone();
        copy.run_to(found.step);
        let mut picture = Picture::default();
        copy.machine.compose(&mut picture);
        self.debugger.pause = Some(Box::new(Pause { found, machine: copy.machine, picture }));
        if has_moved {
            self.emit(SessionEvent::Debug(DebugEvent::Moved));
        }
    }

    fn reach_present(&mut self, purpose: Purpose) {
        let was_paused = self.debugger.pause.take().is_some();
        let status = self.machine().status().clone();
        if was_paused && matches!(status, Status::Stopped | Status::Failed(_)) {
            self.emit(SessionEvent::Debug(DebugEvent::Moved));
        }
        // A STOP that lay after the pause has not been seen yet, so the game stays there.
        if purpose == Purpose::Resume && !matches!(status, Status::Stopped) {
            self.control(TransportCommand::Play);
        }
    }
}
