//! Moving along the timeline: playing, pausing, stepping, rewinding and replaying on new code.

use super::command::Command;
use super::editor::Spot;
use super::event::Key;
use super::notices::Topic;
use super::{Export, Game, Host, Notice, Studio, Tone, Tool};
use crate::basic::Status;
use crate::chips::sound::Sound;
use crate::diagnostic;
use crate::machine::Machine;
use crate::replay::Timeline;

const FAST_FORWARD: u64 = 6;

/// One run of a cart.
pub struct Session {
    /// The cart as last saved in a state that compiles.
    pub game: Game,
    pub timeline: Timeline,
    pub is_paused: bool,
    /// Whether frames come from the log ahead, as a replay's do, and not from the player.
    pub follows_log: bool,
    /// The key that is held to rewind or fast-forward, which of those, and for how many ticks.
    pub winding: Option<(Key, Command, u64)>,
    /// The same inputs on new code, on their way to the present frame.
    pub rerun: Option<Timeline>,
    /// A copy of the sound chip that plays on while the game is paused, so that the prompt is heard.
    pub echo: Option<Sound>,
    /// No frames run once this many have.
    pub last_frame: Option<u64>,
    /// Whether the program was running when last looked at.
    was_running: bool,
}

impl Session {
    pub fn new(game: Game) -> Self {
        Self {
            timeline: Timeline::new(game.machine()),
            game,
            is_paused: false,
            follows_log: false,
            winding: None,
            rerun: None,
            echo: None,
            last_frame: None,
            was_running: true,
        }
    }

    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    pub fn seek_progress(&self) -> Option<f32> {
        self.rerun.as_ref().unwrap_or(&self.timeline).seek_progress()
    }
}

impl<H: Host> Studio<H> {
    /// Goes straight to where this many frames have run, and waits there.
    pub fn pause_after(&mut self, frames: u64) {
        let session = &mut self.session;
        let mut log = session.timeline.log().clone();
        log.set_frames(log.frames().max(frames));
        session.timeline = Timeline::with_log(session.game.machine(), log);
        session.timeline.start_seek(frames);
        session.is_paused = true;
    }

    /// Quits once this many frames have run.
    pub fn quit_after(&mut self, frames: u64) {
        self.session.last_frame = Some(frames);
    }

    pub(super) fn play(&mut self) {
        let session = &mut self.session;
        let winding = session.winding.as_mut().map(|(_, command, ticks)| {
            *ticks += 1;
            (*command, *ticks)
        });
        if let Some((Command::Rewind, ticks)) =
            winding.filter(|_| session.seek_progress().is_none())
        {
            // Slowly at first, to find a moment; then ever faster, to reach the start of an hour.
            let frames = 1 + ticks / 20 + ticks * ticks / 4000;
            session.timeline.start_seek(session.timeline.frame().saturating_sub(frames));
        }
        let mut has_run = false;
        if session.seek_progress().is_some() {
            self.seek();
        } else if winding.is_some() {
            (0..FAST_FORWARD)
                .all(|frame| (frame == 0 || self.host.has_time()) && self.run_frame(true));
        } else if !session.is_paused && !self.shows_help || session.machine().vm.is_executing() {
            has_run = self.run_frame(self.session.follows_log);
        }
        if !has_run {
            self.controls.forget_taps();
        }
        self.sound(has_run);
        let Session { last_frame, timeline, .. } = &self.session;
        let has_finished = !timeline.machine().is_running();
        self.has_quit |= last_frame.is_some_and(|last| timeline.frame() >= last || has_finished);
    }

    fn sound(&mut self, has_run: bool) {
        let Session { echo, timeline, .. } = &mut self.session;
        echo.take_if(|_| has_run);
        echo.iter_mut().for_each(Sound::tick);
        let game = has_run.then_some(&timeline.machine().hardware.sound);
        if let Some(sound) =
            self.browser.sound().or(game).or(echo.as_ref()).filter(|_| !self.is_muted)
        {
            self.host.play(sound, self.settings.volume);
        }
    }

    /// Runs a frame, from the log ahead if there is one and `prefers_log`. Returns whether it could.
    fn run_frame(&mut self, prefers_log: bool) -> bool {
        let Session { timeline, last_frame, .. } = &self.session;
        let is_halted = matches!(timeline.machine().status(), Status::Failed(_) | Status::Stopped);
        if is_halted || *last_frame == Some(timeline.frame()) {
            return false;
        }
        let is_live = !prefers_log || timeline.frame() == timeline.log().frames();
        if is_live {
            self.catch_up_with_edits();
            if std::mem::take(&mut self.session.follows_log) {
                self.notify(Notice::new(Tone::Plain, "The replay is over: you have the controls"));
            }
        }
        let Session { timeline, game, .. } = &mut self.session;
        let machine = timeline.machine();
        let (work, was_executing) = (machine.work(), machine.vm.is_executing());
        let files = is_live.then(|| machine.hardware.files.clone());
        if is_live {
            timeline.step(&self.controls.sample());
        } else {
            timeline.forward();
        }
        let machine = timeline.machine();
        self.host.frame_ran(machine, files.as_ref());
        let budget = machine.hardware.clock.budget;
        self.inspector.note_load(machine.work().saturating_sub(work) as f32 / budget as f32);
        if is_live && matches!(machine.status(), Status::Failed(_)) {
            self.host.export(Export::Crash, game, timeline);
        }
        if was_executing {
            self.prompt_ran_on();
        }
        self.machine_changed();
        true
    }

    fn seek(&mut self) {
        let session = &mut self.session;
        let timeline = session.rerun.as_mut().unwrap_or(&mut session.timeline);
        self.view.stage_is_stale = true;
        while timeline.continue_seek() {
            if !self.host.has_time() {
                return;
            }
        }
        if let Some(rerun) = session.rerun.take() {
            let text = format!("Replayed {} frames on the new code", rerun.frame());
            (session.timeline, session.was_running) = (rerun, true);
            self.notify(Notice::of_edit(Tone::Good, text, None));
        }
        self.machine_changed();
    }

    pub(super) fn cancel_seek(&mut self) {
        self.session.rerun = None;
        self.session.timeline.cancel_seek();
    }

    /// Shows what the machine has become, and tells of it once when the program halts.
    pub(super) fn machine_changed(&mut self) {
        self.view.machine_is_stale = true;
        let machine = self.session.timeline.machine();
        let is_running = machine.is_running();
        if std::mem::replace(&mut self.session.was_running, is_running) == is_running {
            return;
        }
        self.view.is_stale = true;
        self.editor.halted_at = None;
        let key = |command| self.settings.key_name(command);
        match machine.status() {
            Status::Running => {}
            Status::Failed(error) => {
                self.host.tell(&diagnostic::error(error));
                let spot = Spot::from(&error.location);
                self.notices.remove(Topic::Hint);
                self.point_out(spot);
            }
            Status::Stopped => {
                let Some(call) = machine.vm.call_stack().next() else { return };
                let spot = Spot::from(&call.location);
                let text = format!("STOP at {}. {} goes on.", call.location, key(Command::Pause));
                (self.session.is_paused, self.shows_inspector) = (true, true);
                self.notify(Notice { spot: Some(spot.clone()), ..Notice::new(Tone::Plain, text) });
                self.point_out(spot);
            }
            Status::Ended if self.session.game.cart.program.characters() == 0 => {}
            Status::Ended => {
                let text =
                    format!("The program has ended. {} runs it again.", key(Command::Restart));
                self.notify(Notice::hint(text));
            }
        }
    }

    /// Marks where the program stands, and goes there unless that would disturb someone typing.
    fn point_out(&mut self, spot: Spot) {
        self.open_documents();
        if self.tool != Some(Tool::Editor) || self.focus != super::Focus::Tool {
            self.editor.go_to(&spot);
        }
        self.editor.halted_at = Some(spot);
    }

    pub(super) fn set_paused(&mut self, paused: bool) {
        self.session.is_paused = paused;
        if !paused {
            self.leave_stop();
        }
    }

    /// Lets a program go on from STOP, and from beneath a line of the prompt that has not finished.
    pub(super) fn leave_stop(&mut self) {
        self.abandon_line();
        self.cont_if(matches!(self.session.machine().status(), Status::Stopped));
    }

    pub(super) fn abandon_line(&mut self) {
        self.cont_if(self.session.machine().vm.is_executing());
    }

    fn cont_if(&mut self, can_succeed: bool) {
        if can_succeed && self.session.timeline.execute("CONT").is_ok() {
            self.machine_changed();
        }
    }

    pub(super) fn step(&mut self, forward: bool) {
        self.session.is_paused = true;
        if forward {
            self.leave_stop();
            self.run_frame(true);
        } else {
            let timeline = &mut self.session.timeline;
            timeline.start_seek(timeline.frame().saturating_sub(1));
        }
    }

    /// Starts again, with the files and the saved data as they are now.
    pub(super) fn restart(&mut self) {
        let game = self.host.open(super::Request::Again);
        if let Some(game) = self.or_notify(game) {
            self.session = Session { last_frame: self.session.last_frame, ..Session::new(game) };
            self.editor.halted_at = None;
            self.notices.remove(Topic::Edit);
            self.notices.remove(Topic::Hint);
            self.open_documents();
            self.machine_changed();
        }
    }

    pub(super) fn replay_on_new_code(&mut self) {
        let machine = self.session.game.machine();
        if machine.is_running() {
            self.session.rerun = Some(self.session.timeline.rerun_on(machine));
        }
    }
}
