//! The names that can be completed, explained and gone to: the builtins, and a program's own.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;

use super::line::{self, is_word_character};
use super::position::FilePosition;
use super::signature::{self, Signature};
use super::{declarations, libraries};
use crate::basic::lexer::TokenKind;
use crate::basic::{Recovered, Source, parse_with_recovery, units};
use crate::builtins;
use crate::reference::{self, Topic};

/// Only about this many bytes of a line on each side of the cursor are looked at.
const CONTEXT: usize = 2000;
/// How many builtins, and how many of a program's names, are offered at most.
const MOST_COMPLETIONS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A statement, builtin or constant of SmileBASIC.
    Builtin,
    Def,
    Label,
    Global,
    /// A variable in a DEF's header, before or after OUT.
    Parameter,
    Local,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// The ways to write it, such as `LEFT$(s$,count)`. A variable has none.
    pub forms: Vec<String>,
    /// The summary of its topic, or else the comment above a DEF or a label.
    pub help: String,
    /// The reference's entry for a builtin, or for a bundled library's routine or variable.
    pub topic: Option<&'static Topic>,
    /// Where its name is declared or, for a variable without VAR, first used.
    pub declaration: Option<FilePosition>,
    /// The DEF that a label, parameter or local belongs to.
    pub scope: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Completions {
    /// The word that ends at the cursor, in upper case.
    pub typed: String,
    /// The longer names that start with it, shortest first.
    pub names: Vec<String>,
}

/// By default it knows the builtins alone.
#[derive(Clone, Default)]
pub struct SymbolIndex {
    /// The declarations of each name, in upper case. A name that is only mentioned has none.
    own: BTreeMap<String, Vec<Symbol>>,
    /// The files whose names are known.
    files: Vec<String>,
}

static BUILTINS: LazyLock<BTreeMap<String, Symbol>> = LazyLock::new(|| {
    let mut symbols = BTreeMap::new();
    for topic in reference::topics().iter().filter(|topic| topic.library().is_none()) {
        // An operator such as `&&` has an entry, but is no name to complete.
        for name in topic.names.iter().filter(|name| name.contains(char::is_alphabetic)) {
            let mut forms = topic.forms.clone();
            if name.starts_with('#') {
                forms.retain(|form| form.split(' ').next() == Some(name));
            }
            let symbol = Symbol {
                kind: SymbolKind::Builtin,
                forms,
                help: topic.summary.clone(),
                topic: Some(topic),
                declaration: None,
                scope: None,
            };
            symbols.insert(name.clone(), symbol);
        }
    }
    symbols
});

impl SymbolIndex {
    pub(super) fn add_program(&mut self, parsed: &Recovered) {
        let files = parsed.program.source.files();
        self.files.extend(files.iter().map(|file| file.name.clone()));
        let libraries = Vec::from_iter(files.iter().filter(|file| libraries::is_bundled(file)));
        for (name, mut symbol) in declarations::find(&parsed.program) {
            let file = symbol.declaration.as_ref().map(|position| position.file.as_str());
            if libraries.iter().any(|library| file == Some(&library.name)) {
                libraries::explain(name, &mut symbol);
            }
            self.own.entry(name.to_string()).or_default().push(symbol);
        }
        for name in parsed.names.iter().filter(|name| !name.starts_with('#')) {
            self.own.entry(name.to_string()).or_default();
        }
    }

    /// Adds the names of another file, such as the program of another slot, unless it has them already.
    pub fn add_file(&mut self, name: &str, text: &str) {
        if !self.files.iter().any(|known| known == name) {
            let source = Rc::new(Source::plain(name, &units(text)));
            self.add_program(&parse_with_recovery(&source, &builtins::table().catalog));
        }
    }

    /// Adds the names that have just been typed, so that they complete before the next analysis.
    pub fn add_typed(&mut self, line_before_cursor: &str) {
        for word in line::words(near_end(line_before_cursor)) {
            if matches!(word.kind, TokenKind::Name | TokenKind::Label) {
                self.own.entry(word.text.to_ascii_uppercase()).or_default();
            }
        }
    }

    /// Every declaration of a name in the program, each with its scope.
    pub fn declarations(&self, name: &str) -> &[Symbol] {
        self.own.get(&name.to_ascii_uppercase()).map_or(&[], Vec::as_slice)
    }

    /// What a name most likely means: a DEF or a label, else a builtin, a global or a local.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        let declared = self.declarations(name);
        let of_kind = |kind| declared.iter().find(|symbol| symbol.kind == kind);
        of_kind(SymbolKind::Def)
            .or_else(|| BUILTINS.get(&name.to_ascii_uppercase()))
            .or_else(|| of_kind(SymbolKind::Global))
            .or(declared.first())
    }

    pub fn builtin(name: &str) -> Option<&'static Symbol> {
        BUILTINS.get(&name.to_ascii_uppercase())
    }

    /// All that can be named in a DEF, or with `None` in the main code.
    pub fn visible_in(&self, scope: Option<&str>) -> Vec<(&str, &Symbol)> {
        let mut visible = Vec::new();
        for (name, symbols) in &self.own {
            let in_scope =
                symbols.iter().filter(|it| it.scope.is_none() || it.scope.as_deref() == scope);
            let innermost = in_scope.max_by_key(|symbol| symbol.scope.is_some());
            visible.extend(innermost.map(|symbol| (name.as_str(), symbol)));
        }
        visible.extend(BUILTINS.iter().map(|(name, symbol)| (name.as_str(), symbol)));
        visible
    }

    pub fn completions(&self, line_before_cursor: &str) -> Completions {
        let line = near_end(line_before_cursor);
        let Some(word) = line::word_being_typed(line).filter(|word| !word.is_empty()) else {
            return Completions::default();
        };
        let typed = word.to_ascii_uppercase();
        let mut names = longer_names(&BUILTINS, &typed);
        names.extend(longer_names(&self.own, &typed));
        names.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
        names.dedup();
        Completions { typed, names }
    }

    /// The forms of what the cursor is on, or else of the innermost known call that it is in.
    pub fn signature(
        &self,
        line_before_cursor: &str,
        line_after_cursor: &str,
    ) -> Option<Signature<'_>> {
        let before = near_end(line_before_cursor);
        let word_start = before.trim_end_matches(is_word_character).len();
        let mut word = before[word_start..].to_owned();
        word.extend(line_after_cursor.chars().take(CONTEXT).take_while(|&c| is_word_character(c)));
        if let Some(symbol) = self.with_forms(&word) {
            return Some(Signature { name: word, symbol, call: None });
        }
        self.open_call(before, line_after_cursor)
    }

    /// The forms of the innermost known call that the cursor is in.
    pub fn open_call(
        &self,
        line_before_cursor: &str,
        line_after_cursor: &str,
    ) -> Option<Signature<'_>> {
        let before = near_end(line_before_cursor);
        let line = before.to_owned()
            + &line_after_cursor[..line_after_cursor.floor_char_boundary(CONTEXT)];
        let mut innermost_first = signature::open_calls(&line, before.len()).into_iter().rev();
        innermost_first.find_map(|(name, call)| {
            Some(Signature { name: name.into(), symbol: self.with_forms(name)?, call: Some(call) })
        })
    }

    fn with_forms(&self, name: &str) -> Option<&Symbol> {
        self.symbol(name).filter(|symbol| !symbol.forms.is_empty())
    }
}

fn near_end(line: &str) -> &str {
    &line[line.ceil_char_boundary(line.len().saturating_sub(CONTEXT))..]
}

fn longer_names<T>(names: &BTreeMap<String, T>, start: &str) -> Vec<String> {
    let later = names.range(start.to_owned()..).map(|(name, _)| name);
    let starting = later.take_while(|name| name.starts_with(start));
    starting.filter(|&name| name != start).take(MOST_COMPLETIONS).cloned().collect()
}
