//! What lies above the text: the tabs, and the banners that offer to mend something.

use super::entry_bar::Field;
use super::{CodeEditor, texts};
use crate::platform::Area;
use crate::project::Document;
use crate::studio::context::Context;
use crate::ui::{Button, Ui, mix, theme};

const MOST_ROWS: usize = 3;

/// A tab's document and its title. The last tab has no document: it makes a new file.
type Tab = (Option<usize>, String);

impl CodeEditor {
    /// The tabs take up to three rows. Past that, the rows around the current tab show.
    pub(super) fn show_tabs(&mut self, ui: &mut Ui, area: &mut Area, context: &Context) {
        let documents = &context.session.project.documents;
        let title = |index: usize| {
            let document = &documents[index];
            let name =
                if index == 0 { &document.name } else { document.name.trim_end_matches(".prg") };
            format!("{name}{}", if document.is_modified() { " ●" } else { "" })
        };
        let tabs = texts(context).into_iter().map(|index| (Some(index), title(index)));
        let rows = fill_rows(ui, area.width, tabs.chain([(None, "+".to_owned())]));
        let has_current =
            |row: &Vec<Tab>| row.iter().any(|(index, _)| *index == Some(self.current));
        let current_row = rows.iter().position(has_current).unwrap_or(0);
        let first = current_row.saturating_sub(1).min(rows.len().saturating_sub(MOST_ROWS));

        for row in rows.iter().skip(first).take(MOST_ROWS) {
            let mut bar = area.cut_top(ui.line * 4 / 3);
            ui.fill(bar, theme::BAR);
            for (index, title) in row {
                let name = index
                    .map_or("new file".into(), |index| format!("tab {}", documents[index].name));
                let is_current = *index == Some(self.current);
                let tab = Button { name: &name, ..Button::toggle(title, is_current) };
                if ui.tab(&mut bar, tab).is_clicked() {
                    match *index {
                        Some(index) => self.current = index,
                        None => self.open_entry_bar(Field::NewFile, context),
                    }
                }
            }
        }
    }

    /// It lies under the text, so that the lines do not jump when it appears during typing.
    pub(super) fn show_missing_file(
        &mut self,
        ui: &mut Ui,
        area: &mut Area,
        context: &mut Context,
    ) {
        let Some(name) = self.missing_file(context) else { return };
        let warning = format!("There is no {name} to include.");
        if banner(ui, area.cut_bottom(ui.bar_height()), &warning, "Create it") {
            self.open_or_create(&name, context);
        }
    }

    /// The first file that the text includes and the cart does not have.
    pub(super) fn missing_file(&self, context: &Context) -> Option<String> {
        self.problems(context).find_map(|problem| problem.missing_file.clone())
    }
}

pub fn show_conflict(ui: &mut Ui, area: &mut Area, document: &mut Document) {
    let warning = "The file changed on disk too. Saving keeps a copy of that version.";
    if document.has_conflict() && banner(ui, area.cut_top(ui.bar_height()), warning, "Load it") {
        document.revert();
    }
}

fn fill_rows(ui: &Ui, width: i32, tabs: impl Iterator<Item = Tab>) -> Vec<Vec<Tab>> {
    let mut rows: Vec<Vec<Tab>> = Vec::new();
    let mut used = 0;
    for tab in tabs {
        let tab_width = ui.tab_width(&tab.1);
        used += tab_width;
        match rows.last_mut() {
            Some(row) if used <= width => row.push(tab),
            _ => {
                rows.push(vec![tab]);
                used = tab_width;
            }
        }
    }
    rows
}

/// Returns whether its button is clicked.
fn banner(ui: &mut Ui, mut area: Area, warning: &str, action: &str) -> bool {
    ui.fill(area, mix(theme::PANEL, theme::WARNING, 50));
    let button = Button { is_on: true, ..Button::new(action) };
    let warning = format!(" {warning} ");
    let width = ui.text_width(&warning).min(area.width - ui.button_width(&button));
    ui.label(&mut area.cut_left(width), &warning, theme::WARNING);
    ui.button(&mut area, button).is_clicked()
}
