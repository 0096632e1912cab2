//! Draws the debugger's rows, and acts on clicks in them.

use super::rows::{Row, ValueRow, variable_row};
use super::{Debugger, Entry};
use crate::analysis::FilePosition;
use crate::platform::Area;
use crate::studio::context::{Context, Request};
use crate::ui::{Response, Ui, theme};

const NAME_COLUMNS: i32 = 14;
/// How many elements an array lists when it is opened, and how many more at each click.
const ELEMENTS_A_PAGE: usize = 100;

impl Debugger {
    pub(super) fn show_list(&mut self, ui: &mut Ui, room: Area, context: &mut Context) {
        let rows = self.rows(&context.session, context.call());
        let mut content =
            ui.scroll_area(room, rows.len() as i32 * ui.line, &mut self.scrolled_lines);
        for (index, row) in rows.into_iter().enumerate() {
            let area = content.cut_top(ui.line);
            if !area.intersect(room).is_empty() {
                self.show_row(ui, area, &format!("row {index}"), row, context);
            }
        }
    }

    fn show_row(&mut self, ui: &mut Ui, mut area: Area, id: &str, row: Row, context: &mut Context) {
        match row {
            Row::Heading(title) => {
                ui.label(&mut area, &title, theme::KEYWORD);
                ui.fill(area.inset(ui.column, 0).centre(area.width - ui.column, 1), theme::EDGE);
            }
            Row::Value(value) => self.show_value(ui, area, id, value, context),
            Row::Variable(path, indent) => {
                let vm = &context.session.shown_machine().vm;
                let value = ValueRow { indent, ..variable_row(vm, path.name.to_string(), path) };
                self.show_value(ui, area, id, value, context);
            }
            Row::MoreElements(array, count) => {
                if link(ui, area, id, &format!("    {count} more..."), theme::DIM).is_clicked() {
                    *self.open_arrays.entry(array).or_default() += ELEMENTS_A_PAGE;
                }
            }
            Row::AddWatch => {
                if link(ui, area, "add watch", "+ add a watch", theme::DIM).is_clicked() {
                    self.begin_entry(Entry::Watch, "");
                }
            }
            Row::Breakpoint(position, condition) => {
                if tool(ui, &mut area, &format!("{id} remove"), "×", "remove the breakpoint") {
                    context.session.remove_breakpoint(&position.file, position.line);
                }
                let place = format!("● {} ", place_of(&position));
                let place_area = area.cut_left(ui.text_width(&place));
                if link(ui, place_area, id, &place, theme::ERROR).is_clicked() {
                    context.request(Request::Reveal(position.clone()));
                }
                let (text, colour) = match &condition[..] {
                    "" => ("+ add a condition".into(), theme::DIM),
                    _ => (format!("if {condition}"), theme::TEXT),
                };
                if link(ui, area, &format!("{id} condition"), &text, colour).is_clicked() {
                    self.begin_entry(Entry::Condition(position), &condition);
                }
            }
            Row::Call(number, routine, position) => {
                let colour = if number == context.call() { theme::ACCENT } else { theme::TEXT };
                let response = link(ui, area, id, &routine, colour);
                ui.label_right(&mut area, &place_of(&position), theme::BUILTIN);
                if response.is_clicked() {
                    context.chosen_call = Some(number);
                    context.request(Request::Reveal(position));
                }
            }
        }
    }

    fn show_value(
        &mut self,
        ui: &mut Ui,
        mut area: Area,
        id: &str,
        row: ValueRow,
        context: &mut Context,
    ) {
        if let Some(index) = row.watch
            && tool(ui, &mut area, &format!("{id} remove"), "×", "remove the watch")
        {
            self.watches.remove(index);
        }
        if let Some(subject) = row.subject
            && tool(ui, &mut area, &format!("{id} change"), "◀?", "when did this last change?")
        {
            context.session.find_last_change(subject);
        }

        let ui = &mut ui.within(area);
        area.cut_left(row.indent * ui.column);
        if let Some(array) = row.array {
            let mark = if self.open_arrays.contains_key(&array) { "-" } else { "+" };
            if link(ui, area, id, mark, theme::ACCENT).is_clicked()
                && self.open_arrays.remove(&array).is_none()
            {
                self.open_arrays.insert(array, ELEMENTS_A_PAGE);
            }
        }
        area.cut_left(ui.column);
        let usual_width = (NAME_COLUMNS - row.indent) * ui.column;
        let width = usual_width.max(ui.text_width(&row.name) + ui.column);
        ui.label(&mut area.cut_left(width), &row.name, theme::DIM);
        if row.is_error {
            let response = ui.widget(&format!("{id} error"), area);
            ui.tooltip(response, area, &row.text);
        }
        let colour = if row.text.starts_with('"') { theme::STRING } else { theme::NUMBER };
        ui.label(&mut area, &row.text, if row.is_error { theme::ERROR } else { colour });
    }
}

fn place_of(position: &FilePosition) -> String {
    format!("{}:{}", position.file, position.line + 1)
}

/// Text that lights up under the pointer.
fn link(ui: &mut Ui, mut area: Area, name: &str, text: &str, colour: u32) -> Response {
    let response = ui.widget(name, area);
    if response.is_hovered {
        ui.plate(area, theme::RAISED);
    }
    ui.within(area).label(&mut area, text, colour);
    response
}

/// Takes a small button off the right of a row, and returns whether it is clicked.
fn tool(ui: &mut Ui, row: &mut Area, name: &str, sign: &str, tooltip: &str) -> bool {
    let area = row.cut_right(ui.text_width(sign) + ui.column);
    let response = ui.widget(name, area);
    ui.label_centred(area, sign, if response.is_hovered { theme::ACCENT } else { theme::FAINT });
    ui.tooltip(response, area, tooltip);
    response.is_clicked()
}
