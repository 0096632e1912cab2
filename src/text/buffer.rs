//! Text being edited: a rope with a selection and undo. Places are counted in characters.

use std::ops::Range;

use ropey::{Rope, RopeSlice};

use super::{LineMoves, columns, text_columns};
use crate::analysis::is_word_character;

/// One step of undo. Copies of a rope share nearly all their memory.
#[derive(Clone)]
struct UndoState {
    text: Rope,
    cursor: usize,
    anchor: usize,
    /// The edit that lies between this state and its neighbour.
    edit: EditKind,
}

/// Consecutive changes of one kind, other than `Single`, are undone together.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum EditKind {
    #[default]
    Single,
    Typing,
    Erasing,
    /// A number is dragged or nudged.
    Tuning,
}

#[derive(Default)]
pub struct Buffer {
    text: Rope,
    cursor: usize,
    /// The selection's other end.
    anchor: usize,
    /// The column that moving up and down tries to keep.
    goal: Option<usize>,
    undo: Vec<UndoState>,
    redo: Vec<UndoState>,
    last_edit: EditKind,
    /// Grows with every change to the text.
    revision: u64,
    /// How often a tuned number has been undone or redone, which the game must follow too.
    pub tunings_undone: u64,
    /// Which line end to use when the text has none left to go by.
    had_crlf: bool,
    /// The revision and the cursor just after Enter last indented a new line.
    pub(super) fresh_indent: Option<(u64, usize)>,
}

const UNDO_STEPS: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Back,
    On,
}

/// What a move of the cursor does to the selection.
#[derive(Clone, Copy, PartialEq)]
pub enum Selecting {
    Drop,
    Extend,
}

/// How many bytes two texts have in common, up to their first difference.
fn common_length(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(character, _)| character.len_utf8()).sum()
}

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
        let start = self.text.line_to_char(line);
        let text = self.text.line(line);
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

    /// The cursor's line before and after the cursor, as much of each as help and completion look at.
    pub fn around_cursor(&self) -> (String, String) {
        const REACH: usize = 2000;
        let line = self.line_range(self.cursor_line());
        let start = line.start.max(self.cursor.saturating_sub(REACH));
        let end = line.end.min(self.cursor + REACH);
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
        self.before_cursor().chunks().map(text_columns).sum()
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
    pub fn next_place(&self, place: usize, way: Way) -> usize {
        let step = |at: usize| if way == Way::On { at + 1 } else { at.saturating_sub(1) };
        let next = step(place).min(self.text.len_chars());
        if self.splits_line_end(next) { step(next) } else { next }
    }

    fn splits_line_end(&self, place: usize) -> bool {
        place > 0 && self.text.char(place - 1) == '\r' && self.text.get_char(place) == Some('\n')
    }

    /// How far the characters that pass the test reach from a place.
    pub fn skip(&self, place: usize, way: Way, test: impl Fn(char) -> bool) -> usize {
        let characters = self.text.chars_at(place);
        if way == Way::On {
            place + characters.take_while(|&character| test(character)).count()
        } else {
            place - characters.reversed().take_while(|&character| test(character)).count()
        }
    }

    /// Past any spaces, and then past one word or one other character.
    pub fn next_word_edge(&self, way: Way) -> usize {
        let start = self.skip(self.cursor, way, |character| character == ' ');
        let end = self.skip(start, way, is_word_character);
        if end == start { self.next_place(start, way) } else { end }
    }

    pub fn word_at(&self, place: usize) -> Range<usize> {
        self.skip(place, Way::Back, is_word_character)..self.skip(place, Way::On, is_word_character)
    }

    pub fn move_to(&mut self, place: usize) {
        self.move_cursor(place, Selecting::Drop);
    }

    pub fn move_cursor(&mut self, place: usize, selecting: Selecting) {
        let place = place.min(self.text.len_chars());
        self.cursor = place - usize::from(self.splits_line_end(place));
        if selecting == Selecting::Drop {
            self.anchor = self.cursor;
        }
        self.goal = None;
        self.last_edit = EditKind::Single;
    }

    pub fn select(&mut self, range: Range<usize>) {
        self.move_to(range.start);
        self.move_cursor(range.end, Selecting::Extend);
    }

    pub fn move_by_lines(&mut self, lines: isize, selecting: Selecting) {
        let goal = self.goal.unwrap_or_else(|| self.cursor_column());
        let line = self.cursor_line().saturating_add_signed(lines);
        self.move_cursor(self.place_at(line, goal), selecting);
        self.goal = Some(goal);
    }

    /// Leaves the cursor after the new text.
    pub fn replace(&mut self, range: Range<usize>, text: &str, kind: EditKind) {
        if range.is_empty() && text.is_empty() {
            return;
        }
        if kind == EditKind::Single || kind != self.last_edit {
            if self.undo.len() == UNDO_STEPS {
                self.undo.remove(0);
            }
            self.undo.push(self.state(kind));
        }
        self.redo.clear();
        self.text.remove(range.clone());
        self.text.insert(range.start, text);
        self.move_to(range.start + text.chars().count());
        self.last_edit = kind;
        self.revision += 1;
    }

    pub fn insert(&mut self, text: &str) {
        self.replace(self.selection(), text, EditKind::Single);
    }

    pub fn type_char(&mut self, character: char) {
        let mut replaced = self.selection();
        if character == ' ' {
            // Undo takes back a word at a time.
            self.last_edit = EditKind::Single;
            // Someone who copies a listing types its indents, which must not add to the editor's.
            if replaced.is_empty() && self.fresh_indent == Some((self.revision, self.cursor)) {
                replaced.start = self.line_range(self.cursor_line()).start;
            }
        }
        self.replace(replaced, character.encode_utf8(&mut [0; 4]), EditKind::Typing);
    }

    /// Puts in a whole new text, as one step of undo. The cursor follows its line, and keeps its column.
    pub fn set_text(&mut self, text: &str) {
        let old = String::from(&self.text);
        let line = LineMoves::between(&old, text).new_line(self.cursor_line());
        let column = self.cursor_column();
        // Only the part that differs is replaced, so that the step of undo shares all the rest.
        let start = common_length(old.chars(), text.chars());
        let end = common_length(old[start..].chars().rev(), text[start..].chars().rev());
        let range = self.text.byte_to_char(start)..self.text.byte_to_char(old.len() - end);
        self.replace(range, &text[start..text.len() - end], EditKind::Single);
        self.move_to(self.place_at(line, column));
    }

    fn state(&self, edit: EditKind) -> UndoState {
        UndoState { text: self.text.clone(), cursor: self.cursor, anchor: self.anchor, edit }
    }

    fn restore(&mut self, state: UndoState) {
        self.text = state.text;
        self.tunings_undone += u64::from(state.edit == EditKind::Tuning);
        self.select(state.anchor..state.cursor);
        self.revision += 1;
    }

    pub fn undo(&mut self) {
        if let Some(state) = self.undo.pop() {
            self.redo.push(self.state(state.edit));
            self.restore(state);
        }
    }

    pub fn redo(&mut self) {
        if let Some(state) = self.redo.pop() {
            self.undo.push(self.state(state.edit));
            self.restore(state);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_stays_on_its_own_line_when_others_are_added() {
        for (line, moved) in [(0, 1), (1, 3), (2, 4)] {
            let mut buffer = Buffer::new("ACLS\nWHILE 1\nWEND");
            buffer.move_to(buffer.place_at(line, 2));
            buffer.set_text("'#INCLUDE \"maps.prg\"\nACLS\nMAP_LOAD \"a\"\nWHILE 1\nWEND\n");
            assert_eq!((buffer.cursor_line(), buffer.cursor_column()), (moved, 2));
        }
    }
}
