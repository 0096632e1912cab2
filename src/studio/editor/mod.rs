//! The editor: a tab for each of the program's files, and what keys and the mouse do to them.

mod buffer;
mod document;
mod keys;
mod line;
mod search;
mod syntax;
mod view;

pub use buffer::Buffer;
pub use document::{Document, Draft, decode, encode, fingerprint};
pub use keys::Clipboard;
pub use syntax::{draw_code, draw_symbol};

pub use crate::analysis::FilePosition as Spot;

use super::event::{Chord, Key, Point};
use super::ui::Targets;
use crate::analysis::{Completions, Problem, SymbolIndex, is_word_character};
use buffer::Change;
use search::{Field, Search};
use view::Geometry;

/// How many letters must be typed before names are offered unasked.
const LETTERS_TO_COMPLETE: usize = 2;

struct Completion {
    typed: String,
    names: Vec<String>,
    /// `None` until the arrows are used, so that Enter still breaks the line.
    chosen: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Tab(usize),
    Text,
    ScrollBar,
    Complete(usize),
    Revert,
    NextProblem,
}

#[derive(Default)]
pub struct Editor {
    pub documents: Vec<Document>,
    pub problems: Vec<Problem>,
    pub symbols: SymbolIndex,
    /// Where the program stands, while it is not running.
    pub halted_at: Option<Spot>,
    current: usize,
    search: Search,
    completion: Option<Completion>,
    /// Whether the next drawing must scroll to the cursor.
    follow_cursor: bool,
    dragging: Option<Target>,
    geometry: Geometry,
    targets: Targets<Target>,
}

impl Editor {
    pub fn add(&mut self, name: &str, text: &str) -> &mut Document {
        self.documents.push_mut(Document::new(name, text))
    }

    pub fn named(&mut self, name: &str) -> Option<&mut Document> {
        self.documents.iter_mut().find(|document| document.name == name)
    }

    pub fn current(&self) -> Option<&Document> {
        self.documents.get(self.current)
    }

    /// Every file's name, and its text as the editor has it.
    pub fn texts(&self) -> Vec<(String, String)> {
        self.documents.iter().map(|it| (it.name.clone(), it.buffer.text().into())).collect()
    }

    /// It changes whenever any text does.
    pub fn revision(&self) -> u64 {
        self.documents.iter().map(|document| document.buffer.revision() + 1).sum()
    }

    pub fn go_to(&mut self, spot: &Spot) {
        let Some(index) = self.documents.iter().position(|it| it.name == spot.file) else { return };
        let buffer = &mut self.documents[index].buffer;
        let line = buffer.line_range(spot.line);
        buffer.move_to(line.end.min(line.start + spot.column), false);
        (self.current, self.follow_cursor, self.completion) = (index, true, None);
    }

    /// Closes the list of names or the search bar, and says whether there was one.
    pub fn dismiss(&mut self) -> bool {
        self.completion.take().is_some() || self.search.field.take().is_some()
    }

    fn buffer(&mut self) -> &mut Buffer {
        &mut self.documents[self.current].buffer
    }

    pub fn type_char(&mut self, character: char) {
        self.follow_cursor = true;
        if let Some(field) = self.search.field {
            self.search.buffer(field).type_char(character);
            return self.field_changed(field);
        }
        self.keeping_problems_in_place(|editor| editor.buffer().type_char(character));
        self.completion = None;
        if is_word_character(character) {
            self.offer_names(LETTERS_TO_COMPLETE);
        } else {
            self.symbols.add_typed(&self.documents[self.current].buffer.around_cursor().0);
        }
    }

    pub fn key(&mut self, chord: Chord, clipboard: &mut dyn Clipboard) {
        let Chord { key, ctrl, shift } = chord;
        if key.is_modifier() || key.is_printable() && !ctrl {
            return;
        }
        self.follow_cursor = true;
        let completion = self.completion.take();
        let tabs = self.documents.len();
        match (key, ctrl) {
            (Key::F, true) => self.open_search(Field::Find),
            (Key::H, true) => self.open_search(Field::Replace),
            (Key::G, true) => self.open_search(Field::GoTo),
            (Key::E, true) => self.next_problem(),
            (Key::J, true) => {
                let buffer = self.buffer();
                let name = buffer.text().slice(buffer.word_at(buffer.cursor())).to_string();
                self.go_to_definition(&name);
            }
            (Key::Space, true) => self.offer_names(1),
            (Key::Tab, true) => {
                self.current = (self.current + if shift { tabs - 1 } else { 1 }) % tabs
            }
            _ => match (self.search.field, completion) {
                (Some(field), _) => self.search_key(field, chord, clipboard),
                (_, Some(completion)) if !ctrl && !shift => {
                    self.list_key(completion, key, clipboard)
                }
                _ => self.text_key(chord, clipboard),
            },
        }
    }

    fn text_key(&mut self, chord: Chord, clipboard: &mut dyn Clipboard) {
        if chord.key == Key::Enter {
            self.symbols.add_typed(&self.documents[self.current].buffer.around_cursor().0);
        }
        let page = self.geometry.rows.max(2) - 1;
        self.keeping_problems_in_place(|editor| {
            editor.buffer().program_key(chord, page, clipboard)
        });
    }

    /// Until the text is checked again, marks move with their lines, and leave a line that changes.
    fn keeping_problems_in_place(&mut self, edit: impl FnOnce(&mut Self)) {
        let state = |buffer: &mut Buffer| {
            let line = buffer.text().char_to_line(buffer.selection().start);
            (buffer.revision(), buffer.line_count() as isize, line)
        };
        let (revision, count, line) = state(self.buffer());
        edit(self);
        let (new_revision, new_count, _) = state(self.buffer());
        if revision != new_revision {
            let file = &self.documents[self.current].name;
            self.problems
                .retain(|Problem { position: spot, .. }| spot.file != *file || spot.line != line);
            let spots = self.problems.iter_mut().map(|problem| &mut problem.position);
            for spot in spots.filter(|spot| spot.file == *file && spot.line > line) {
                spot.line = spot.line.saturating_add_signed(new_count - count);
            }
        }
    }

    fn offer_names(&mut self, fewest_letters: usize) {
        let (before, _) = self.buffer().around_cursor();
        let Completions { typed, names } = self.symbols.completions(&before);
        // A whole name has been typed: the arrows should move the cursor, not choose a longer one.
        let is_whole = fewest_letters > 1
            && self.symbols.symbol(&typed).is_some_and(|symbol| !symbol.forms.is_empty());
        let is_wanted = typed.len() >= fewest_letters && !names.is_empty() && !is_whole;
        self.completion = is_wanted.then_some(Completion { typed, names, chosen: None });
    }

    fn list_key(&mut self, mut list: Completion, key: Key, clipboard: &mut dyn Clipboard) {
        let count = list.names.len();
        match (key, list.chosen) {
            (Key::Tab, chosen) | (Key::Enter, chosen @ Some(_)) => {
                self.complete(&list, chosen.unwrap_or(0));
            }
            (Key::Up | Key::Down, chosen) => {
                let step = if key == Key::Up { count - 1 } else { 1 };
                list.chosen = Some((chosen.unwrap_or(0) + step) % count);
                self.completion = Some(list);
            }
            _ => {
                self.text_key(key.into(), clipboard);
                if key == Key::Backspace {
                    self.offer_names(LETTERS_TO_COMPLETE);
                }
            }
        }
    }

    fn complete(&mut self, list: &Completion, index: usize) {
        let buffer = self.buffer();
        let typed = buffer.cursor().saturating_sub(list.typed.len())..buffer.cursor();
        buffer.replace(typed, &list.names[index], Change::Single);
    }

    fn open_search(&mut self, field: Field) {
        let selected = self.buffer().selected_text();
        self.search.open(field, &selected);
    }

    fn search_key(&mut self, field: Field, chord: Chord, clipboard: &mut dyn Clipboard) {
        let buffer = &mut self.documents[self.current].buffer;
        let (search, selection) = (&mut self.search, buffer.selection());
        match (chord.key, field) {
            (Key::Enter, Field::GoTo) => self.go_to_typed_place(),
            (Key::Enter, _) if chord.ctrl && search.replacing => search.replace_all(buffer),
            (Key::Enter, Field::Replace) => search.replace_one(buffer),
            (Key::Up, _) => search.find(buffer, selection.start, false),
            (Key::Enter, _) if chord.shift => search.find(buffer, selection.start, false),
            (Key::Enter | Key::Down, _) => search.find(buffer, selection.end, true),
            (Key::Tab, Field::Find) if search.replacing => search.field = Some(Field::Replace),
            (Key::Tab, Field::Replace) => search.field = Some(Field::Find),
            _ => {
                search.buffer(field).field_key(chord, clipboard);
                self.field_changed(field);
            }
        }
    }

    fn field_changed(&mut self, field: Field) {
        if field == Field::Find {
            let buffer = &mut self.documents[self.current].buffer;
            self.search.find(buffer, buffer.selection().start, true);
        }
    }

    fn go_to_typed_place(&mut self) {
        let place = self.search.text(Field::GoTo);
        if let Ok(line) = place.trim().parse::<usize>() {
            let file = self.documents[self.current].name.clone();
            self.go_to(&Spot { file, line: line.saturating_sub(1), column: 0 });
        } else if !self.go_to_definition(place.trim()) {
            self.search.outcome = "not found".into();
            return;
        }
        self.search.field = None;
    }

    fn go_to_definition(&mut self, name: &str) -> bool {
        let declaration = self.symbols.symbol(name).and_then(|symbol| symbol.declaration.clone());
        let Some(position) = declaration else { return false };
        self.go_to(&Spot { column: 0, ..position });
        true
    }

    fn next_problem(&mut self) {
        let document = &self.documents[self.current];
        let is_here = |Problem { position: spot, .. }: &Problem| {
            spot.file == document.name && spot.line == document.buffer.cursor_line()
        };
        let next = self.problems.iter().rposition(is_here).map_or(0, |here| here + 1);
        if let Some(problem) = self.problems.get(next).or(self.problems.first()) {
            self.go_to(&problem.position.clone());
        }
    }

    /// `clicks` is 2 for the second of a double click, and so on.
    pub fn press(&mut self, point: Point, shift: bool, clicks: u32) {
        let completion = self.completion.take();
        self.dragging = self.targets.at(point);
        match self.dragging {
            Some(Target::Tab(index)) => self.current = index,
            Some(Target::Revert) => self.documents[self.current].revert(),
            Some(Target::NextProblem) => self.next_problem(),
            Some(Target::Complete(index)) => {
                completion.iter().for_each(|it| self.complete(it, index))
            }
            Some(Target::ScrollBar) => self.drag(point),
            Some(Target::Text) => {
                self.search.field = None;
                let place = self.place_under(point);
                let buffer = self.buffer();
                buffer.move_to(place, shift);
                if clicks > 1 {
                    let line = buffer.line_range(buffer.cursor_line());
                    buffer.select(if clicks == 2 { buffer.word_at(place) } else { line });
                    self.dragging = None;
                }
            }
            None => {}
        }
    }

    /// Called in every frame while the button is down.
    pub fn drag(&mut self, point: Point) {
        match self.dragging {
            Some(Target::Text) => {
                let place = self.place_under(point);
                self.buffer().move_to(place, true);
                self.follow_cursor = !self.geometry.text.contains(point);
            }
            Some(Target::ScrollBar) => {
                let Geometry { text, rows, .. } = self.geometry;
                let document = &mut self.documents[self.current];
                let down = (point.1 - text.y).clamp(0, text.height) as usize;
                let line =
                    down * (document.buffer.line_count() + rows) / text.height.max(1) as usize;
                document.top = line.saturating_sub(rows / 2);
            }
            _ => {}
        }
    }

    pub fn scroll(&mut self, lines: i32) {
        let document = &mut self.documents[self.current];
        document.top = document.top.saturating_add_signed(lines as isize);
        self.completion = None;
    }

    fn place_under(&self, (x, y): Point) -> usize {
        let Geometry { text, cell: (width, height), .. } = self.geometry;
        let document = &self.documents[self.current];
        let row = (y - text.y).div_euclid(height.max(1));
        let column = (x - text.x + width / 2).div_euclid(width.max(1));
        let line = document.top.saturating_add_signed(row as isize);
        document.buffer.place_at(line, document.left.saturating_add_signed(column as isize))
    }
}
