//! What the keys do to a buffer: first in any field, then in one of many lines.

use std::ops::{Range, RangeInclusive};

use super::{Buffer, EditKind, Selecting, Way};
use crate::analysis::{closes_block, opens_block};
use crate::platform::{Chord, Key, Modifiers};

/// A longer line than this is not examined for blocks.
const LONGEST_INDENTED: usize = 4000;

impl From<Modifiers> for Selecting {
    fn from(modifiers: Modifiers) -> Self {
        if modifiers.shift { Self::Extend } else { Self::Drop }
    }
}

impl Buffer {
    /// The keys of a field of one line. Returns any text that is to go to the clipboard.
    pub fn field_key(&mut self, Chord { key, modifiers }: Chord) -> Option<String> {
        let Modifiers { ctrl, shift, .. } = modifiers;
        let selecting = Selecting::from(modifiers);
        let selection = self.selection();
        let way = if matches!(key, Key::Right | Key::Delete) { Way::On } else { Way::Back };
        let next = |buffer: &Self| {
            if ctrl { buffer.next_word_edge(way) } else { buffer.next_place(buffer.cursor(), way) }
        };
        match (key, ctrl) {
            (Key::Left, false) if !shift && !selection.is_empty() => self.move_to(selection.start),
            (Key::Right, false) if !shift && !selection.is_empty() => self.move_to(selection.end),
            (Key::Left | Key::Right, _) => self.move_cursor(next(self), selecting),
            (Key::Home, false) => self.move_cursor(self.home(), selecting),
            (Key::End, false) => {
                self.move_cursor(self.line_range(self.cursor_line()).end, selecting)
            }
            (Key::Home, true) => self.move_cursor(0, selecting),
            (Key::End, true) => self.move_cursor(usize::MAX, selecting),
            (Key::Backspace | Key::Delete, _) if !selection.is_empty() => self.insert(""),
            (Key::Backspace, _) => self.replace(next(self)..self.cursor(), "", EditKind::Erasing),
            (Key::Delete, _) => self.replace(self.cursor()..next(self), "", EditKind::Erasing),
            (Key::A, true) => self.select(0..usize::MAX),
            (Key::C | Key::X, true) if !selection.is_empty() => return Some(self.copy_or_cut(key)),
            (Key::Z, true) if !shift => self.undo(),
            (Key::Z | Key::Y, true) => self.redo(),
            _ => {}
        }
        None
    }

    /// The keys of a whole program's text, of which `page` lines show at once. Returns any text
    /// that is to go to the clipboard.
    pub fn program_key(&mut self, chord: Chord, page: usize) -> Option<String> {
        let Modifiers { ctrl, shift, .. } = chord.modifiers;
        let selecting = Selecting::from(chord.modifiers);
        match (chord.key, ctrl) {
            (Key::Up, true) if shift => self.move_lines(Way::Back),
            (Key::Down, true) if shift => self.move_lines(Way::On),
            (Key::Up, _) => self.move_by_lines(-1, selecting),
            (Key::Down, _) => self.move_by_lines(1, selecting),
            (Key::PageUp, _) => self.move_by_lines(-(page as isize), selecting),
            (Key::PageDown, _) => self.move_by_lines(page as isize, selecting),
            (Key::Enter, false) => self.break_line(),
            (Key::Tab, false) => match self.indent_step() {
                step if shift => self.rewrite_lines(|line| outdented(line, &step)),
                step if self.selection().is_empty() => self.insert(&step),
                step => self.rewrite_lines(|line| format!("{step}{line}")),
            },
            (Key::Slash | Key::K, true) => self.toggle_comment(),
            (Key::D, true) => self.duplicate_lines(),
            (Key::C | Key::X, true) if self.selection().is_empty() => {
                let cursor = self.cursor();
                let line = self.cursor_line();
                self.select(self.line_range(line).start..self.text().line_to_char(line + 1));
                let copied = self.field_key(chord);
                if chord.key == Key::C {
                    self.move_to(cursor);
                }
                return copied;
            }
            _ => return self.field_key(chord),
        }
        None
    }

    fn copy_or_cut(&mut self, key: Key) -> String {
        let text = self.selected_text();
        if key == Key::X {
            self.insert("");
        }
        text
    }

    /// Inserts text of many lines, with the buffer's own line ends.
    pub fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.insert(&text.replace('\n', &self.line_end()));
    }

    fn indent_end(&self, line: usize) -> usize {
        self.skip(self.line_range(line).start, Way::On, |character| matches!(character, ' ' | '\t'))
    }

    /// The start of the line's words, or from there the start of the line.
    fn home(&self) -> usize {
        let line = self.cursor_line();
        let words = self.indent_end(line);
        if self.cursor() == words { self.line_range(line).start } else { words }
    }

    fn indent(&self, line: usize) -> String {
        self.text().slice(self.line_range(line).start..self.indent_end(line)).into()
    }

    /// One step of indentation, as the text's first indented line has it.
    fn indent_step(&self) -> String {
        let mut indents = (0..self.line_count().min(200)).map(|line| self.indent(line));
        indents.find(|indent| (1..=4).contains(&indent.len())).unwrap_or_else(|| "  ".into())
    }

    /// A line that closes a block moves out to meet its opening, and the next starts in its block.
    fn break_line(&mut self) {
        let Range { start, end } = self.selection();
        let line = self.text().char_to_line(start);
        let line_start = self.line_range(line).start;
        let mut text = self.text().slice(line_start..start).to_string();
        let step = self.indent_step();
        let is_short = text.len() < LONGEST_INDENTED;
        if is_short && line > 0 && closes_block(&text) && start == self.line_range(line).end {
            let above = self.line(line - 1);
            let opens = above.len_bytes() < LONGEST_INDENTED && opens_block(&above.to_string());
            if self.indent(line) == self.indent(line - 1) + if opens { &step } else { "" } {
                text = outdented(&text, &step);
            }
        }
        let indent = &text[..text.len() - text.trim_start_matches([' ', '\t']).len()];
        let deeper = if is_short && opens_block(&text) { &step } else { "" };
        let broken = format!("{text}{}{indent}{deeper}", self.line_end());
        self.replace(line_start..end, &broken, EditKind::Single);
        self.fresh_indent = Some((self.revision(), self.cursor()));
    }

    /// A selection that stops at the very start of a line does not take that line in.
    fn selected_lines(&self) -> RangeInclusive<usize> {
        let selection = self.selection();
        let last = selection.end.saturating_sub(1).max(selection.start);
        self.text().char_to_line(selection.start)..=self.text().char_to_line(last)
    }

    /// Replaces each selected line, keeping its line end. Empty lines are left alone.
    fn rewrite_lines(&mut self, rewrite: impl Fn(&str) -> String) {
        let (first, last) = self.selected_lines().into_inner();
        let range = self.line_range(first).start..self.line_range(last).end;
        let had_selection = !self.selection().is_empty();
        let from_end = range.end.saturating_sub(self.cursor());
        let old = String::from(self.text().slice(range.clone()));
        let mut new = String::new();
        for piece in old.split_inclusive(['\r', '\n']) {
            let line = piece.trim_end_matches(['\r', '\n']);
            if !line.is_empty() {
                new += &rewrite(line);
            }
            new += &piece[line.len()..];
        }
        self.replace(range.clone(), &new, EditKind::Single);
        if had_selection {
            self.select(range.start..self.cursor());
        } else {
            self.move_to(self.cursor().saturating_sub(from_end).max(range.start));
        }
    }

    fn toggle_comment(&mut self) {
        let mut starts =
            self.selected_lines().filter_map(|line| self.line(line).chars().find(|&c| c > ' '));
        if starts.all(|start| start == '\'') {
            self.rewrite_lines(|line| line.replacen('\'', "", 1));
        } else {
            self.rewrite_lines(|line| {
                let (indent, code) = line.split_at(line.len() - line.trim_start().len());
                format!("{indent}'{code}")
            });
        }
    }

    fn duplicate_lines(&mut self) {
        let (first, last) = self.selected_lines().into_inner();
        let lines = self.line_range(first).start..self.line_range(last).end;
        let selection = self.selection();
        let copy = format!("{}{}", self.line_end(), self.text().slice(lines.clone()));
        self.replace(lines.end..lines.end, &copy, EditKind::Single);
        let shift = copy.chars().count();
        self.select(selection.start + shift..selection.end + shift);
    }

    /// Swaps the selected lines with the line below or above them.
    fn move_lines(&mut self, way: Way) {
        let (first, last) = self.selected_lines().into_inner();
        let (top, middle, bottom) = match way {
            Way::On if last + 1 < self.line_count() => (first, last + 1, last + 1),
            Way::Back if first > 0 => (first - 1, first, last),
            _ => return,
        };
        let upper = self.line_range(top).start..self.line_range(middle - 1).end;
        let lower = self.line_range(middle).start..self.line_range(bottom).end;
        let parts = [lower.clone(), upper.end..lower.start, upper.clone()];
        let swapped: String = parts.map(|part| self.text().slice(part).to_string()).concat();
        let selection = self.selection();
        self.replace(upper.start..lower.end, &swapped, EditKind::Single);
        let moved = |at| {
            if way == Way::On { at + lower.end - upper.end } else { at + upper.start - lower.start }
        };
        self.select(moved(selection.start)..moved(selection.end));
    }
}

fn outdented(line: &str, step: &str) -> String {
    let rest = line.strip_prefix(step).or_else(|| line.strip_prefix([' ', '\t']));
    rest.unwrap_or(line).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(buffer: &mut Buffer, chord: Chord, clipboard: &mut String) {
        if let Some(copied) = buffer.program_key(chord, 10) {
            *clipboard = copied;
        }
        if chord.pastes() {
            buffer.paste(clipboard);
        }
    }

    /// `|` marks the cursor. A word of `keys` that names no key is typed.
    fn edit(text: &str, keys: &str) -> String {
        let mut buffer = Buffer::new(&text.replace('|', ""));
        buffer.move_to(text.chars().position(|c| c == '|').unwrap());
        let mut clipboard = "1\n2".to_owned();
        for word in keys.split(' ') {
            match word.parse() {
                Ok(chord) => press(&mut buffer, chord, &mut clipboard),
                Err(_) => word.chars().for_each(|character| buffer.type_char(character)),
            }
        }
        buffer.replace(buffer.cursor()..buffer.cursor(), "|", EditKind::Single);
        buffer.text().to_string()
    }

    #[test]
    fn keys_edit_as_in_other_editors() {
        for (before, keys, after) in [
            ("  IF A|", "Enter 12", "  IF A\n  12|"),
            ("|", "REPEAT Enter INC Enter UNTIL Enter", "REPEAT\n  INC\nUNTIL\n|"),
            ("IF A THEN\n\tB\n\tELSE|", "Enter", "IF A THEN\n\tB\nELSE\n\t|"),
            ("  AB|", "Home", "  |AB"),
            ("  AB|", "Home Home", "|  AB"),
            ("ABC|D\nA\nプチコン", "Down Down", "ABCD\nA\nプ|チコン"),
            ("PRINT NAME$|", "Ctrl+Backspace", "PRINT |"),
            ("|A=1\nB=2", "Shift+End Ctrl+X Down End Ctrl+V", "\nB=2A=1|"),
            ("A|\nB\n", "Ctrl+X Down Ctrl+V", "B\nA\n|"),
            ("|A\n\n B\nC", "Shift+Down Shift+Down Shift+Down Tab", " A\n\n  B|\nC"),
            ("  A\n    B|", "Shift+Tab", "  A\n  B|"),
            (" A|=1", "Ctrl+Slash", " 'A|=1"),
            (" 'A|=1", "Ctrl+Slash", " A|=1"),
            ("A|B\nC", "Ctrl+D", "AB\nA|B\nC"),
            ("A|B\nC", "Ctrl+Shift+Down", "C\nA|B"),
            ("AB\n|C", "Ctrl+Shift+Up", "|C\nAB"),
            ("|", "12 Enter 34 Ctrl+Z Ctrl+Z", "12|"),
            ("|", "12 Enter 34 Ctrl+Z Ctrl+Z Ctrl+Y", "12\n|"),
        ] {
            assert_eq!(edit(before, keys), after, "{keys}");
        }
    }

    #[test]
    fn a_listing_that_is_typed_with_its_indents_keeps_them() {
        for listing in [
            "WHILE A\n IF B THEN\n  C\n ELSE\n  D\n ENDIF\n E\nWEND\nF",
            "DEF A\n    FOR I=0 TO 1\n        B\n    NEXT\nEND\n",
        ] {
            let mut buffer = Buffer::new("");
            for character in listing.chars() {
                match character {
                    '\n' => buffer.break_line(),
                    _ => buffer.type_char(character),
                }
            }
            assert_eq!(buffer.text(), listing);
        }
    }

    #[test]
    fn line_ends_are_kept_and_new_ones_match() {
        assert_eq!(edit("A\nB|\r\nC", "Enter"), "A\nB\r\n|\r\nC");
        assert_eq!(edit("A\r\nB|", "Ctrl+V"), "A\r\nB1\r\n2|");
        assert_eq!(edit("A\r\n|B", "Backspace"), "A|B");
        assert_eq!(edit("A|\r\nB", "Right"), "A\r\n|B");
        assert_eq!(edit("|A\r\nB\nC", "Ctrl+A Tab"), "  A\r\n  B\n  C|");
    }

    #[test]
    fn any_keys_can_be_undone() {
        let keys = "Left Right Up Down Home End Enter Tab Backspace Delete X V D K Z PageUp";
        let keys: Vec<&str> = keys.split(' ').collect();
        let original = "A=1\r\n\r\n  ?\"プチ\"\n\r\tEND";
        for seed in 0..200 {
            let (mut buffer, mut clipboard) = (Buffer::new(original), String::new());
            for step in 0..60u64 {
                let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&step.to_le_bytes(), seed);
                let key = keys[bits as usize % keys.len()].parse().unwrap();
                let modifiers =
                    Modifiers { ctrl: bits & 256 != 0, shift: bits & 512 != 0, alt: false };
                press(&mut buffer, Chord { key, modifiers }, &mut clipboard);
            }
            (0..60).for_each(|_| buffer.undo());
            assert_eq!(buffer.text(), original);
        }
    }
}
