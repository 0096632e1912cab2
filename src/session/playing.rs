//! Moving along the timeline: playing, pausing, stepping, winding and replaying on new code.

use super::{
    Deadline, Direction, EditOutcome, ExportKind, InputSource, Session, SessionEvent, Transport,
    TransportCommand,
};
use crate::basic::{ErrorKind, Location, Status};
use crate::replay::{Log, Timeline};

/// How many frames run in a tick of fast-forward.
const FAST_FORWARD: u64 = 6;

impl Session {
    /// How the present moves along the timeline.
    pub fn transport(&self) -> &Transport {
        &self.transport
    }

    /// Plays, pauses or winds.
    pub fn control(&mut self, command: TransportCommand) {
        if self.debugger_defers(command) {
            return;
        }
        self.transport = self.transport.after(command);
        if command == TransportCommand::Play {
            self.leave_stop();
        }
    }

    /// Pauses, and goes one frame on or back.
    pub fn step(&mut self, direction: Direction) {
        self.control(TransportCommand::Pause);
        if direction == Direction::Backward {
            return self.seek(self.frame().saturating_sub(1));
        }
        self.leave_stop();
        if self.can_run_frame() {
            self.run_frame(InputSource::Log);
        }
    }

    /// Sets out for where this many frames have run. A long way takes several ticks.
    pub fn seek(&mut self, frame: u64) {
        self.timeline.start_seek(frame);
    }

    /// From 0 to 1, while a seek or a replay on new code is under way.
    pub(crate) fn seek_progress(&self) -> Option<f32> {
        self.rerun.as_ref().unwrap_or(&self.timeline).seek_progress()
    }

    pub(crate) fn cancel_seek(&mut self) {
        self.rerun = None;
        self.timeline.cancel_seek();
    }

    /// Plays these inputs first. The player takes over when they end, or by pressing a button.
    #[doc(hidden)]
    pub fn play_log(&mut self, log: Log) {
        self.withhold_drafts();
        *self.timeline = Timeline::with_log(self.project.config.machine(), log);
        self.control(TransportCommand::TakeInputFrom(InputSource::Log));
    }

    /// Goes straight to where this many frames have run, even beyond the log, and waits there.
    #[doc(hidden)]
    pub fn pause_after(&mut self, frames: u64) {
        let mut log = self.timeline.log().clone();
        log.set_frames(log.frames().max(frames));
        *self.timeline = Timeline::with_log(self.project.config.machine(), log);
        self.seek(frames);
        self.control(TransportCommand::Pause);
    }

    /// Whether a run with a limit on its frames is over.
    pub(crate) fn has_reached_limit(&self) -> bool {
        self.frame_limit.is_some_and(|limit| self.frame() >= limit || !self.machine().is_running())
    }

    /// Where the program stands, while it has failed, is at a STOP or is paused in the debugger.
    pub(crate) fn halted_at(&self) -> Option<Location> {
        if let Some(paused) = self.shown_machine().vm.paused_location() {
            return Some(paused);
        }
        match self.machine().status() {
            Status::Failed(error) => Some(error.location.clone()),
            Status::Stopped => Some(self.machine().vm.call_stack().next()?.location),
            Status::Running | Status::Ended => None,
        }
    }

    pub(super) fn move_transport(&mut self, deadline: &Deadline) {
        self.control(TransportCommand::WindOn);
        if let Transport::Winding { direction: Direction::Backward, ticks, .. } = self.transport
            && self.seek_progress().is_none()
        {
            // Slowly at first, to find a moment; then ever faster, to reach the start of an hour.
            let frames = 1 + ticks / 20 + ticks * ticks / 4000;
            self.seek(self.frame().saturating_sub(frames));
        }

        // A line at the prompt that waits goes on during a pause.
        let wants_frame = !self.transport.is_paused() || self.machine().vm.is_executing();
        let mut has_played = false;
        if self.seek_progress().is_some() {
            self.continue_seek(deadline);
        } else if let Transport::Winding { .. } = self.transport {
            self.fast_forward(deadline);
        } else if self.is_stepping() && self.can_run_frame() {
            self.run_frame(InputSource::Log);
        } else if wants_frame && self.can_run_frame() {
            self.run_frame(self.transport.source());
            has_played = true;
        }
        if !has_played {
            self.controls.forget_taps();
        }
        let sound = has_played.then_some(&self.timeline.machine().hardware.sound);
        self.audio.play(&**self.project.platform(), sound);
    }

    fn fast_forward(&mut self, deadline: &Deadline) {
        for frame in 0..FAST_FORWARD {
            let is_winding = matches!(self.transport, Transport::Winding { .. });
            if !is_winding || !self.can_run_frame() || frame > 0 && !deadline.has_time() {
                break;
            }
            self.run_frame(InputSource::Log);
        }
    }

    fn can_run_frame(&self) -> bool {
        let is_halted = matches!(self.machine().status(), Status::Failed(_) | Status::Stopped);
        !is_halted
            && !self.is_catching_up()
            && !self.pending.awaits_fix()
            && self.frame_limit != Some(self.frame())
    }

    /// At the end of the log, the input is the player's whatever the source.
    fn run_frame(&mut self, source: InputSource) {
        let work_before = self.machine().work();
        let was_executing = self.machine().vm.is_executing();
        let copy = self.copy_before_frame();
        if source != InputSource::Player && self.frame() < self.timeline.log().frames() {
            self.run_logged_frame();
        } else {
            self.run_live_frame();
        }

        let machine = self.timeline.machine();
        (self.on_frame)(machine);
        let printed = machine.hardware.printed();
        if !printed.is_empty() {
            self.project.platform().print(&printed);
            self.pending.note_output(&printed);
        }
        let work = machine.work().saturating_sub(work_before);
        self.emit(SessionEvent::FrameRan(work as f32 / machine.hardware.clock.budget as f32));
        if was_executing {
            self.continue_line(printed);
        }
        self.report_halt();
        if let Some(copy) = copy {
            self.search_frame(copy);
        }
    }

    fn run_logged_frame(&mut self) {
        let files_before = self.is_at_frontier().then(|| self.machine().hardware.files.clone());
        self.timeline.forward();
        if let Some(files_before) = files_before {
            self.store_saves_of_frame(&files_before);
        }
    }

    fn run_live_frame(&mut self) {
        self.catch_up_with_edits();
        match self.transport.source() {
            InputSource::Player => {}
            InputSource::Log => self.emit(SessionEvent::ReplayEnded),
            InputSource::EarlierPlay => self.emit(SessionEvent::ControlsTaken),
        }
        self.control(TransportCommand::TakeInputFrom(InputSource::Player));
        let files_before = self.machine().hardware.files.clone();
        self.timeline.step(&self.controls.sample());
        self.project.take_over_from_replay(&self.timeline.machine().hardware.files, &files_before);
        self.store_saves_of_frame(&files_before);
        if let Status::Failed(_) = self.machine().status() {
            self.export(ExportKind::Crash);
        }
    }

    fn continue_seek(&mut self, deadline: &Deadline) {
        let timeline = self.rerun.as_mut().unwrap_or(&mut self.timeline);
        while timeline.continue_seek() {
            if !deadline.has_time() {
                return;
            }
        }
        if let Some(rerun) = self.rerun.take() {
            self.emit(SessionEvent::Edit(EditOutcome::Replayed(rerun.frame())));
            let replaced = self.machine().hardware.files.clone();
            *self.timeline = rerun;
            self.store_saves_of_jump(&replaced);
            self.pending.forget_merge();
            self.was_running = true;
        } else {
            self.store_saves_of_seek();
        }
        self.report_halt();
    }

    /// To be called when the machine may run other programs than it did.
    pub(super) fn follow_machine(&mut self) {
        self.project.follow(self.timeline.machine());
        self.report_halt();
    }

    /// Reports that the program has halted, unless that is known already.
    pub(super) fn report_halt(&mut self) {
        let was_running = self.was_running;
        self.was_running = self.machine().is_running();
        if self.was_running || !was_running {
            return;
        }
        self.project.follow(self.timeline.machine());
        match (self.machine().status().clone(), self.halted_at()) {
            (Status::Failed(error), _) => {
                if self.frame() == 0 && error.kind == ErrorKind::LoadFailed {
                    self.pending.missing_include = Some(error.cause.clone());
                }
                self.emit(SessionEvent::ProgramFailed(error));
            }
            (Status::Stopped, Some(place)) => {
                self.control(TransportCommand::Pause);
                self.emit(SessionEvent::ProgramStopped(place));
            }
            (Status::Ended, _) if !self.is_blank() => self.emit(SessionEvent::ProgramEnded),
            _ => {}
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.project.cart().program.characters() == 0
    }

    /// Lets a program go on from STOP, and from beneath a line of the prompt that has not finished.
    pub(super) fn leave_stop(&mut self) {
        self.abandon_line();
        if let Status::Stopped = self.machine().status() {
            self.cont();
        }
    }

    pub(super) fn abandon_line(&mut self) {
        if self.machine().vm.is_executing() {
            self.cont();
        }
    }

    fn cont(&mut self) {
        if self.timeline.execute("CONT").is_ok() {
            self.report_halt();
        }
    }

    /// Starts again, with the files and the saved data as they are now.
    pub(super) fn start_again(&mut self) {
        let prepared = self.project.prepare_restart();
        if self.or_report(prepared).is_some() {
            self.emit(SessionEvent::Restarted);
            self.start_run();
        }
    }

    pub(super) fn start_rerun(&mut self) {
        let machine = self.project.config.machine();
        if machine.is_running() {
            self.timeline.cancel_edit();
            self.pending.forget_merge();
            self.rerun = Some(self.timeline.rerun_on(machine));
        }
    }
}
