//! The files that a program's text names.

use std::collections::BTreeSet;

use super::file_index::Listed;
use super::{Cart, FileName, Kind, Reference, Space, Store};
use crate::basic::lexer::{TokenKind, tokens};

/// A string that names a file of the program's own project.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct FileReference {
    pub name: FileName,
    /// Whether the name is only the start of one that the program computes, as in `"DAT:MAP"+STR$(N)`.
    pub is_prefix: bool,
}

/// A string in a program, in upper case.
struct Literal {
    text: String,
    /// Whether it follows LOAD, EXEC or USE.
    is_loaded: bool,
    is_added_to: bool,
}

fn literals(program: &[u16]) -> Vec<Literal> {
    let tokens = Vec::from_iter(tokens(program));
    let text = |at: usize| {
        let units = tokens.get(at).map_or(&[][..], |token| &program[token.start..token.end]);
        String::from_utf16_lossy(units).to_ascii_uppercase()
    };
    let literal = |at: usize| Literal {
        text: text(at).trim_matches('"').into(),
        is_loaded: ["LOAD", "EXEC", "USE"].contains(&&*text(at.wrapping_sub(1))),
        is_added_to: text(at + 1) == "+",
    };
    (0..tokens.len()).filter(|&at| tokens[at].kind == TokenKind::Text).map(literal).collect()
}

/// Every string that has a resource, such as `"GRP4:SHEET"`, or that follows LOAD, EXEC or USE.
pub fn file_references(program: &[u16]) -> BTreeSet<FileReference> {
    let file_reference = |literal: Literal| {
        let reference = Reference::parse(&literal.text).ok()?;
        let is_file = reference.resource.is_some() || literal.is_loaded;
        (is_file && reference.project.is_none())
            .then_some(FileReference { name: reference.file, is_prefix: literal.is_added_to })
    };
    literals(program).into_iter().filter_map(file_reference).collect()
}

impl Literal {
    fn may_name(&self, store: &Store, listed: &Listed) -> bool {
        let Some((resource, name)) = self.text.rsplit_once(':') else { return false };
        let found = FileName::new(listed.kind.space(), name);
        if found.is_some_and(|name| store.index().find(&name) == Some(listed)) {
            return true;
        }
        // As in `"GRP0:MAP"+STR$(N)`, `FORMAT$("GRP0:MAP%D",N)` and `"GRP0:"+N$`.
        let start = name.split('%').next().unwrap_or(name);
        (self.is_added_to || start != name || name.is_empty())
            && listed.kind == Kind::Picture
            && (resource.starts_with("GRP") || resource == "DAT" && !start.is_empty())
            && listed.name.starts_with(start)
    }
}

impl Cart {
    /// Whether this or another program of the folder names the file at a path, or may compute its name.
    pub fn may_load(&self, path: &str) -> bool {
        // A store of its own, so that this does not count among what the run has read.
        let store = self.store.afresh(Default::default(), self.store.edits().clone());
        let all = store.index().all();
        let Some(listed) = all.iter().find(|listed| listed.path == path) else { return false };
        let own = self.source().map_or_else(|_| self.program.text(), |it| it.text().to_vec());
        let texts = all.iter().filter(|it| it.kind.space() == Space::Text && it.is_recognised);
        let others = texts.filter_map(|it| Some(store.file(&it.path).ok()?.text()));
        let mut programs = [own].into_iter().chain(others);
        programs.any(|program| literals(&program).iter().any(|it| it.may_name(&store, listed)))
    }
}
