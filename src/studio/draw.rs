//! Puts the window's picture together, drawing again only what may have changed.

use super::command::Command;
use super::editor::{Spot, draw_code};
use super::layout::{HEIGHT, Layout, Screens, Wanted};
use super::notices::{card, card_columns};
use super::play::Session;
use super::settings::Settings;
use super::ui::{Area, Painter, Targets, Typeface, theme, wrap};
use super::{Focus, Host, Studio, Tone, Tool, help};
use crate::basic::{Error, Status};
use crate::chips::FRAMES_A_SECOND;
use crate::chips::picture::Picture;
use crate::chips::video::Layout as Mode;
use crate::diagnostic;

const BLINK_TICKS: u64 = 32;
const MOST_CALLERS: usize = 4;

#[derive(Clone)]
pub enum Target {
    Command(Command),
    Source(Spot),
    Timeline,
}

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
    bare_rows: i32,
    /// Whether those rows of `window` show an earlier frame.
    game_is_behind: bool,
    /// The game's picture, and the one before it.
    composed: [Picture; 2],
    caret: bool,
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

    fn draw_panels(&mut self, painter: &mut Painter, with_tool: bool) {
        let View { layout, caret, .. } = self.view;
        let caret_of = |focus| (self.focus == focus).then_some(caret);
        let machine = self.session.timeline.machine();
        match self.tool.filter(|_| with_tool && layout.tool.width > 0) {
            Some(Tool::Editor) => self.editor.draw(painter, layout.tool, caret_of(Focus::Tool)),
            Some(Tool::Browser) => self.browser.draw(painter, layout.tool, &machine.hardware.video),
            None => {}
        }
        if layout.prompt.height > 0 {
            self.prompt.draw(
                painter,
                layout.prompt,
                caret_of(Focus::Prompt),
                &self.editor.vocabulary,
            );
        }
        if layout.inspector.height > 0 {
            self.inspector.draw(painter, layout.inspector, machine);
        }
        self.view.targets.clear();
        self.draw_game(&mut painter.within(layout.stage));
        let mut room = if layout.stage.width > 0 { layout.stage } else { layout.tool };
        if self.shows_bar() {
            room.height = room.height.min(layout.bar.y - room.y);
            self.draw_bar(painter, layout.bar);
        }
        let painter = &mut painter.within(room);
        if let Status::Failed(error) = self.session.machine().status()
            && layout.stage.width > 0
            && !self.shows_prompt
        {
            let card = draw_error(
                painter,
                &mut room,
                error,
                &self.settings,
                self.session.timeline.frame(),
            );
            self.view.targets.add(card, Target::Source(Spot::from(&error.location)));
        }
        self.notices.draw(painter, &mut room);
        let is_plain = !layout.has_tools() && !self.shows_inspector && !self.view.screens.overlap();
        self.view.bare_rows = if is_plain { room.bottom() } else { 0 };
    }

    fn draw_game(&self, painter: &mut Painter) {
        let View { layout, screens, composed: [picture, _], .. } = &self.view;
        painter.fill_around(layout.stage, screens.upper.to, theme::BACKDROP);
        // Where two screens meet, neither's edge may hide a row of the other.
        screens.panes().for_each(|pane| painter.outline(pane.to.inset(-1, -1), theme::EDGE));
        for pane in screens.panes() {
            painter.picture(picture, pane.from, pane.to);
            if self.shows_inspector {
                self.inspector.draw_marks(painter, pane, &self.session.machine().hardware.video);
            }
        }
        if screens.overlap() {
            painter.outline(screens.touchable().inset(-1, -1), theme::EDGE);
        }
        if layout.has_tools() && self.focus == Focus::Game {
            painter.outline(screens.upper.to, theme::ACCENT);
        }
        let mut below = layout.stage;
        below.cut_top(layout.game.height);
        let hint = match (self.focus, self.tool) {
            (Focus::Tool, _) if self.beside_tool() == Focus::Game => {
                "Esc gives the game the keys".to_owned()
            }
            (Focus::Game | Focus::Prompt, Some(Tool::Editor)) => {
                format!("{} goes back to the text", self.settings.key_name(Command::Editor))
            }
            _ => return,
        };
        painter.label_centred(below.cut_top(2 * painter.line), &hint, theme::FAINT);
    }

    fn draw_bar(&mut self, painter: &mut Painter, mut bar: Area) {
        painter.fill(bar, theme::BAR);
        painter.fill(bar.cut_top(1), theme::EDGE);
        let session = &self.session;
        let buttons = [
            (Command::Pause, if session.is_paused { "play " } else { "pause" }, session.is_paused),
            (Command::Editor, "edit", self.tool == Some(Tool::Editor)),
            (Command::Inspector, "inspect", self.shows_inspector),
            (Command::Browser, "sheets", self.tool == Some(Tool::Browser)),
            (Command::Restart, "restart", false),
            (Command::Help, "keys", false),
        ];
        for (command, title, on) in buttons {
            if bar.width > 56 * painter.column || command == Command::Pause {
                let button = painter.button(&mut bar, &self.settings.key_name(command), title, on);
                self.view.targets.add(button, Target::Command(command));
            }
        }
        let (frame, length) = (session.timeline.frame(), session.timeline.log().frames());
        let seconds = frame / FRAMES_A_SECOND;
        let time =
            format!(" {}:{:02}  frame {:<6}", seconds / 60, seconds % 60, frame.saturating_sub(1));
        painter.label_right(&mut bar, &time, theme::DIM);
        let percent = |share: f32| (share * 100.0) as u32;
        let doing = match (session.winding, session.seek_progress(), self.view.export) {
            (Some((_, Command::Rewind, _)), ..) => " ◀◀".into(),
            (Some(_), ..) => " ▶▶".into(),
            (_, Some(share), _) => format!(" {}%, Esc cancels", percent(share)),
            (.., Some(share)) => format!(" saving {}%", percent(share)),
            _ if session.follows_log => " replay".into(),
            _ => "   ".to_owned(),
        };
        painter.label_right(&mut bar, &doing, theme::ACCENT);
        self.view.targets.add(bar, Target::Timeline);
        self.view.track = bar.centre(bar.width - 3 * painter.column, 4);
        let mut track = self.view.track;
        painter.fill(track, theme::EDGE);
        let played =
            track.cut_left((frame as f64 / length.max(1) as f64 * f64::from(track.width)) as i32);
        painter.fill(played, if session.is_paused { theme::ACCENT } else { theme::FAINT });
        let knob = Area { width: 0, ..track }.centre(painter.column, painter.line * 3 / 4);
        painter.plate(knob, theme::TEXT);
    }
}

/// Returns the card's area.
fn draw_error(
    painter: &mut Painter,
    room: &mut Area,
    error: &Error,
    keys: &Settings,
    frame: u64,
) -> Area {
    let columns = card_columns(painter, *room);
    let (before, after) = diagnostic::excerpt(&error.location);
    let before = before.trim_start();
    // The caret has to show, however far along the line it is.
    let hidden = before.chars().count().saturating_sub(columns * 2 / 3);
    let before: String = before.chars().skip(hidden).collect();
    let (editor, rewind) = (keys.key_name(Command::Editor), keys.key_name(Command::Rewind));
    let advice = match frame {
        0 => format!("Mend it ({editor}) and save, and the program starts."),
        _ => format!("Mend it ({editor}) and save, and the game goes on. {rewind} rewinds."),
    };
    let title = format!("{} in {}", error.kind.message(), error.location);
    let callers = diagnostic::callers(&error.callers);
    let coloured =
        |text, colour| wrap(text, columns).into_iter().take(4).map(move |it| (it, colour));
    let above: Vec<_> =
        coloured(&title, theme::ERROR).chain(coloured(&error.cause, theme::TEXT)).collect();
    let callers = callers.iter().take(MOST_CALLERS).map(|caller| (caller.as_str(), theme::DIM));
    let below: Vec<_> = callers.chain(coloured(&advice, theme::ACCENT)).collect();

    let size = (columns as i32 * painter.column, above.len() + below.len() + 2);
    let inside = card(painter, room, size, Tone::Bad);
    let (painter, mut rows) = (&mut painter.within(inside), inside);
    let write = |painter: &mut Painter, rows: &mut Area, lines: &[(&str, u32)]| {
        for (text, colour) in lines {
            painter.label(&mut rows.cut_top(painter.line), text, *colour);
        }
    };
    write(painter, &mut rows, &above);
    let source = rows.cut_top(2 * painter.line).inset(0, painter.line / 4);
    painter.plate(source, theme::BAR);
    let (x, y) = (source.x + painter.column, source.y + painter.line / 4);
    draw_code(painter, x, y, &format!("{before}{after}"));
    let caret = Area::new(x + painter.text_width(&before), y + painter.line, painter.column, 2);
    painter.fill(caret, theme::ERROR);
    write(painter, &mut rows, &below);
    inside
}
