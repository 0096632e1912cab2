//! The bar under the text that asks for something: what to find, its replacement, a line, or a new file's name.

use super::CodeEditor;
use crate::analysis::FilePosition;
use crate::platform::{Area, Chord, Key};
use crate::studio::context::Context;
use crate::studio::panes::Pane;
use crate::text::{Buffer, Way};
use crate::ui::{Caret, Colouring, TextInput, Ui, theme};

const FIELD_COLUMNS: i32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Find,
    Replace,
    GoTo,
    NewFile,
}

#[derive(Default)]
pub struct EntryBar {
    /// The field that has the keys, while the bar shows.
    pub field: Option<Field>,
    is_replacing: bool,
    /// What the last search came to.
    outcome: String,
    buffers: [Buffer; 4],
}

impl EntryBar {
    fn text(&self, field: Field) -> String {
        self.buffers[field as usize].text().into()
    }

    /// What to light up in the text.
    pub fn needle(&self) -> String {
        let is_finding = matches!(self.field, Some(Field::Find | Field::Replace));
        if is_finding { self.text(Field::Find) } else { String::new() }
    }

    fn find(&mut self, buffer: &mut Buffer, way: Way, from: usize) {
        let needle = self.text(Field::Find);
        self.outcome = match buffer.select_match(&needle, from, way) {
            Some((index, count)) => format!("{} of {count}", index + 1),
            None if needle.is_empty() => String::new(),
            None => "not found".into(),
        };
    }

    /// Takes its rows off the bottom of the area.
    pub fn show(&mut self, ui: &mut Ui, area: &mut Area, caret: Caret) {
        let rows: &[(Field, &str, &str)] = match self.field {
            None => &[],
            Some(Field::GoTo) => &[(Field::GoTo, "Go to", "a line, a DEF or a @label")],
            Some(Field::NewFile) => &[(Field::NewFile, "File", "Enter makes it, or opens it")],
            _ if self.is_replacing => &[
                (Field::Replace, "Replace", "Enter one, Ctrl+Enter all"),
                (Field::Find, "Find", "Tab to the other field"),
            ],
            _ => &[(Field::Find, "Find", "Enter next, Shift+Enter back")],
        };
        for &(field, title, hint) in rows {
            let row = area.cut_bottom(ui.bar_height());
            ui.fill(row, theme::RAISED);
            let mut row = row.inset(ui.column, 0);
            ui.label(&mut row, &format!("{title:>7} "), theme::DIM);
            let entry = row.cut_left(FIELD_COLUMNS * ui.column).inset(0, 2);
            if ui.widget(title, entry).is_clicked() {
                self.field = Some(field);
            }
            ui.plate(entry, theme::BAR);
            let caret = if self.field == Some(field) { caret } else { Caret::Hidden };
            let buffer = &self.buffers[field as usize];
            ui.text_field(entry.inset(4, 0), buffer, caret, Colouring::Plain);
            if field != Field::Replace {
                ui.label(&mut row, &format!(" {} ", self.outcome), theme::ACCENT);
            }
            ui.label_right(&mut row, hint, theme::FAINT);
        }
    }
}

impl CodeEditor {
    pub(super) fn open_entry_bar(&mut self, field: Field, context: &Context) {
        let selected = self.buffer(context).selected_text();
        let missing_file = self.missing_file(context).unwrap_or_default();
        let bar = &mut self.entry_bar;
        match field {
            Field::GoTo => bar.buffers[field as usize] = Buffer::default(),
            Field::NewFile => bar.buffers[field as usize] = Buffer::new(&missing_file),
            _ if selected.is_empty() || selected.contains(['\r', '\n']) => {}
            _ => bar.buffers[Field::Find as usize] = Buffer::new(&selected),
        }
        for buffer in &mut bar.buffers {
            buffer.select(0..usize::MAX);
        }
        bar.is_replacing = field == Field::Replace;
        bar.field = Some(if bar.is_replacing { Field::Find } else { field });
        bar.outcome.clear();
    }

    pub(super) fn entry_key(&mut self, field: Field, chord: Chord, context: &mut Context) {
        let buffer = self.buffer_mut(context);
        let selection = buffer.selection();
        let bar = &mut self.entry_bar;
        let needle = bar.text(Field::Find);
        let is_finding = matches!(field, Field::Find | Field::Replace);
        match (chord.key, field) {
            (Key::Enter, Field::GoTo) => self.go_to_entered_place(context),
            (Key::Enter, Field::NewFile) => {
                if self.open_or_create(&self.entry_bar.text(field), context) {
                    self.entry_bar.field = None;
                }
            }
            (Key::Enter, _) if chord.modifiers.ctrl && bar.is_replacing => {
                bar.outcome =
                    format!("{} replaced", buffer.replace_all(&needle, &bar.text(Field::Replace)));
            }
            (Key::Enter, Field::Replace) => {
                if !needle.is_empty() && buffer.selected_text().eq_ignore_ascii_case(&needle) {
                    buffer.insert(&bar.text(Field::Replace));
                }
                bar.find(buffer, Way::On, buffer.cursor());
            }
            (Key::Enter, _) if chord.modifiers.shift => {
                bar.find(buffer, Way::Back, selection.start)
            }
            (Key::Up, _) if is_finding => bar.find(buffer, Way::Back, selection.start),
            (Key::Enter | Key::Down, _) if is_finding => bar.find(buffer, Way::On, selection.end),
            (Key::Tab, Field::Find) if bar.is_replacing => bar.field = Some(Field::Replace),
            (Key::Tab, Field::Replace) => bar.field = Some(Field::Find),
            _ => self.edit_entry(field, TextInput::Key(chord), context),
        }
    }

    pub(super) fn edit_entry(&mut self, field: Field, input: TextInput, context: &mut Context) {
        input.edit_field(&mut self.entry_bar.buffers[field as usize], &*context.platform);
        if field == Field::Find {
            let buffer = self.buffer_mut(context);
            self.entry_bar.find(buffer, Way::On, buffer.selection().start);
        }
    }

    fn go_to_entered_place(&mut self, context: &mut Context) {
        let place = self.entry_bar.text(Field::GoTo);
        let has_gone = match place.trim().parse::<usize>() {
            Ok(line) => {
                let file = self.document(context).name.clone();
                self.reveal(
                    &FilePosition { file, line: line.saturating_sub(1), column: 0 },
                    context,
                )
            }
            Err(_) => self.go_to_declaration(place.trim(), context),
        };
        if has_gone {
            self.entry_bar.field = None;
        } else {
            self.entry_bar.outcome = "not found".into();
        }
    }
}
