//! The DIRECT prompt: a line to type in, its history, and what has been said.

use std::collections::VecDeque;

use super::{Dock, KeyUse, Pane, PaneKind};
use crate::basic::{Error, ErrorKind, Status};
use crate::platform::{Area, Key};
use crate::session::{Deadline, DirectReply, SessionEvent, TransportCommand};
use crate::studio::context::{Context, Request};
use crate::text::{Buffer, wrap};
use crate::ui::{Caret, Colouring, TextInput, Ui, theme};

const LINES_KEPT: usize = 500;
const LONGEST_LINE: usize = 2000;
const PAGE_ROWS: isize = 8;

pub static KIND: PaneKind = PaneKind {
    name: "break",
    title: "prompt",
    help: "break to the prompt",
    keys: &["Esc"],
    own_keys: &[],
    dock: Dock::Drawer,
    create: || Box::<Prompt>::default(),
};

#[derive(Default)]
struct Prompt {
    line: Buffer,
    history: Vec<String>,
    /// How many entries back the line came from, and what was being typed before that.
    recalled: usize,
    unfinished: String,
    /// Each line with its colour. One that was typed has none.
    transcript: VecDeque<(String, Option<u32>)>,
    /// How many rows lie below the view.
    scrolled: usize,
    is_open: bool,
}

impl Prompt {
    fn write(&mut self, text: &str, colour: u32) {
        for line in text.lines() {
            self.add_line(line, Some(colour));
        }
    }

    fn add_line(&mut self, line: &str, colour: Option<u32>) {
        if self.transcript.len() == LINES_KEPT {
            self.transcript.pop_front();
        }
        self.transcript.push_back((line.chars().take(LONGEST_LINE).collect(), colour));
        self.scrolled = 0;
    }

    fn enter(&mut self, context: &mut Context) {
        let line = std::mem::take(&mut self.line).text().to_string().trim().to_owned();
        self.recalled = 0;
        if !line.is_empty() {
            self.add_line(&line, None);
            context.session.run_line(&line);
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line);
        }
    }

    fn recall(&mut self, back: usize) {
        let Some(index) = self.history.len().checked_sub(back) else { return };
        if self.recalled == 0 {
            self.unfinished = self.line.text().into();
        }
        self.recalled = back;
        self.line = Buffer::new(self.history.get(index).unwrap_or(&self.unfinished));
        self.line.move_to(usize::MAX);
    }

    fn complete(&mut self, context: &Context) {
        let completions =
            context.checker.analysis.symbols.completions(&self.line.around_cursor().0);
        if let Some(name) = completions.names.first() {
            self.line.select(self.line.cursor() - completions.typed.len()..self.line.cursor());
            self.line.insert(name);
        }
    }

    fn scroll_up(&mut self, rows: isize) {
        self.scrolled = self.scrolled.saturating_add_signed(rows);
    }

    fn draw_transcript(&mut self, ui: &mut Ui, mut area: Area) {
        let columns = ui.columns_in(area).saturating_sub(2).max(1);
        let fitting = (area.height / ui.line) as usize;
        let newest_first = self.transcript.iter().rev().flat_map(|(text, colour)| {
            wrap(text, columns).into_iter().rev().map(move |row| (row, *colour))
        });
        let rows: Vec<_> = newest_first.take(self.scrolled + fitting).collect();
        self.scrolled = rows.len().saturating_sub(fitting);
        for &(text, colour) in &rows[self.scrolled..] {
            let Area { x, y, .. } = area.cut_bottom(ui.line);
            if let Some(colour) = colour {
                ui.text((x, y), text, colour);
            } else {
                let x = ui.text((x, y), "> ", theme::FAINT);
                ui.code((x, y), text);
            }
        }
    }
}

impl Pane for Prompt {
    fn show(&mut self, ui: &mut Ui, area: Area, context: &mut Context) {
        ui.fill(area, theme::PANEL);
        ui.fill(Area { height: 1, ..area }, theme::EDGE);
        let mut room = area.inset(ui.column, ui.column / 2);
        let mut hint = room.cut_bottom(ui.line);
        let (before, after) = self.line.around_cursor();
        match context.checker.analysis.symbols.signature(&before, &after) {
            Some(signature) => ui.signature(hint, signature),
            None => ui.label(&mut hint, "Any statement, RUN or LIST. Esc plays on.", theme::FAINT),
        }
        let mut entry = room.cut_bottom(ui.bar_height());
        ui.plate(entry.inset(-ui.column / 2, 2), theme::BAR);
        ui.label(&mut entry, "> ", theme::ACCENT);
        let caret = Caret::shown_if(context.has_keys(&KIND));
        ui.text_field(entry, &self.line, caret, Colouring::Basic);
        self.scroll_up(-ui.scrolled_lines() as isize);
        self.draw_transcript(ui, room);
    }

    /// A line that asks for input gets the keys, as a program would.
    fn key_use(&self, context: &Context) -> KeyUse {
        let machine = context.session.machine();
        let asks = machine.hardware.waits_for_typing() || machine.hardware.dialog.is_some();
        if asks && machine.vm.is_executing() { KeyUse::Program } else { KeyUse::Typing }
    }

    fn input(&mut self, input: TextInput, context: &mut Context) {
        match input.key() {
            Some(Key::Enter) => self.enter(context),
            Some(Key::Up) => self.recall(self.recalled + 1),
            Some(Key::Down) => self.recall(self.recalled.saturating_sub(1)),
            Some(Key::PageUp) => self.scroll_up(PAGE_ROWS),
            Some(Key::PageDown) => self.scroll_up(-PAGE_ROWS),
            Some(Key::Tab) => self.complete(context),
            _ => input.edit_field(&mut self.line, &*context.platform),
        }
    }

    fn dismiss(&mut self, context: &mut Context) -> bool {
        let is_executing = context.session.machine().vm.is_executing();
        if is_executing {
            context.session.break_in();
        }
        is_executing
    }

    fn opened(&mut self, context: &mut Context) {
        context.session.break_in();
        let machine = context.session.machine();
        match (machine.status(), machine.vm.call_stack().next()) {
            _ if self.is_open => {}
            (Status::Failed(error), _) => self.write(&error.to_string(), theme::ERROR),
            (_, Some(call)) => self.write(&format!("Break at {}", call.location), theme::DIM),
            _ => {}
        }
        self.is_open = true;
    }

    fn closed(&mut self, context: &mut Context) {
        self.is_open = false;
        context.session.control(TransportCommand::Play);
    }

    fn tick(&mut self, _: &Deadline, context: &mut Context) {
        if context.has_keys(&KIND) {
            context.checker.update(&context.session.project);
        }
    }

    fn observe(&mut self, event: &SessionEvent, context: &mut Context) {
        let reply = match event {
            SessionEvent::Direct(reply) => reply,
            // The error's card does not show while the prompt does.
            SessionEvent::ProgramFailed(error) if self.is_open => {
                return self.write(&error.to_string(), theme::ERROR);
            }
            _ => return,
        };
        let (text, colour) = match reply {
            DirectReply::Printed(text) => (text.clone(), theme::TEXT),
            DirectReply::Loaded(name) => (format!("Loaded {name}. RUN starts it."), theme::DIM),
            DirectReply::Refused(error) => (describe(error), theme::ERROR),
            DirectReply::LeftOut(part) => (
                format!("{part} was left out, as what comes before it is still running"),
                theme::ERROR,
            ),
            DirectReply::BadListArgument => (
                format!("{}: LIST takes a line, slot:line or ERR", ErrorKind::Syntax.message()),
                theme::ERROR,
            ),
            DirectReply::NoFile(name) => (format!("{name} has no file to edit"), theme::ERROR),
            DirectReply::Resumed => return context.request(Request::Close(&KIND)),
            DirectReply::List(_) | DirectReply::SavedAs(_) => return,
        };
        self.write(&text, colour);
    }
}

/// An error in the typed line itself needs no place.
fn describe(error: &Error) -> String {
    let is_in_program = error.location.routine.is_some() || !error.callers.is_empty();
    if is_in_program {
        error.to_string()
    } else {
        format!("{}: {}", error.kind.message(), error.cause)
    }
}
