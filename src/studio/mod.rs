//! The window's tools: events in, pixels out. Nothing here knows of an operating system.
//!
//! [`Studio`] is an [`App`]. Its [`Shell`] arranges the game, the bar and the [`panes`], and decides
//! which of them has the keys. All of them draw through [`crate::ui`].

mod bar;
mod checker;
mod command;
mod context;
mod edit_messages;
mod embedding;
mod error_card;
mod input;
mod layout;
mod messages;
mod panes;
mod remembered;
mod settings;
mod sharing;
mod shell;
mod stage;
mod trail;

use std::time::Duration;

use crate::platform::{App, Area, Event, Frame, Scaling};
use crate::project::SETTLING;
use crate::session::{Pacer, Session};
use crate::ui::UiState;
use crate::ui::notices::{Notice, Tone, Topic};
use context::{Context, Request};
use remembered::Remembered;
use settings::{Settings, TEXT_SIZES};
use shell::Shell;

/// How long the caret is lit, and then dark.
const BLINK: Duration = Duration::from_millis(533);
/// What the window remembers is written at most this often while it changes.
const REMEMBER_EVERY: Duration = Duration::from_secs(1);
/// While the tools are at rest, they describe themselves only this often. That is a quarter of [`BLINK`].
const RESTING_PASS_EVERY: Duration = Duration::from_millis(133);
/// What an event brings about may take a few frames to show, so the tools do not rest at once.
const DRAWS_AFTER_EVENT: u32 = 6;

/// A session with its tools around it.
pub struct Studio {
    shell: Shell,
    ui: UiState,
    pacer: Pacer,
    /// When a key or a button was last pressed.
    last_touched: Duration,
    /// How many more times the whole window is drawn before the tools may rest.
    busy_draws: u32,
    /// Whether the last tick used up its time, as it does until a seek, a merge or an export is done.
    has_work_left: bool,
    /// When the whole window was last drawn, and the height of the game's picture in it.
    last_drawn: (Duration, usize),
    /// What `window.toml` has, and when it was compared with the window's state.
    stored: (Remembered, Duration),
    /// The window's size at its last frame, divided by the pixel ratio.
    unscaled_size: [i32; 2],
    /// The part of a notch that Ctrl and the wheel have turned.
    zoom_notches: f32,
    /// How many times larger than the settings say the text is drawn.
    pixel_ratio: f32,
}

impl Studio {
    /// A studio that plays the session, with the user's settings and no pane open.
    pub fn new(session: Session) -> Self {
        let platform = session.project.platform().clone();
        let loaded = Settings::load(&*platform);
        let mut context = Context::new(session, loaded.as_ref().ok().cloned().unwrap_or_default());
        if let Err(error) = loaded {
            context.notify(Notice::new(Tone::Bad, format!("{error:#}. The defaults are used.")));
        }
        let remembered = Remembered::load(&*platform, &context.settings);
        context.session.audio.volume = remembered.volume;
        let now = platform.elapsed();
        Self {
            shell: Shell::new(context, remembered),
            ui: UiState::default(),
            last_touched: now,
            busy_draws: DRAWS_AFTER_EVENT,
            has_work_left: false,
            last_drawn: (now, 0),
            stored: (remembered, now),
            pacer: Pacer::new(platform),
            unscaled_size: remembered.size,
            zoom_notches: 0.0,
            pixel_ratio: 1.0,
        }
    }

    /// The size that the window should open at.
    pub fn window_size(&self) -> (usize, usize) {
        let [width, height] = self.shell.remembered.size;
        (width as usize, height as usize)
    }

    /// Covers the game with the shelf of carts.
    pub fn open_shelf(&mut self) {
        self.shell.context.request(Request::Open(&panes::shelf::KIND));
    }

    /// Opens the debugger, with the editor beside it.
    pub fn open_debugger(&mut self) {
        self.shell.settle();
        self.shell.context.request(Request::Show(&panes::code::KIND));
        self.shell.context.request(Request::Show(&panes::debugger::KIND));
    }

    /// Opens a file of the cart in its editor, which fills the window. A missing file is made.
    pub fn edit(&mut self, name: &str) -> anyhow::Result<()> {
        self.shell.settle();
        let pane = self.shell.edit_file(name)?;
        self.shell.context.request(Request::FillWindow(pane));
        // The hint about the game's keys is of no use here.
        self.shell.context.notices.remove(Topic::Hint);
        self.shell.settle();
        Ok(())
    }

    /// The cart that is running.
    pub fn session(&mut self) -> &mut Session {
        &mut self.shell.context.session
    }

    /// Where the last frame put a widget, such as `bar/pause` or the whole of the pane `editor`.
    pub fn widget(&self, name: &str) -> Option<Area> {
        self.ui.widget(name)
    }

    /// The text that the last frame put in an area, row by row.
    pub fn text_in(&self, area: Area) -> String {
        self.ui.text_in(area)
    }

    /// Puts unsaved work somewhere safe, finishes the exports, and hands the session back.
    pub fn close(mut self) -> Session {
        if self.session().export_progress().is_some() {
            self.shell.context.platform.log("Finishing what was being saved...");
        }
        self.session().close();
        self.shell.settle();
        self.remember();
        self.shell.context.session
    }

    fn now(&self) -> Duration {
        self.shell.context.platform.elapsed()
    }

    /// Whether the user has left the tools alone, and none of them moves by itself.
    fn can_rest(&self) -> bool {
        self.busy_draws == 0 && !self.ui.pointer.is_dragging() && self.shell.can_rest()
    }

    /// Lets every part describe itself, and act on the pointer.
    fn pass(&mut self) {
        let window = self.shell.remembered.window();
        let text_size = (self.shell.remembered.text_size as f32 * self.pixel_ratio).round() as i32;
        self.ui.pass(window, text_size, |ui| self.shell.show(ui));
        self.shell.settle();
    }

    fn remember(&mut self) {
        let platform = &*self.shell.context.platform;
        let mut state = self.shell.remembered;
        state.size =
            if platform.is_full_screen() { self.stored.0.size } else { self.unscaled_size };
        if self.stored.0 != state {
            state.store(platform);
        }
        self.stored = (state, self.now());
    }

    fn zoom_text(&mut self, notches: f32) {
        self.zoom_notches += notches;
        let size = self.shell.remembered.text_size + 2 * self.zoom_notches as i32;
        self.shell.remembered.text_size = size.clamp(*TEXT_SIZES.start(), *TEXT_SIZES.end());
        self.zoom_notches = self.zoom_notches.fract();
    }
}

impl App for Studio {
    fn handle(&mut self, event: Event) {
        self.busy_draws = DRAWS_AFTER_EVENT;
        if matches!(
            event,
            Event::KeyDown(_) | Event::KeyRepeat(_) | Event::Text(_) | Event::PointerDown(..)
        ) {
            self.last_touched = self.now();
        }
        // The pointer finds its widget by the last pass, so one comes before each press as well.
        match event {
            Event::PointerMove(point) => {
                self.ui.pointer.at = point;
                // The stylus or a number must have moved by the next frame, and not only when that is drawn.
                if self.ui.pointer.is_dragging() {
                    self.pass();
                }
            }
            Event::PointerDown(button, modifiers) => {
                self.pass();
                self.ui.pointer.press(button, modifiers, self.last_touched);
                self.pass();
            }
            Event::PointerUp(button) => {
                self.pass();
                self.ui.pointer.release_button(button);
            }
            Event::FocusChanged => {
                self.pass();
                self.ui.pointer.release();
            }
            Event::Wheel(notches, modifiers) if modifiers.ctrl => self.zoom_text(notches),
            Event::Wheel(notches, _) => self.ui.pointer.turn_wheel(notches),
            _ => {}
        }
        self.shell.handle(event);
        self.shell.settle();
    }

    fn update(&mut self) {
        self.shell.settle();
        for deadline in self.pacer.due_ticks() {
            if !self.has_quit() {
                self.shell.tick(&deadline);
                self.has_work_left = !deadline.has_time();
            }
        }
        if let Some(time) = self.shell.context.session.project().next_save_ready() {
            self.pacer.hurry_to(time);
        }
        if self.now() >= self.stored.1 + REMEMBER_EVERY {
            self.remember();
        }
    }

    fn next_update(&self) -> Duration {
        self.pacer.next_tick()
    }

    /// Looks at the programs on the way, just in time for a save to have settled by the next tick.
    fn wait(&mut self, sleep_until: &dyn Fn(Duration)) {
        let tick = self.next_update();
        let look = tick.saturating_sub(SETTLING);
        let mut settled = None;
        if self.now() <= look {
            sleep_until(look);
            settled = self.session().look_for_save();
        }
        sleep_until(tick.max(settled.unwrap_or_default()));
    }

    fn is_idle(&self) -> bool {
        self.can_rest() && !self.has_work_left && self.shell.context.session.is_still()
    }

    fn draw(&mut self, (width, height): (usize, usize), scaling: Scaling) -> Frame<'_> {
        self.shell.remembered.size = [width as i32, height as i32];
        self.unscaled_size =
            [width, height].map(|side| (side as f32 / self.pixel_ratio).round() as i32);
        let now = self.now();
        let blinks = (now - self.last_touched).as_millis() / BLINK.as_millis();
        self.ui.is_caret_lit = blinks.is_multiple_of(2);
        self.pass();
        let window = self.shell.remembered.window();
        let picture = self.shell.trail.picture(&mut self.shell.context.session);
        self.last_drawn = (now, picture.height);
        self.busy_draws = self.busy_draws.saturating_sub(1);
        self.ui.render(window, picture, scaling)
    }

    fn draw_sparingly(&mut self, size: (usize, usize), scaling: Scaling) -> Option<Frame<'_>> {
        let (drawn_at, game_height) = self.last_drawn;
        let window = self.shell.remembered.window();
        let is_resting = self.can_rest()
            && (window.width as usize, window.height as usize) == size
            && self.session().shown_machine().hardware.picture_height() == game_height;
        if !is_resting || self.now() >= drawn_at + RESTING_PASS_EVERY {
            return Some(self.draw(size, scaling));
        }
        let session = &mut self.shell.context.session;
        let game = session.has_newer_picture().then(|| session.timely_picture())?;
        Some(self.ui.render(window, game, scaling))
    }

    fn is_editing_text(&self) -> bool {
        self.ui.caret().is_some()
    }

    fn title(&self) -> String {
        self.shell.title()
    }

    fn has_quit(&self) -> bool {
        self.shell.has_quit || self.shell.context.session.has_reached_limit()
    }
}
