//! The debugger's part of the editor: breakpoints in the margin, and the value under the pointer.

use super::CodeEditor;
use crate::analysis::is_word_character;
use crate::platform::Area;
use crate::session::path_in;
use crate::studio::context::{Context, Request};
use crate::studio::panes::debugger;
use crate::ui::{Response, Ui, theme};

/// A value under the pointer is cut to this many characters.
const LONGEST_VALUE: usize = 60;

impl CodeEditor {
    pub(super) fn toggle_breakpoint(&self, line: usize, context: &mut Context) {
        let file = self.document(context).name.clone();
        if context.session.breakpoints().condition(&file, line).is_some() {
            context.session.remove_breakpoint(&file, line);
        } else if context.session.project.is_code(&file) && line < self.buffer(context).line_count()
        {
            context.session.set_breakpoint(&file, line, "");
            context.request(Request::Show(&debugger::KIND));
        }
    }

    /// A breakpoint with a condition has another colour.
    pub(super) fn draw_breakpoint(&self, ui: &mut Ui, row: Area, line: usize, context: &Context) {
        let file = &self.document(context).name;
        if let Some(condition) = context.session.breakpoints().condition(file, line) {
            let colour = if condition.is_empty() { theme::ERROR } else { theme::LABEL };
            ui.tint(row, colour, 90);
            ui.text((row.x, row.y), "●", colour);
        }
    }

    /// While the game stands still, shows the value of the variable or element at a place in the text.
    pub(super) fn show_value_at(
        &self,
        ui: &mut Ui,
        response: Response,
        place: usize,
        context: &Context,
    ) {
        let session = &context.session;
        let machine = session.shown_machine();
        let is_playing = !session.transport().is_paused() && machine.is_running();
        if is_playing || !session.project.is_code(&self.document(context).name) {
            return;
        }
        let buffer = self.buffer(context);
        if !buffer.text().get_char(place).is_some_and(is_word_character) {
            return;
        }
        let word = buffer.word_at(place);
        let name = buffer.text().slice(word.clone()).to_string();
        let element = name.clone() + &subscripts(buffer.text().chars_at(word.end));
        let find = |text: String| Some((path_in(machine, context.call(), &text)?, text));
        let Some((path, text)) = find(element).or_else(|| find(name)) else { return };
        let Some(value) = machine.vm.view_at(&path) else { return };

        let scope = if path.is_local() { " (local)" } else { "" };
        let value: String = value.text.chars().take(LONGEST_VALUE).collect();
        let (x, y) = ui.pointer();
        let around = Area::new(x, y - ui.line / 2, 1, ui.line);
        ui.tooltip(response, around, &format!("{text} = {value}{scope}"));
    }
}

/// The square brackets that a text starts with, and all between them.
fn subscripts(text: impl Iterator<Item = char>) -> String {
    let mut depth = 0;
    let mut taken = String::new();
    for character in text.take_while(|character| !matches!(character, '\r' | '\n')) {
        depth += i32::from(character == '[');
        if depth == 0 {
            break;
        }
        taken.push(character);
        depth -= i32::from(character == ']');
    }
    taken
}
