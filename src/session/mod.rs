//! A running cart: its timeline and transport, live edits, DIRECT mode, exports and sound.
//!
//! A [`Session`] needs no window. It reports what happens as [`SessionEvent`]s, and leaves the
//! wording to whatever shows them.

mod audio;
mod controls;
mod debugger;
mod direct;
mod direct_line;
mod event;
mod exports;
mod game_saves;
mod keys;
mod pacer;
mod patching;
mod playing;
mod present;
mod preview;
mod spare_time;
mod trail;
mod transport;
mod tuning;

pub use controls::Control;
pub(crate) use controls::InputSampler;
pub use debugger::{DebugEvent, DebugStep, Subject};
pub(crate) use debugger::{PauseReason, evaluate_in, path_in, sprite_position};
pub use event::{DirectReply, EditOutcome, ExportOutcome, SessionEvent};
pub(crate) use exports::ExportKind;
pub(crate) use keys::{CONTROL_CODES, DEFAULT_KEYS, Stroke, control_code};
pub use pacer::{Deadline, Pacer};
pub(crate) use trail::{LONGEST_MOVE, Trail, TrailPoint};
pub use transport::{Direction, InputSource, Transport, TransportCommand};

use std::collections::VecDeque;

use anyhow::Result;

use crate::cart::Notices;
use crate::chips::picture::Picture;
use crate::machine::Machine;
use crate::platform::Key;
use crate::project::{OpenRequest, Project};
use crate::replay::Timeline;
use audio::Audio;
use debugger::Debugger;
use exports::ExportJob;
use game_saves::Frontier;
use patching::PendingEdits;
use present::Present;
use spare_time::SpareTime;
use tuning::Tuning;

/// A cart that is being played.
pub struct Session {
    pub(crate) project: Project,
    pub(crate) controls: InputSampler,
    pub(crate) audio: Audio,
    /// Called after each frame that is shown, for recording its picture and sound.
    pub(crate) on_frame: Box<dyn FnMut(&Machine)>,
    /// No frames run once this many have.
    pub(crate) frame_limit: Option<u64>,
    timeline: Present,
    /// Only [`Session::control`] writes it.
    transport: Transport,
    /// The same inputs on new code, on their way to the present frame.
    rerun: Option<Timeline>,
    frontier: Frontier,
    pending: PendingEdits,
    spare_time: SpareTime,
    tuning: Tuning,
    trail: Option<Trail>,
    debugger: Debugger,
    /// Whether the program was running when last looked at, so that a halt is reported once.
    was_running: bool,
    notices: Notices,
    exports: VecDeque<ExportJob>,
    events: Vec<SessionEvent>,
}

impl Session {
    /// A session that is about to play the project's first frame.
    pub fn new(project: Project) -> Session {
        let machine = project.config.machine();
        let mut session = Session {
            frontier: Frontier::at(&machine),
            timeline: Present::new(Timeline::new(machine)),
            project,
            controls: InputSampler::default(),
            audio: Audio::default(),
            on_frame: Box::new(|_| ()),
            frame_limit: None,
            transport: Transport::Playing(InputSource::Player),
            rerun: None,
            pending: PendingEdits::default(),
            spare_time: SpareTime::default(),
            tuning: Tuning::default(),
            trail: None,
            debugger: Debugger::default(),
            was_running: true,
            notices: Notices::default(),
            exports: VecDeque::new(),
            events: vec![SessionEvent::Opened],
        };
        session.follow_machine();
        session.project.open_other_drafts();
        session
    }

    /// A sixtieth of a second passes: saved files are taken up, the transport moves and sound plays.
    /// Long work, such as a seek, stops at the deadline and goes on in the next tick.
    pub fn tick(&mut self, deadline: &Deadline) {
        let deadline = &self.deadline_for_trail(deadline);
        self.follow_files();
        if self.project.take_entry_rename() {
            self.start_again();
        }
        if self.transport == Transport::Playing(InputSource::EarlierPlay)
            && self.controls.is_touching()
        {
            self.take_controls();
        }
        if self.transport == Transport::Playing(InputSource::Player)
            && self.seek_progress().is_none()
        {
            self.catch_up_with_edits();
        }
        self.follow_tuning();
        // The preview comes first, so that the merge gets only the time that it leaves.
        self.preview_strokes();
        self.continue_merge(deadline);
        self.drop_merged_preview();
        self.continue_debugging(deadline);
        self.move_transport(deadline);
        self.follow_missing_files();
        self.trace_trail(deadline);
        self.work_on_exports(deadline);
        self.use_spare_time(deadline);
    }

    /// A tick in which the game stands still and is silent, as it does behind a menu.
    pub(crate) fn idle(&mut self, deadline: &Deadline) {
        self.follow_files();
        self.continue_merge(deadline);
        self.controls.forget_taps();
        self.work_on_exports(deadline);
    }

    /// Whether the game is paused and silent, and no file has just changed.
    pub(crate) fn is_still(&self) -> bool {
        let runs_frames = self.machine().vm.is_executing() || self.is_stepping();
        matches!(self.transport, Transport::Paused(_))
            && !runs_frames
            && self.audio.is_silent_in_pause()
            && self.project.watched.are_settled()
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<SessionEvent> {
        self.gather_project_events();
        std::mem::take(&mut self.events)
    }

    /// Holds a control down for as long as a key is. Pressing one takes over from logged inputs.
    pub fn press(&mut self, key: Key, control: Control) {
        self.controls.press(key, control);
        if self.transport.source() != InputSource::Player && !self.transport.is_paused() {
            self.take_controls();
        }
    }

    fn take_controls(&mut self) {
        self.control(TransportCommand::TakeInputFrom(InputSource::Player));
        self.emit(SessionEvent::ControlsTaken);
    }

    /// Lets go of whatever a key holds down.
    pub fn release(&mut self, key: Key) {
        self.controls.release(key);
    }

    /// Types a character for INPUT, DIALOG or INKEY$.
    pub fn type_char(&mut self, character: char) {
        let hardware = &self.machine().hardware;
        let reads_keys = self.project.mentions.keyboard || hardware.controls.keyboard.is_polled;
        // Text that no program could read would only clutter the replay.
        if reads_keys || hardware.waits_for_typing() || hardware.dialog.is_some() {
            self.controls.type_char(character);
        }
    }

    /// The cart's files.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// What the screens show.
    pub fn picture(&mut self) -> &Picture {
        self.shown_picture()
    }

    /// The picture for a window. It skips frames that are too costly to compose in time.
    pub(crate) fn timely_picture(&mut self) -> &Picture {
        if self.pause_reason().is_some() {
            return self.shown_picture();
        }
        self.timeline.timely_picture(&**self.project.platform())
    }

    /// Whether there is a newer picture than the last timely one.
    pub(crate) fn has_newer_picture(&self) -> bool {
        self.pause_reason().is_none() && self.timeline.is_picture_behind()
    }

    /// How many frames have run.
    pub fn frame(&self) -> u64 {
        self.timeline.frame()
    }

    /// The value of a BASIC expression over the program's variables, as the inspector shows it.
    pub fn evaluate(&self, expression: &str) -> Result<String> {
        let value = self.machine().evaluate(expression);
        Ok(value.map_err(|error| anyhow::anyhow!("{error}"))?.text)
    }

    #[doc(hidden)]
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(crate) fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    /// Leaves the present cart for another. Returns whether that could be opened.
    pub(crate) fn open(&mut self, request: &OpenRequest) -> bool {
        if !self.project.prepare_to_leave() {
            return false;
        }
        let opened = self.project.open_another(request);
        let Some(project) = self.or_report(opened) else { return false };
        self.switch_to(project);
        true
    }

    pub(crate) fn switch_to(&mut self, project: Project) {
        self.project.leave();
        self.emit(SessionEvent::Opened);
        self.project = project;
        self.pending = PendingEdits::default();
        self.debugger = Debugger::default();
        self.frame_limit = None;
        self.start_run();
        self.project.open_other_drafts();
    }

    /// Puts unsaved edits and saves somewhere safe, and finishes the exports however long they take.
    pub fn close(&mut self) {
        self.project.leave();
        while !self.exports.is_empty() {
            self.advance_export();
        }
    }

    fn start_run(&mut self) {
        *self.timeline = Timeline::new(self.project.config.machine());
        self.timeline.set_preview(None);
        self.frontier = Frontier::at(self.machine());
        self.rerun = None;
        self.pending.forget_merge();
        self.end_tuning();
        self.trail = None;
        self.was_running = true;
        self.notices = Notices::default();
        self.audio.stop_echo();
        self.control(TransportCommand::Reset);
        self.follow_machine();
    }

    /// Tells of the files that the game has not found, and watches those that have appeared since.
    fn follow_missing_files(&mut self) {
        let files = &self.timeline.machine().hardware.files;
        if self.project.is_slow_round() {
            self.project.watched.add_absent(self.notices.appeared(files));
        }
        for notice in self.notices.take(self.project.cart(), files) {
            self.emit(SessionEvent::CartWarning(notice));
        }
    }

    fn emit(&mut self, event: SessionEvent) {
        self.gather_project_events();
        self.events.push(event);
    }

    fn gather_project_events(&mut self) {
        self.events.extend(self.project.take_events().into_iter().map(SessionEvent::Project));
    }

    fn or_report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(error) => {
                self.emit(SessionEvent::CommandFailed(error));
                None
            }
        }
    }
}
