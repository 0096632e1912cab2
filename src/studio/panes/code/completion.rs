//! The list of names that the word being typed could become.

use super::CodeEditor;
use crate::analysis::Completions;
use crate::platform::{Area, Key};
use crate::studio::context::Context;
use crate::text::EditKind;
use crate::ui::{Ui, theme};

/// How many letters must be typed before names are offered unasked.
const LETTERS_TO_OFFER: usize = 2;
const LISTED_NAMES: usize = 8;

pub struct CompletionList {
    completions: Completions,
    /// `None` until the arrows are used, so that Enter still breaks the line.
    chosen: Option<usize>,
}

#[derive(PartialEq)]
pub enum Asked {
    ByTyping,
    ByKey,
}

impl CompletionList {
    pub fn chosen_name(&self) -> &str {
        &self.completions.names[self.chosen.unwrap_or(0)]
    }
}

impl CodeEditor {
    pub(super) fn learn_typed_names(&self, context: &mut Context) {
        let (before, _) = self.buffer(context).around_cursor();
        context.checker.analysis.symbols.add_typed(&before);
    }

    pub(super) fn offer_names(&mut self, asked: Asked, context: &Context) {
        let symbols = &context.checker.analysis.symbols;
        let completions = symbols.completions(&self.buffer(context).around_cursor().0);
        // After a whole name, the arrows should move the cursor and not choose a longer one.
        let is_whole =
            symbols.symbol(&completions.typed).is_some_and(|symbol| !symbol.forms.is_empty());
        let is_wanted =
            asked == Asked::ByKey || completions.typed.len() >= LETTERS_TO_OFFER && !is_whole;
        let is_code = context.session.project.is_code(&self.document(context).name);
        let has_names = is_code && !completions.names.is_empty();
        self.completion =
            (is_wanted && has_names).then_some(CompletionList { completions, chosen: None });
    }

    pub(super) fn completion_key(
        &mut self,
        mut list: CompletionList,
        key: Key,
        context: &mut Context,
    ) {
        let count = list.completions.names.len();
        match (key, list.chosen) {
            (Key::Tab, _) | (Key::Enter, Some(_)) => self.complete(&list, context),
            (Key::Up | Key::Down, chosen) => {
                let step = if key == Key::Up { count - 1 } else { 1 };
                list.chosen = Some((chosen.unwrap_or(0) + step) % count);
                self.completion = Some(list);
            }
            _ => {
                self.text_key(key.into(), context);
                if key == Key::Backspace {
                    self.offer_names(Asked::ByTyping, context);
                }
            }
        }
    }

    fn complete(&self, list: &CompletionList, context: &mut Context) {
        let buffer = self.buffer_mut(context);
        let typed = buffer.cursor().saturating_sub(list.completions.typed.len())..buffer.cursor();
        buffer.replace(typed, list.chosen_name(), EditKind::Single);
    }

    /// `cursor` is the cursor's cell, and `text` the area of the text around it.
    pub(super) fn show_completion(
        &mut self,
        ui: &mut Ui,
        cursor: Area,
        text: Area,
        context: &mut Context,
    ) {
        let Some(mut list) = self.completion.take() else { return };
        let Completions { typed, names } = &list.completions;
        let chosen = list.chosen.unwrap_or(0);
        let first = (chosen + 1).saturating_sub(LISTED_NAMES);
        let listed = &names[first..names.len().min(first + LISTED_NAMES)];
        let width =
            listed.iter().map(|name| ui.text_width(name)).max().unwrap_or(0) + 7 * ui.column;
        let height = listed.len() as i32 * ui.line + 6;
        let x = (cursor.x - ui.text_width(typed) - ui.column)
            .min(text.right() - width)
            .max(text.x - ui.column);
        let y = if cursor.bottom() + height <= text.bottom() {
            cursor.bottom()
        } else {
            cursor.y - height
        };
        let card = Area::new(x, y, width, height);

        ui.card(card);
        let mut rows = card.inset(1, 3);
        let mut clicked = None;
        for (index, name) in (first..).zip(listed) {
            let mut row = rows.cut_top(ui.line);
            if ui.widget(&format!("complete {name}"), row).is_clicked() {
                clicked = Some(index);
            }
            if index == chosen {
                ui.fill(row, theme::SELECTION);
                ui.label_right(&mut row, "Tab ", theme::DIM);
            }
            row.cut_left(ui.column - 1);
            ui.label(&mut row, typed, theme::ACCENT);
            ui.label(&mut row, &name[typed.len()..], theme::TEXT);
        }
        if clicked.is_some() {
            list.chosen = clicked;
            self.complete(&list, context);
        } else if !ui.is_pressed_within() && ui.scrolled_lines() == 0 {
            self.completion = Some(list);
        }
    }
}
