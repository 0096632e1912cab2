//! A machine with its past: the log of all that was done to it, and snapshots to go back by.

use std::rc::Rc;

use super::expectation::misspelt_target;
use super::history::History;
use super::log::{Event, Log};
use super::playback::Playback;
use crate::basic::Error;
use crate::chips::input::Input;
use crate::footprint::Footprint;
use crate::machine::{Machine, Status};

/// What a frame costs us beyond its BASIC, in units of work.
const FRAME_EFFORT: u64 = 5_000;
/// The effort between snapshots: a few milliseconds, so that rewinding keeps up with the window.
const SPACING: u64 = 3_000_000;

/// Frame numbers here count the frames that have run: at 0 none has.
pub struct Timeline {
    present: Moment,
    log: Rc<Log>,
    history: History<Moment>,
    seek: Option<Seek>,
    /// How far the log has been run. An error beyond this has not been seen yet.
    furthest: u64,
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
        let present = Moment { playback: Playback::new(machine), effort: 0 };
        let history = History::new(present.clone(), present.footprint());
        Self { present, log: Rc::new(log), history, seek: None, furthest: 0 }
    }

    pub fn machine(&self) -> &Machine {
        &self.present.playback.machine
    }

    pub fn frame(&self) -> u64 {
        self.present.playback.frame()
    }

    /// It lasts beyond the present after a rewind, and while a replay plays.
    pub fn log(&self) -> &Log {
        &self.log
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
            self.present.advance(&self.log, &mut self.history);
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
        let mut machine = self.machine().clone();
        machine.execute(&statement)?;
        if !statement.is_empty() {
            self.push_event(Event::Do(statement), machine);
        }
        Ok(())
    }

    /// The error of a statement that went on into later frames, once.
    pub fn take_prompt_error(&mut self) -> Option<Rc<Error>> {
        self.present.playback.machine.vm.take_prompt_error()
    }

    /// Applies a live edit and logs it. One that fails changes nothing. `change` is called again
    /// whenever a seek passes this frame, so it must hold all that it needs, and read no file.
    pub fn edit<T, E>(
        &mut self,
        change: impl Fn(&mut Machine) -> Result<T, E> + 'static,
    ) -> Result<T, E> {
        let mut machine = self.machine().clone();
        let outcome = change(&mut machine)?;
        self.push_event(Event::Edit(Rc::new(move |machine| drop(change(machine)))), machine);
        Ok(outcome)
    }

    fn push_event(&mut self, event: Event, result: Machine) {
        self.drop_future().push_event(event);
        self.present.playback.skip_event(result);
        // Events compile, which is slow, so each is followed by a snapshot.
        self.present.effort += SPACING;
        self.present.snapshot_if_due(&mut self.history);
    }

    fn drop_future(&mut self) -> &mut Log {
        let frame = self.frame();
        self.seek = None;
        self.furthest = frame;
        self.history.drop_late(|moment| moment.playback.frame() > frame);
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
        let to = frame.min(self.log.frames());
        let snapshot = self.history.last_where(|moment| moment.playback.frame() <= to);
        let is_on_the_way = (snapshot.playback.frame()..=to).contains(&self.frame());
        let mut moment = if is_on_the_way { &self.present } else { snapshot }.clone();
        moment.playback.run_events(&self.log);
        self.seek = Some(Seek { from: moment.playback.frame(), to, moment });
    }

    /// Runs at most one frame of the seek, and returns whether more remain. A seek stops short at a
    /// BASIC error that the timeline has not met before.
    pub fn continue_seek(&mut self) -> bool {
        let Some(Seek { moment, to, .. }) = &mut self.seek else { return false };
        if moment.playback.frame() < *to {
            moment.advance(&self.log, &mut self.history);
            let (frame, status) = (moment.playback.frame(), moment.playback.machine.status());
            let has_failed = frame > self.furthest && matches!(status, Status::Failed(_));
            self.furthest = self.furthest.max(frame);
            if frame < *to && !has_failed {
                return true;
            }
        }
        if let Some(seek) = self.seek.take() {
            self.present = seek.moment;
        }
        false
    }

    pub fn cancel_seek(&mut self) {
        self.seek = None;
    }

    /// From 0 to 1, while a seek is under way.
    pub fn seek_progress(&self) -> Option<f32> {
        let Seek { moment, from, to } = self.seek.as_ref()?;
        Some((moment.playback.frame() - from) as f32 / (to - from).max(1) as f32)
    }

    /// The same inputs and statements, without the edits, for a new machine. It has set out for this
    /// timeline's present frame: continue its seek, or drop it to cancel.
    pub fn rerun_on(&self, machine: Machine) -> Self {
        let mut timeline = Self::with_log(machine, self.log.without_edits());
        timeline.start_seek(self.frame());
        timeline
    }

    /// A copy of the machine at or before a frame, and the log that leads on from it.
    pub fn playback_before(&self, frame: u64) -> (Playback, Rc<Log>) {
        let snapshot = match frame {
            0 => self.history.start(),
            _ => self.history.last_where(|moment| moment.playback.frame() <= frame),
        };
        let mut playback = snapshot.playback.clone();
        playback.run_events(&self.log);
        (playback, self.log.clone())
    }
}

impl Moment {
    fn advance(&mut self, log: &Log, history: &mut History<Moment>) {
        let (work, events) = (self.playback.machine.work(), self.playback.events_done());
        self.playback.step(log);
        let events = (self.playback.events_done() - events) as u64;
        self.effort +=
            FRAME_EFFORT + SPACING * events + self.playback.machine.work().saturating_sub(work);
        self.snapshot_if_due(history);
    }

    fn snapshot_if_due(&self, history: &mut History<Moment>) {
        if history.effort_since_snapshot(self.effort) >= SPACING {
            history.insert(self.clone(), self.effort, self.footprint());
        }
    }

    fn footprint(&self) -> Footprint {
        let mut footprint = Footprint::default();
        self.playback.machine.measure(&mut footprint);
        footprint
    }
}
