//! Draws the search field and the matches at the left, and the chosen entry at the right.

use super::{KIND, ReferenceBrowser};
use crate::help::{self, Line, LineKind};
use crate::platform::Area;
use crate::reference::Topic;
use crate::studio::context::{Context, Request};
use crate::ui::screens::WIDTH;
use crate::ui::{Button, Caret, Colouring, Ui, theme};

/// The columns that a match's title takes in the list, at least.
const TITLE_COLUMNS: usize = 10;
/// An example's screen grows only if that leaves the entry this many columns.
const ENTRY_COLUMNS: i32 = 72;
/// Longer lines of prose are hard to read.
const MOST_PROSE_COLUMNS: usize = 100;

impl ReferenceBrowser {
    pub(super) fn show_window(&mut self, ui: &mut Ui, mut area: Area, context: &mut Context) {
        ui.fill(area, theme::PANEL);
        let zoom = ((area.width - ENTRY_COLUMNS * ui.column) / WIDTH).max(1);
        let screen_width = zoom * WIDTH + 2 * ui.column;
        if let Some(run) = &mut self.run {
            let stage = area.cut_left(screen_width);
            run.show(&mut ui.scope("example", stage), stage);
        } else {
            let list = area.cut_left((WIDTH + 2 * ui.column).min(area.width / 3));
            self.show_search(&mut ui.scope("matches", list), list);
        }
        ui.fill(area.cut_left(1), theme::EDGE);
        self.show_buttons(ui, area.cut_top(ui.bar_height()), context);
        match self.topic() {
            Some(topic) => self.show_entry(&mut ui.scope("entry", area), area, topic, context),
            None => ui.label_centred(area, "Nothing has all of those words.", theme::DIM),
        }
    }

    fn show_search(&mut self, ui: &mut Ui, mut area: Area) {
        let bar = area.cut_top(ui.bar_height());
        ui.fill(bar, theme::RAISED);
        let field = bar.inset(ui.column, 0);
        if self.query.text().len_chars() == 0 {
            ui.label(&mut { field }, " Type a name, or words: sprite rotate", theme::FAINT);
        }
        ui.text_field(field, &self.query, Caret::Blinking, Colouring::Plain);
        let view = area.inset(0, ui.column / 2);
        self.show_matches(&mut ui.within(view), view);
    }

    fn show_matches(&mut self, ui: &mut Ui, view: Area) {
        if std::mem::take(&mut self.has_new_choice) {
            let chosen = self.chosen as i32;
            let first_that_shows_it = chosen + 1 - view.height / ui.line;
            self.list_scroll = self.list_scroll.max(first_that_shows_it).min(chosen);
        }
        let height = self.matches.len() as i32 * ui.line;
        let mut list = ui.scroll_area(view, height, &mut self.list_scroll);
        for index in 0..self.matches.len() {
            let row = list.cut_top(ui.line);
            if row.intersect(view).is_empty() {
                continue;
            }
            let topic = self.matches[index];
            let response = ui.widget(&topic.title, row);
            if response.is_clicked() {
                self.choose(index);
            }
            if index == self.chosen {
                ui.fill(row, theme::SELECTION);
            } else if response.is_hovered {
                ui.fill(row, theme::RAISED);
            }
            let mut room = row.inset(ui.column, 0);
            ui.label(&mut room, &format!("{:TITLE_COLUMNS$} ", topic.title), theme::BUILTIN);
            ui.label(&mut room, &topic.summary.replace('`', ""), theme::DIM);
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, mut bar: Area, context: &mut Context) {
        ui.fill(bar, theme::BAR);
        let way_out = if self.run.is_some() { "back" } else { "close" };
        if ui.button_right(&mut bar, Button { key: "Esc", ..Button::new(way_out) }).is_clicked()
            && self.run.take().is_none()
        {
            context.request(Request::Close(&KIND));
        }
        let Some(topic) = self.topic() else { return };
        let run = Button { key: "Enter", ..Button::new("run the example") };
        if ui.button(&mut bar, run).is_clicked() {
            self.run_example(context);
        }
        let title = if self.has_copied_example { "copied" } else { "copy it" };
        if ui.button(&mut bar, Button { title, ..Button::new("copy") }).is_clicked() {
            self.has_copied_example = true;
            context.platform.copy(&format!("{}\n", topic.example));
        }
        ui.label_right(&mut bar, &format!("{}  ", topic.family), theme::FAINT);
    }

    /// A click on the example runs it.
    fn show_entry(&mut self, ui: &mut Ui, area: Area, topic: &Topic, context: &Context) {
        let view = area.inset(2 * ui.column, ui.column);
        let lines = help::lay_out(topic, ui.columns_in(view).min(MOST_PROSE_COLUMNS));
        let height = lines.len() as i32 * ui.line;
        let mut page = ui.scroll_area(view, height, &mut self.entry_scroll);
        for block in lines.chunk_by(|a, b| a.kind == b.kind) {
            let block_area = page.cut_top(block.len() as i32 * ui.line);
            if block[0].kind == LineKind::Example {
                let response = ui.widget("example", block_area);
                let colour = if response.is_hovered { theme::RAISED } else { theme::BAR };
                ui.plate(block_area, colour);
                if response.is_clicked() {
                    self.run_example(context);
                }
            }
            draw_lines(ui, block_area, block);
        }
    }
}

fn draw_lines(ui: &mut Ui, mut area: Area, lines: &[Line]) {
    let mut is_in_code = false;
    for Line { kind, indent, text } in lines {
        let mut row = area.cut_top(ui.line);
        row.cut_left(*indent as i32 * ui.column);
        match kind {
            LineKind::Form => ui.label(&mut row, text, theme::BUILTIN),
            LineKind::ParameterNames => ui.label(&mut row, text, theme::ACCENT),
            LineKind::Prose => ui.prose_row(row, text, theme::TEXT, &mut is_in_code),
            LineKind::Caption => ui.prose_row(row, text, theme::DIM, &mut is_in_code),
            LineKind::Output => ui.label(&mut row, text, theme::GOOD),
            LineKind::Example => {
                ui.code((row.x, row.y), text);
            }
        }
    }
}
