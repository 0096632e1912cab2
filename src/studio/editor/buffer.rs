//! Text being edited: a rope with a selection and undo. Places are counted in characters.

use std::ops::Range;

use ropey::{Rope, RopeSlice};

use crate::analysis::is_word_character;
use crate::studio::ui::columns;

/// One step of undo. Copies of a rope share nearly all their memory.
#[derive(Clone)]
struct State {
    text: Rope,
    cursor: usize,
    anchor: usize,
}

/// Consecutive changes of one kind, other than `Single`, are undone together.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Change {
    #[default]
    Single,
    Typing,
    Erasing,
}

#[derive(Default)]
pub struct Buffer {
    text: Rope,
    cursor: usize,
    /// The selection's other end.
    anchor: usize,
    /// The column that moving up and down tries to keep.
    goal: Option<usize>,
    undo: Vec<State>,
    redo: Vec<State>,
    last_change: Change,
    /// Grows with every change to the text.
    revision: u64,
    /// For when the text has no line end left to go by.
    had_crlf: bool,
}

const UNDO_STEPS: usize = 4000;

impl Buffer {
    pub fn new(text: &str) -> Self {
        Self { text: Rope::from_str(text), had_crlf: text.contains("\r\n"), ..Self::default() }
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn selection(&self) -> Range<usize> {
        self.cursor.min(self.anchor)..self.cursor.max(self.anchor)
    }

    pub fn selected_text(&self) -> String {
        self.text.slice(self.selection()).into()
    }

    pub fn line_count(&self) -> usize {
        self.text.len_lines()
    }

    pub fn cursor_line(&self) -> usize {
        self.text.char_to_line(self.cursor)
    }

    /// A line's places, without its line end. Past the last line is the last line.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let line = line.min(self.line_count() - 1);
        let (start, text) = (self.text.line_to_char(line), self.text.line(line));
        let backwards = text.chars_at(text.len_chars()).reversed();
        let line_end = backwards.take_while(|character| matches!(character, '\r' | '\n')).count();
        start..start + text.len_chars() - line_end
    }

    pub fn line(&self, line: usize) -> RopeSlice<'_> {
        self.text.slice(self.line_range(line))
    }

    /// The cursor's line, as far as the cursor.
    pub fn before_cursor(&self) -> RopeSlice<'_> {
        self.text.slice(self.text.line_to_char(self.cursor_line())..self.cursor)
    }

    /// The cursor's line before and after it, as far as completion and help look.
    pub fn around_cursor(&self) -> (String, String) {
        const REACH: usize = 2000;
        let line = self.line_range(self.cursor_line());
        let start = line.start.max(self.cursor.saturating_sub(REACH));
        let end = line.end.clamp(self.cursor, self.cursor + REACH);
        (self.text.slice(start..self.cursor).into(), self.text.slice(self.cursor..end).into())
    }

    /// The line end that the text uses at the cursor, for new lines to use too.
    pub fn line_end(&self) -> String {
        let Some(last_ended) = self.line_count().checked_sub(2) else {
            return if self.had_crlf { "\r\n" } else { "\n" }.into();
        };
        let line = self.cursor_line().min(last_ended);
        self.text.slice(self.line_range(line).end..self.text.line_to_char(line + 1)).into()
    }

    pub fn cursor_column(&self) -> usize {
        self.before_cursor().chunks().map(crate::studio::ui::text_columns).sum()
    }

    /// The place in a line that is at a column, or the line's end.
    pub fn place_at(&self, line: usize, column: usize) -> usize {
        let mut used = 0;
        let before = self.line(line).chunks().flat_map(str::chars).take_while(|&character| {
            used += columns(character);
            used <= column
        });
        self.line_range(line).start + before.count()
    }

    /// One character on or back. A CRLF is one character.
    pub fn next_place(&self, place: usize, forward: bool) -> usize {
        let step = |at: usize| if forward { at + 1 } else { at.saturating_sub(1) };
        let next = step(place).min(self.text.len_chars());
        if self.splits_line_end(next) { step(next) } else { next }
    }

    fn splits_line_end(&self, place: usize) -> bool {
        place > 0 && self.text.char(place - 1) == '\r' && self.text.get_char(place) == Some('\n')
    }

    /// How far the characters that pass the test reach from a place.
    pub fn skip(&self, place: usize, forward: bool, test: impl Fn(char) -> bool) -> usize {
        let characters = self.text.chars_at(place);
        if forward {
            place + characters.take_while(|&character| test(character)).count()
        } else {
            place - characters.reversed().take_while(|&character| test(character)).count()
        }
    }

    /// Past any spaces, and then past one word or one other character.
    pub fn next_word_edge(&self, forward: bool) -> usize {
        let start = self.skip(self.cursor, forward, |character| character == ' ');
        let end = self.skip(start, forward, is_word_character);
        if end == start { self.next_place(start, forward) } else { end }
    }

    pub fn word_at(&self, place: usize) -> Range<usize> {
        self.skip(place, false, is_word_character)..self.skip(place, true, is_word_character)
    }

    pub fn move_to(&mut self, place: usize, select: bool) {
        let place = place.min(self.text.len_chars());
        self.cursor = place - usize::from(self.splits_line_end(place));
        if !select {
            self.anchor = self.cursor;
        }
        (self.goal, self.last_change) = (None, Change::Single);
    }

    pub fn select(&mut self, range: Range<usize>) {
        self.move_to(range.start, false);
        self.move_to(range.end, true);
    }

    pub fn move_by_lines(&mut self, lines: isize, select: bool) {
        let goal = self.goal.unwrap_or_else(|| self.cursor_column());
        let line = self.cursor_line().saturating_add_signed(lines);
        self.move_to(self.place_at(line, goal), select);
        self.goal = Some(goal);
    }

    /// Leaves the cursor after the new text.
    pub fn replace(&mut self, range: Range<usize>, text: &str, change: Change) {
        if range.is_empty() && text.is_empty() {
            return;
        }
        if change == Change::Single || change != self.last_change {
            if self.undo.len() == UNDO_STEPS {
                self.undo.remove(0);
            }
            self.undo.push(self.state());
        }
        self.redo.clear();
        self.text.remove(range.clone());
        self.text.insert(range.start, text);
        self.move_to(range.start + text.chars().count(), false);
        self.last_change = change;
        self.revision += 1;
    }

    pub fn insert(&mut self, text: &str) {
        self.replace(self.selection(), text, Change::Single);
    }

    pub fn type_char(&mut self, character: char) {
        // Undo takes back a word at a time.
        if character == ' ' {
            self.last_change = Change::Single;
        }
        self.replace(self.selection(), character.encode_utf8(&mut [0; 4]), Change::Typing);
    }

    /// Puts in a whole new text, as one step of undo, with the cursor on the same line and column.
    pub fn set_text(&mut self, text: &str) {
        let (line, column) = (self.cursor_line(), self.cursor_column());
        self.replace(0..self.text.len_chars(), text, Change::Single);
        self.move_to(self.place_at(line, column), false);
    }

    fn state(&self) -> State {
        State { text: self.text.clone(), cursor: self.cursor, anchor: self.anchor }
    }

    fn restore(&mut self, state: State) {
        self.text = state.text;
        self.select(state.anchor..state.cursor);
        self.revision += 1;
    }

    pub fn undo(&mut self) {
        if let Some(state) = self.undo.pop() {
            self.redo.push(self.state());
            self.restore(state);
        }
    }

    pub fn redo(&mut self) {
        if let Some(state) = self.redo.pop() {
            self.undo.push(self.state());
            self.restore(state);
        }
    }
}
