//! A machine with its past: the log of all that was done to it, and snapshots to go back by.

mod editing;

use std::rc::Rc;

pub use self::editing::Placement;
use self::editing::{PendingEdit, Replaceable};
use super::expectation::misspelt_target;
use super::history::History;
use super::log::{Event, Log};
use super::playback::Playback;
use crate::basic::Error;
use crate::chips::input::Input;
use crate::machine::{Machine, Status};

/// What a frame costs us beyond its BASIC, in units of work.
const FRAME_EFFORT: u64 = 5_000;
/// The effort between snapshots: a few milliseconds, so that rewinding keeps up with the window.
const SPACING: u64 = 3_000_000;

/// Frame numbers here count the frames that have run: at 0 none has.
pub struct Timeline {
    /// Frame 0, which recordings start from even when the history no longer does.
    start: Playback,
    present: Moment,
    log: Rc<Log>,
    history: History<Moment>,
    seek: Option<Seek>,
    /// How far the log has been run. An error beyond this has not been seen yet.
    furthest: u64,
    pending_edit: Option<PendingEdit>,
    replaceable: Option<Replaceable>,
    /// How many times the present has changed by anything but a frame.
    jumps: u64,
}

#[derive(Clone)]
struct Moment {
    playback: Playback,
    /// What it cost to run this far.
    effort: u64,
}

struct Seek {
    moment: Moment,
    from: u64,
    to: u64,
}

impl Timeline {
    pub fn new(machine: Machine) -> Self {
        Self::with_log(machine, Log::default())
    }

    /// At frame 0, with the log lying ahead for [`forward`](Self::forward) to play.
    pub fn with_log(machine: Machine, log: Log) -> Self {
        let mut present = Moment { playback: Playback::with_edits(machine), effort: 0 };
        let footprint = present.playback.prepare_snapshot();
        let history = History::new(present.clone(), footprint);
        Self {
            start: present.playback.clone(),
            present,
            log: Rc::new(log),
            history,
            seek: None,
            furthest: 0,
            pending_edit: None,
            replaceable: None,
            jumps: 0,
        }
    }

    pub fn machine(&self) -> &Machine {
        &self.present.playback.machine
    }

    pub fn frame(&self) -> u64 {
        self.present.playback.frame()
    }

    /// The log lasts beyond the present after a rewind, and while a replay plays.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The log as it is now. While this is held, the next change to the log copies it.
    pub fn shared_log(&self) -> Rc<Log> {
        self.log.clone()
    }

    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// Runs a frame of live play. Whatever the log held from here on is dropped.
    pub fn step(&mut self, input: &Input) {
        self.drop_future().push_input(input);
        self.forward();
    }

    /// Runs the next frame of the log, or returns false at its end.
    pub fn forward(&mut self) -> bool {
        self.seek = None;
        let has_more = self.frame() < self.log.frames();
        if has_more {
            let events_done = self.present.playback.events_done();
            self.present.advance(&self.log, &mut self.history);
            if self.present.playback.events_done() != events_done {
                self.note_jump();
            }
            self.furthest = self.furthest.max(self.frame());
        }
        has_more
    }

    /// Runs a statement as the prompt does, and logs it. One that fails changes nothing.
    pub fn execute(&mut self, statement: &str) -> Result<(), Rc<Error>> {
        // A replay's `do` comes after a frame.
        if self.frame() == 0 {
            self.step(&Input::default());
        }
        let line = statement.trim_start().replace(['\r', '\n'], " ");
        // A test takes a stray assignment for a slip, unless the variable is declared.
        let statement = match misspelt_target(self.machine(), &line) {
            Some((name, _)) => format!("VAR {name}:{line}"),
            None => line,
        };
        if !statement.is_empty() {
            let event = Event::Do(statement);
            let mut playback = self.present.playback.clone();
            playback.carry_out(&event, &self.log)?;
            self.push_event(event, playback);
        }
        Ok(())
    }

    /// Gives the error of a statement that went on into later frames, and forgets it.
    pub fn take_prompt_error(&mut self) -> Option<Rc<Error>> {
        self.present.playback.machine.vm.take_prompt_error()
    }

    /// Logs an event that `result` has already carried out.
    fn push_event(&mut self, event: Event, result: Playback) {
        self.drop_future().push_event(event);
        self.present.playback = result;
        self.note_jump();
        // Events compile, which is slow, so each is followed by a snapshot.
        self.present.effort += SPACING;
        self.present.snapshot_if_due(&mut self.history);
    }

    fn note_jump(&mut self) {
        self.jumps += 1;
        self.replaceable = None;
    }

    fn drop_future(&mut self) -> &mut Log {
        let frame = self.frame();
        self.seek = None;
        self.furthest = frame;
        self.history.drop_late(|moment| moment.frame() > frame);
        let log = Rc::make_mut(&mut self.log);
        log.set_frames(frame);
        log
    }

    /// Goes to a frame of the log at once, however long that takes.
    pub fn seek(&mut self, frame: u64) {
        self.start_seek(frame);
        while self.continue_seek() {}
    }

    /// Sets out for a frame of the log. The present stays as it is until the seek arrives, and
    /// anything that changes the present cancels the seek.
    pub fn start_seek(&mut self, frame: u64) {
        let to = frame.min(self.log.frames()).max(self.history.start().frame());
        let snapshot = self.history.last_where(|moment| moment.frame() <= to);
        let is_on_the_way = (snapshot.frame()..=to).contains(&self.frame());
        let mut moment = if is_on_the_way { &self.present } else { snapshot }.clone();
        moment.playback.run_events(&self.log);
        self.seek = Some(Seek { from: moment.frame(), to, moment });
    }

    /// Runs at most one frame of the seek, and returns whether more remain. A seek stops short at a
    /// BASIC error that the timeline has not met before.
    pub fn continue_seek(&mut self) -> bool {
        let Some(Seek { moment, to, .. }) = &mut self.seek else { return false };
        if moment.frame() < *to {
            moment.advance(&self.log, &mut self.history);
            let frame = moment.frame();
            let has_failed = frame > self.furthest && moment.has_failed();
            self.furthest = self.furthest.max(frame);
            if frame < *to && !has_failed {
                return true;
            }
        }
        if let Some(seek) = self.seek.take() {
            self.present = seek.moment;
            self.note_jump();
        }
        false
    }

    pub fn cancel_seek(&mut self) {
        self.seek = None;
    }

    /// Frees the snapshots that have been thinned out. Otherwise the next snapshot does.
    pub(crate) fn free_old_snapshots(&mut self) {
        self.history.free_thinned_out();
    }

    /// From 0 to 1, while a seek is under way.
    pub fn seek_progress(&self) -> Option<f32> {
        let Seek { moment, from, to } = self.seek.as_ref()?;
        Some((moment.frame() - from) as f32 / (to - from).max(1) as f32)
    }

    /// The same inputs and statements, without the edits, for a new machine. It has set out for this
    /// timeline's present frame: continue its seek, or drop it to cancel.
    pub fn rerun_on(&self, machine: Machine) -> Self {
        let mut timeline = Self::with_log(machine, self.log.without_edits());
        timeline.start_seek(self.frame());
        timeline
    }

    /// A copy of the present machine, and the log that leads on from it.
    pub fn present_playback(&self) -> (Playback, Rc<Log>) {
        (self.present.playback.clone(), self.log.clone())
    }

    /// A copy of the machine at or before a frame, and the log that leads on from it.
    pub fn playback_before(&self, frame: u64) -> (Playback, Rc<Log>) {
        let mut playback = match frame {
            0 => self.start.clone(),
            _ => self.history.last_where(|moment| moment.frame() <= frame).playback.clone(),
        };
        playback.run_events(&self.log);
        (playback, self.log.clone())
    }
}

impl Moment {
    fn frame(&self) -> u64 {
        self.playback.frame()
    }

    fn has_failed(&self) -> bool {
        matches!(self.playback.machine.status(), Status::Failed(_))
    }

    /// Runs a frame and the events after it.
    fn advance(&mut self, log: &Log, history: &mut History<Moment>) {
        self.run_frame(log);
        // An edit is slow to repeat, and the snapshot that followed it is usually still there.
        let snapshot = history.last_where(|moment| moment.frame() <= self.frame());
        if snapshot.frame() == self.frame()
            && snapshot.playback.events_done() > self.playback.events_done()
        {
            *self = snapshot.clone();
        }
        while self.playback.run_event(log).is_some() {
            self.effort += SPACING;
        }
        self.snapshot_if_due(history);
    }

    fn run_frame(&mut self, log: &Log) {
        let work_before = self.playback.machine.work();
        self.playback.run_frame(log);
        self.effort += FRAME_EFFORT + self.playback.machine.work().saturating_sub(work_before);
    }

    fn snapshot_if_due(&mut self, history: &mut History<Moment>) {
        if history.effort_since_snapshot(self.effort) >= SPACING {
            let footprint = self.playback.prepare_snapshot();
            history.insert(self.clone(), self.effort, footprint);
        }
    }
}
