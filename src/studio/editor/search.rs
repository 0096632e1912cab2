//! The bar under the text: find, replace, and go to a line.

use std::ops::Range;

use super::buffer::{Buffer, Change};
use crate::studio::ui::{Area, Painter, theme};

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Find,
    Replace,
    GoTo,
}

#[derive(Default)]
pub struct Search {
    /// The field that has the keys, while the bar shows.
    pub field: Option<Field>,
    pub replacing: bool,
    /// What the last search came to.
    pub outcome: String,
    fields: [Buffer; 3],
}

/// Where `needle` is in `text`, in any letter case, in bytes.
pub fn matches(text: &str, needle: &str) -> Vec<Range<usize>> {
    if needle.is_empty() {
        return Vec::new();
    }
    let (text, needle) = (text.to_ascii_uppercase(), needle.to_ascii_uppercase());
    text.match_indices(&needle).map(|(at, _)| at..at + needle.len()).collect()
}

impl Search {
    pub fn open(&mut self, field: Field, selected: &str) {
        let usable = !selected.is_empty() && !selected.contains(['\r', '\n']);
        match field {
            Field::GoTo => self.fields[field as usize] = Buffer::default(),
            _ if usable => self.fields[Field::Find as usize] = Buffer::new(selected),
            _ => {}
        }
        self.fields.iter_mut().for_each(|buffer| buffer.select(0..usize::MAX));
        self.replacing = field == Field::Replace;
        self.field = Some(if self.replacing { Field::Find } else { field });
        self.outcome.clear();
    }

    pub fn buffer(&mut self, field: Field) -> &mut Buffer {
        &mut self.fields[field as usize]
    }

    pub fn text(&self, field: Field) -> String {
        self.fields[field as usize].text().into()
    }

    /// What to light up in the text.
    pub fn needle(&self) -> String {
        let finding = matches!(self.field, Some(Field::Find | Field::Replace));
        if finding { self.text(Field::Find) } else { String::new() }
    }

    /// Selects the first match at or after a place, or else the last before it, going round.
    pub fn find(&mut self, buffer: &mut Buffer, from: usize, forward: bool) {
        let text = buffer.text();
        let all = matches(&String::from(text), &self.text(Field::Find));
        if all.is_empty() {
            self.outcome = if self.needle().is_empty() { "" } else { "not found" }.into();
            return;
        }
        let from = text.char_to_byte(from);
        let after = all.partition_point(|found| found.start < from);
        let index = (after + all.len() - usize::from(!forward)) % all.len();
        buffer.select(text.byte_to_char(all[index].start)..text.byte_to_char(all[index].end));
        self.outcome = format!("{} of {}", index + 1, all.len());
    }

    pub fn replace_one(&mut self, buffer: &mut Buffer) {
        let needle = self.text(Field::Find);
        if !needle.is_empty() && buffer.selected_text().eq_ignore_ascii_case(&needle) {
            buffer.insert(&self.text(Field::Replace));
        }
        self.find(buffer, buffer.cursor(), true);
    }

    pub fn replace_all(&mut self, buffer: &mut Buffer) {
        let (old, with) = (String::from(buffer.text()), self.text(Field::Replace));
        let all = matches(&old, &self.text(Field::Find));
        self.outcome = format!("{} replaced", all.len());
        let (Some(first), Some(last)) = (all.first(), all.last()) else { return };
        let between = all.windows(2).flat_map(|pair| [&old[pair[0].end..pair[1].start], &with]);
        let new: String = [with.as_str()].into_iter().chain(between).collect();
        let span = buffer.text().byte_to_char(first.start)..buffer.text().byte_to_char(last.end);
        buffer.replace(span, &new, Change::Single);
    }

    /// Takes its rows off the bottom of the area.
    pub fn draw(&self, painter: &mut Painter, area: &mut Area, caret: bool) {
        let rows: &[(Field, &str, &str)] = match self.field {
            None => &[],
            Some(Field::GoTo) => &[(Field::GoTo, "  Go to ", "a line, a DEF or a @label")],
            _ if self.replacing => &[
                (Field::Replace, "Replace ", "Enter one, Ctrl+Enter all"),
                (Field::Find, "   Find ", "Tab to the other field"),
            ],
            _ => &[(Field::Find, "   Find ", "Enter next, Shift+Enter back")],
        };
        for &(field, title, hint) in rows {
            let row = area.cut_bottom(painter.bar_height());
            painter.fill(row, theme::RAISED);
            let mut row = row.inset(painter.column, 0);
            painter.label(&mut row, title, theme::DIM);
            let entry = row.cut_left(32 * painter.column).inset(0, 2);
            painter.plate(entry, theme::BAR);
            let focused = self.field == Some(field);
            let caret = focused.then_some(caret);
            self.fields[field as usize].draw_field(painter, entry.inset(4, 0), caret, false);
            painter.label_right(&mut row, hint, theme::FAINT);
            if field != Field::Replace {
                painter.label(&mut row, &format!(" {}", self.outcome), theme::ACCENT);
            }
        }
    }
}
