//! The DIRECT prompt's panel: a line to type in, its history, and what has been said.

use std::collections::VecDeque;

use super::editor::{self, Buffer, Clipboard};
use super::event::{Chord, Key};
use super::ui::{Area, Painter, theme, wrap};
use crate::analysis::{Completions, Signature, SymbolIndex};

const LINES_KEPT: usize = 500;
const LONGEST_LINE: usize = 2000;

#[derive(Default)]
pub struct Prompt {
    line: Buffer,
    history: Vec<String>,
    /// How many entries back the line came from, and what was being typed before that.
    recalled: usize,
    unfinished: String,
    /// Each line with its colour. One that was typed has none.
    said: VecDeque<(String, Option<u32>)>,
    /// How many rows lie below the view.
    scrolled: usize,
}

impl Prompt {
    pub fn say(&mut self, text: &str, colour: u32) {
        text.lines().for_each(|line| self.add(line, Some(colour)));
    }

    fn add(&mut self, line: &str, colour: Option<u32>) {
        if self.said.len() == LINES_KEPT {
            self.said.pop_front();
        }
        self.said.push_back((line.chars().take(LONGEST_LINE).collect(), colour));
        self.scrolled = 0;
    }

    pub fn type_char(&mut self, character: char) {
        self.line.type_char(character);
    }

    /// Returns the line that Enter ends.
    pub fn key(
        &mut self,
        chord: Chord,
        symbols: &SymbolIndex,
        clipboard: &mut dyn Clipboard,
    ) -> Option<String> {
        match chord.key {
            Key::Enter => return self.enter(),
            Key::Up => self.recall(self.recalled + 1),
            Key::Down => self.recall(self.recalled.saturating_sub(1)),
            Key::PageUp => self.scroll(-8),
            Key::PageDown => self.scroll(8),
            Key::Tab => {
                if let Completions { typed, names } =
                    symbols.completions(&self.line.around_cursor().0)
                    && let Some(name) = names.first()
                {
                    self.line.select(self.line.cursor() - typed.len()..self.line.cursor());
                    self.line.insert(name);
                }
            }
            _ => self.line.field_key(chord, clipboard),
        }
        None
    }

    fn enter(&mut self) -> Option<String> {
        let line = std::mem::take(&mut self.line).text().to_string().trim().to_owned();
        self.recalled = 0;
        if line.is_empty() {
            return None;
        }
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        self.add(&line, None);
        Some(line)
    }

    fn recall(&mut self, back: usize) {
        let Some(index) = self.history.len().checked_sub(back) else { return };
        if self.recalled == 0 {
            self.unfinished = self.line.text().into();
        }
        self.recalled = back;
        self.line = Buffer::new(self.history.get(index).unwrap_or(&self.unfinished));
        self.line.move_to(usize::MAX, false);
    }

    pub fn scroll(&mut self, lines: i32) {
        self.scrolled = self.scrolled.saturating_add_signed(-lines as isize);
    }

    pub fn draw(
        &mut self,
        painter: &mut Painter,
        area: Area,
        caret: Option<bool>,
        names: &SymbolIndex,
    ) {
        let painter = &mut painter.within(area);
        painter.fill(area, theme::PANEL);
        painter.fill(Area { height: 1, ..area }, theme::EDGE);
        let mut room = area.inset(painter.column, painter.column / 2);
        let hint = room.cut_bottom(painter.line);
        let (before, after) = self.line.around_cursor();
        match names.signature(&before, &after) {
            Some(Signature { symbol, argument }) => {
                editor::draw_symbol(symbol, painter, hint, argument)
            }
            None => painter.label(
                &mut { hint },
                "Any statement, RUN or LIST. Esc plays on.",
                theme::FAINT,
            ),
        }
        let mut entry = room.cut_bottom(painter.bar_height());
        painter.plate(entry.inset(-painter.column / 2, 2), theme::BAR);
        painter.label(&mut entry, "> ", theme::ACCENT);
        self.line.draw_field(painter, entry, caret, true);

        let columns = (room.width / painter.column - 2).max(1) as usize;
        let rows = self.said.iter().flat_map(|(text, colour)| {
            wrap(text, columns).into_iter().map(move |row| (row, *colour))
        });
        let (rows, fitting) = (rows.collect::<Vec<_>>(), (room.height / painter.line) as usize);
        self.scrolled = self.scrolled.min(rows.len().saturating_sub(fitting));
        for &(text, colour) in rows.iter().rev().skip(self.scrolled).take(fitting) {
            let row = room.cut_bottom(painter.line);
            match colour {
                Some(colour) => drop(painter.text(row.x, row.y, text, colour)),
                None => {
                    let x = painter.text(row.x, row.y, "> ", theme::FAINT);
                    editor::draw_code(painter, x, row.y, text);
                }
            }
        }
    }
}
