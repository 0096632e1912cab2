//! Draws the game, the tools, the bar and the error's card in their places.

use super::command::Command;
use super::editor::{Spot, draw_code};
use super::notices::{card, card_columns};
use super::settings::Settings;
use super::ui::{Area, Painter, theme, wrap};
use super::view::View;
use super::{Focus, Host, Studio, Tone, Tool};
use crate::basic::{Error, Status};
use crate::chips::FRAMES_A_SECOND;
use crate::diagnostic;

const MOST_CALLERS: usize = 4;

#[derive(Clone)]
pub enum Target {
    Command(Command),
    Source(Spot),
    Timeline,
}

impl<H: Host> Studio<H> {
    pub(super) fn draw_panels(&mut self, painter: &mut Painter, with_tool: bool) {
        let View { layout, caret, .. } = self.view;
        let caret_of = |focus| (self.focus == focus).then_some(caret);
        let machine = self.session.timeline.machine();
        match self.tool.filter(|_| with_tool && layout.tool.width > 0) {
            Some(Tool::Editor) => self.editor.draw(painter, layout.tool, caret_of(Focus::Tool)),
            Some(Tool::Browser) => self.browser.draw(painter, layout.tool, &machine.hardware.video),
            None => {}
        }
        if layout.prompt.height > 0 {
            self.prompt.draw(painter, layout.prompt, caret_of(Focus::Prompt), &self.editor.symbols);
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
