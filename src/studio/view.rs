//! Keeps the window's picture, and has only what may have changed drawn again.

use super::command::Command;
use super::draw::Target;
use super::layout::{HEIGHT, Layout, Screens, Wanted};
use super::play::Session;
use super::ui::{Area, Painter, Targets, Typeface};
use super::{Focus, Host, Studio, help};
use crate::chips::picture::Picture;
use crate::chips::video::Layout as Mode;

const BLINK_TICKS: u64 = 32;

/// Each takes in the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Nothing,
    Machine,
    Stage,
    Everything,
}

pub enum Drawn<'a> {
    Nothing,
    Window,
    Game(Sparing<'a>),
}

/// A frame in which only the game has moved. Its screens are still to be enlarged into the bare rows.
pub struct Sparing<'a> {
    pub game: &'a Picture,
    pub screens: Screens,
    pub bare_rows: i32,
    /// It is up to date below the bare rows, where the bar and the notices lie over the game.
    pub window: &'a Picture,
}

pub struct View {
    pub face: Typeface,
    pub layout: Layout,
    pub screens: Screens,
    pub targets: Targets<Target>,
    /// Where the timeline was last drawn.
    pub track: Area,
    /// How far along an export is.
    pub export: Option<f32>,
    /// What must be drawn again: everything; all but the tool beside the game; or whatever shows
    /// the machine, if that now looks different.
    pub is_stale: bool,
    pub stage_is_stale: bool,
    pub machine_is_stale: bool,
    window: Picture,
    /// How many rows, from the top, have nothing lying over the game.
    pub bare_rows: i32,
    /// Whether those rows of `window` show an earlier frame.
    game_is_behind: bool,
    /// The game's picture, and the one before it.
    pub composed: [Picture; 2],
    pub caret: bool,
    had_bar: bool,
}

impl View {
    pub fn new(text_size: i32) -> Self {
        Self {
            face: Typeface::new(text_size),
            layout: Layout::default(),
            screens: Screens::default(),
            targets: Targets::default(),
            track: Area::default(),
            export: None,
            is_stale: true,
            stage_is_stale: true,
            machine_is_stale: true,
            window: Picture::default(),
            bare_rows: 0,
            game_is_behind: false,
            composed: Default::default(),
            caret: true,
            had_bar: false,
        }
    }

    fn area(&self) -> Area {
        Area::new(0, 0, self.window.width as i32, self.window.height as i32)
    }
}

impl<H: Host> Studio<H> {
    /// The window's pixels, as last drawn.
    pub fn picture(&self) -> &Picture {
        &self.view.window
    }

    /// In plain play the game has the whole window.
    pub(super) fn shows_bar(&self) -> bool {
        let Session { is_paused, follows_log, winding, .. } = self.session;
        let is_busy = self.session.seek_progress().is_some() || self.view.export.is_some();
        self.view.layout.has_tools() || is_paused || follows_log || winding.is_some() || is_busy
    }

    /// Returns whether the picture may have changed.
    pub fn draw(&mut self, width: usize, height: usize) -> bool {
        let change = self.take_change(width, height);
        let is_behind = self.view.game_is_behind;
        self.paint(change.max(if is_behind { Change::Stage } else { Change::Nothing }))
    }

    /// For a host that can have the game enlarged more cheaply than by drawing it here.
    pub fn draw_sparingly(&mut self, width: usize, height: usize) -> Drawn<'_> {
        let (change, bare) = (self.take_change(width, height), self.view.bare_rows);
        if change != Change::Machine || bare == 0 {
            return if self.paint(change) { Drawn::Window } else { Drawn::Nothing };
        }
        self.paint_within(Area::new(0, bare, width as i32, height as i32 - bare), false);
        if self.view.bare_rows < bare {
            // An error's card has grown.
            self.paint(Change::Stage);
            return Drawn::Window;
        }
        self.view.game_is_behind = true;
        let View { composed: [game, _], screens, window, .. } = &self.view;
        Drawn::Game(Sparing { game, screens: *screens, bare_rows: bare, window })
    }

    fn take_change(&mut self, width: usize, height: usize) -> Change {
        self.arrange(Area::new(0, 0, width as i32, height as i32));
        let shows_bar = self.shows_bar();
        let view = &mut self.view;
        view.stage_is_stale |= std::mem::replace(&mut view.had_bar, shows_bar) != shows_bar;
        let has_moved = std::mem::take(&mut view.machine_is_stale) && {
            view.composed.swap(0, 1);
            self.session.machine().compose(&mut view.composed[0]);
            shows_bar || view.composed[0] != view.composed[1]
        };
        let is_covered = self.shows_help || self.shelf.is_some();
        let stage_is_stale = std::mem::take(&mut view.stage_is_stale);
        if std::mem::take(&mut view.is_stale) || is_covered && (stage_is_stale || has_moved) {
            Change::Everything
        } else if stage_is_stale {
            Change::Stage
        } else if has_moved {
            Change::Machine
        } else {
            Change::Nothing
        }
    }

    /// Returns whether there was anything to paint.
    fn paint(&mut self, change: Change) -> bool {
        if change != Change::Nothing {
            self.paint_within(self.view.area(), change == Change::Everything);
            self.view.game_is_behind = false;
        }
        change != Change::Nothing
    }

    fn paint_within(&mut self, clip: Area, with_tool: bool) {
        let (window, view) = (self.view.area(), &mut self.view);
        // They are taken out while the parts that are drawn are borrowed.
        let (mut picture, mut face) =
            (std::mem::take(&mut view.window), std::mem::take(&mut view.face));
        let mut painter = Painter::new(&mut picture, &mut face, self.pointer.at);
        let painter = &mut painter.within(clip);
        if let Some(shelf) = &mut self.shelf {
            let key = |command| self.settings.key_name(command);
            let (help, editor) = (key(Command::Help), key(Command::Editor));
            let hint = format!(
                "Enter plays a cart. Then {editor} edits it as it runs. {help} lists the keys."
            );
            shelf.draw(painter, window, self.view.caret, &hint);
            self.notices.draw(painter, &mut { window });
        } else {
            self.draw_panels(painter, with_tool);
        }
        if self.shows_help {
            help::draw(painter, window, &self.settings, &self.host.settings_path());
        }
        (self.view.window, self.view.face) = (picture, face);
    }

    fn arrange(&mut self, window: Area) {
        let (view, hardware) = (&mut self.view, &self.session.machine().hardware);
        let mode = hardware.video.layout();
        let wanted = Wanted {
            tool: self.tool.is_some(),
            tool_has_keys: self.focus == Focus::Tool,
            inspector: self.shows_inspector,
            prompt: self.shows_prompt,
            game_height: if mode == Mode::Upper { HEIGHT } else { 2 * HEIGHT },
        };
        let layout = Layout::new(window, (view.face.width, view.face.height), wanted);
        let screens = Screens::new(layout.game, mode, hardware.dialog.is_some());
        let is_typing =
            self.focus != Focus::Game || self.shelf.as_ref().is_some_and(|it| it.is_naming());
        let caret =
            !is_typing || ((self.ticks - self.last_touched) / BLINK_TICKS).is_multiple_of(2);
        view.is_stale |= (layout, screens, caret) != (view.layout, view.screens, view.caret);
        (view.layout, view.screens, view.caret) = (layout, screens, caret);
        let (width, height) = (window.width as usize, window.height as usize);
        if (width, height) != (view.window.width, view.window.height) {
            (view.window, view.is_stale) = (Picture::new(width, height), true);
        }
    }
}
