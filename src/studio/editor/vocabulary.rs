//! The names that the editor can complete and explain: the builtins, and the program's own.

use std::collections::BTreeMap;

use super::buffer::{Buffer, is_word_character};
use super::syntax::{self, Word};
use crate::basic::lexer::{Keyword, TokenKind};
use crate::builtins::{self, reference};
use crate::studio::ui::{Area, Painter, theme, wrap};

#[derive(Clone, Default)]
pub struct Meaning {
    pub forms: Vec<String>,
    pub help: String,
    /// The file and line that define a DEF or a label.
    pub home: Option<(String, usize)>,
}

/// By name in upper case.
#[derive(Default)]
pub struct Vocabulary {
    built_in: BTreeMap<String, Meaning>,
    own: BTreeMap<String, Meaning>,
}

/// Only this much of a line before the cursor is looked at.
const CONTEXT: usize = 2000;

fn is_name(word: &Word) -> bool {
    matches!(word.kind, TokenKind::Name | TokenKind::Label)
}

fn context(buffer: &Buffer) -> String {
    let before = buffer.before_cursor();
    before.slice(before.len_chars().saturating_sub(CONTEXT)..).into()
}

impl Vocabulary {
    /// Forgets the program's names, and learns those of these files.
    pub fn learn(&mut self, files: &[(String, String)]) {
        if self.built_in.is_empty() {
            self.learn_builtins();
        }
        self.own.clear();
        for (file, text) in files {
            let mut comment = "";
            for (number, line) in text.lines().enumerate() {
                let words = syntax::words(line);
                self.learn_line(&words, line, comment, (file, number));
                let only_comment = words.first().filter(|word| word.kind == TokenKind::Comment);
                comment = only_comment.map_or("", |word| word.text.trim_start_matches(['\'', ' ']));
            }
        }
    }

    /// Learns the names that have just been typed, without waiting for the whole text to be read.
    pub fn learn_typed(&mut self, buffer: &Buffer) {
        for word in syntax::words(&context(buffer)).iter().filter(|word| is_name(word)) {
            self.own.entry(word.text.to_ascii_uppercase()).or_default();
        }
    }

    fn learn_builtins(&mut self) {
        for topic in reference::topics() {
            let forms = topic.forms.iter().map(|&form| form.to_owned()).collect();
            let meaning = Meaning { forms, help: topic.help.to_owned(), home: None };
            let names = topic.names.split(' ').map(|name| (name.to_owned(), meaning.clone()));
            self.built_in.extend(names);
        }
        for (name, value) in builtins::table().catalog.constants() {
            let forms = vec![format!("#{name} = {value}")];
            self.built_in.insert(format!("#{name}"), Meaning { forms, ..Meaning::default() });
        }
    }

    /// The comment above a DEF is its help.
    fn learn_line(&mut self, words: &[Word], line: &str, comment: &str, home: (&str, usize)) {
        for (index, word) in words.iter().enumerate().filter(|(_, word)| is_name(word)) {
            let meaning = self.own.entry(word.text.to_ascii_uppercase()).or_default();
            let defines = match index.checked_sub(1) {
                Some(before) => words[before].kind == TokenKind::Keyword(Keyword::Def),
                None => word.kind == TokenKind::Label,
            };
            if defines {
                let form = line[word.range.start..].split([':', '\'']).next().unwrap_or_default();
                *meaning = Meaning {
                    forms: vec![form.trim_end().to_owned()],
                    help: comment.to_owned(),
                    home: Some((home.0.to_owned(), home.1)),
                };
            }
        }
    }

    pub fn meaning(&self, name: &str) -> Option<&Meaning> {
        let name = name.to_ascii_uppercase();
        let own = self.own.get(&name).filter(|meaning| meaning.home.is_some());
        own.or_else(|| self.built_in.get(&name))
    }

    /// The word that ends at the cursor, and the longer names that start with it, shortest first.
    pub fn completions(&self, buffer: &Buffer) -> (String, Vec<String>) {
        let line = context(buffer);
        let typed = match syntax::words(&line).pop() {
            Some(Word { kind: TokenKind::Comment | TokenKind::Text, .. }) | None => "",
            Some(word) if word.range.end == line.len() => word.text,
            _ => "",
        };
        let typed = typed.to_ascii_uppercase();
        if !typed.starts_with(is_word_character) {
            return Default::default();
        }
        let starting = |names: &BTreeMap<String, Meaning>| -> Vec<String> {
            let later = names.range(typed.clone()..).map(|(name, _)| name);
            later.take_while(|name| name.starts_with(&typed)).take(200).cloned().collect()
        };
        let mut names = [starting(&self.built_in), starting(&self.own)].concat();
        names.retain(|name| *name != typed);
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        names.dedup();
        (typed, names)
    }

    /// What the cursor is on, or else the call that it is in with the number of its argument.
    pub fn at_cursor(&self, buffer: &Buffer) -> Option<(&Meaning, Option<usize>)> {
        let word = buffer.word_at(buffer.cursor());
        let word = (word.len() < CONTEXT).then(|| buffer.text().slice(word).to_string());
        if let Some(meaning) = word.and_then(|word| self.meaning(&word)) {
            return Some((meaning, None));
        }
        let calls = syntax::open_calls(&context(buffer));
        calls.iter().rev().find_map(|(name, commas)| Some((self.meaning(name)?, Some(*commas))))
    }
}

impl Meaning {
    /// The forms, with one argument picked out in each, and then the help.
    pub fn draw(&self, painter: &mut Painter, mut area: Area, argument: Option<usize>) {
        let mut painter = painter.within(area);
        let mut row = area.cut_top(painter.line);
        for (index, form) in self.forms.iter().enumerate() {
            if index > 0 {
                painter.label(&mut row, "  |  ", theme::FAINT);
                if painter.text_width(form) > row.width && area.height > painter.line {
                    row = area.cut_top(painter.line);
                }
            }
            let (name, arguments) = form.split_at(form.find([' ', '(']).unwrap_or(form.len()));
            painter.label(&mut row, name, theme::BUILTIN);
            // The forms of IF, FOR and their like are no lists of arguments.
            let argument = argument.filter(|_| !arguments.contains(" ..."));
            let (arguments, results) =
                arguments.split_at(arguments.find(" OUT ").unwrap_or(arguments.len()));
            for (number, piece) in arguments.split_inclusive(',').enumerate() {
                let colour = if argument == Some(number) { theme::ACCENT } else { theme::TEXT };
                painter.label(&mut row, piece, colour);
            }
            painter.label(&mut row, results, theme::TEXT);
        }
        for line in wrap(&self.help, (area.width / painter.column) as usize) {
            painter.label(&mut area.cut_top(painter.line), line, theme::DIM);
        }
    }
}
