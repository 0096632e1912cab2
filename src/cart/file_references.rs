//! The files that a program's text names.

use std::collections::BTreeSet;

use super::file_index::{FileIndex, Listed};
use super::{Cart, FileName, Kind, Reference, Resource, Space, Store};
use crate::basic::lexer::{Token, TokenKind, tokens};

/// The commands whose first argument names a file that they look for.
const FILE_COMMANDS: [&str; 5] = ["LOAD", "EXEC", "USE", "CHKFILE", "RENAME"];
/// With these a program can reach any file: one lists them, and the others write new code.
const OPEN_ENDED_COMMANDS: [&str; 3] = ["FILES", "PRGSET", "PRGINS"];
const SPACES: [Space; 2] = [Space::Text, Space::Binary];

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
    /// Whether it is the first argument of one of [`FILE_COMMANDS`].
    is_loaded: bool,
    /// Whether it is that of SAVE or DELETE, which need no such file.
    is_written: bool,
    is_added_to: bool,
}

/// A program's tokens.
struct Scan<'a> {
    program: &'a [u16],
    tokens: Vec<Token>,
}

impl<'a> Scan<'a> {
    fn new(program: &'a [u16]) -> Self {
        Self { program, tokens: tokens(program).collect() }
    }

    /// A token's text in upper case. Beyond either end it is empty.
    fn text(&self, at: usize) -> String {
        let units = self.tokens.get(at).map_or(&[][..], |it| &self.program[it.start..it.end]);
        String::from_utf16_lossy(units).to_ascii_uppercase()
    }

    fn is_file_command(&self, at: usize) -> bool {
        FILE_COMMANDS.contains(&&*self.text(at))
    }

    fn literal(&self, at: usize) -> Option<Literal> {
        let before = at.wrapping_sub(1);
        let command = if self.text(before) == "(" { before.wrapping_sub(1) } else { before };
        (self.tokens.get(at)?.kind == TokenKind::Text).then(|| Literal {
            text: self.text(at).trim_matches('"').into(),
            is_loaded: self.is_file_command(command),
            is_written: matches!(&*self.text(command), "SAVE" | "DELETE"),
            is_added_to: self.text(at + 1) == "+",
        })
    }

    /// The spaces in which the file command at a token may look for a name that no string begins.
    fn spaces_searched(&self, command: usize) -> Vec<Space> {
        let argument = if self.text(command + 1) == "(" { command + 2 } else { command + 1 };
        let Some(literal) = self.literal(argument) else {
            let kind = self.tokens.get(argument).map(|token| token.kind);
            let is_slot = matches!(kind, Some(TokenKind::Number(_)));
            return if is_slot { Vec::new() } else { SPACES.into() };
        };
        let Ok((resource, name)) = Resource::split(&literal.text) else { return SPACES.into() };
        let is_known = match Reference::parse(&literal.text) {
            Ok(Reference { project: None, .. }) => resource.is_some() || !literal.is_added_to,
            _ => name.starts_with("SYS/"),
        };
        match resource {
            _ if is_known => Vec::new(),
            Some(resource) => vec![resource.space()],
            None => SPACES.into(),
        }
    }
}

fn literals(program: &[u16]) -> Vec<Literal> {
    let scan = Scan::new(program);
    (0..scan.tokens.len()).filter_map(|at| scan.literal(at)).collect()
}

/// Every string of a program, in upper case.
pub fn strings(program: &[u16]) -> Vec<String> {
    literals(program).into_iter().map(|literal| literal.text).collect()
}

/// The spaces in which a program may load files beyond its [`file_references`], as `LOAD "TXT:"+N$` does.
pub fn computed_spaces(program: &[u16]) -> BTreeSet<Space> {
    let scan = Scan::new(program);
    let mut spaces = BTreeSet::new();
    for at in 0..scan.tokens.len() {
        if scan.is_file_command(at) {
            spaces.extend(scan.spaces_searched(at));
        } else if OPEN_ENDED_COMMANDS.contains(&&*scan.text(at)) {
            spaces.extend(SPACES);
        }
    }
    spaces
}

/// The files that any of the references may find.
pub fn named_files<'a>(
    index: &'a FileIndex,
    references: &BTreeSet<FileReference>,
) -> Vec<&'a Listed> {
    let mut names = BTreeSet::new();
    for FileReference { name: start, is_prefix } in references {
        if *is_prefix {
            names.extend(index.names_starting(start));
        }
        names.insert(start);
    }
    let twins = names.iter().filter_map(|name| index.twin(name));
    names.iter().copied().chain(twins).filter_map(|name| index.find(name)).collect()
}

/// Every string that has a resource, such as `"GRP4:SHEET"`, and is not just saved to, or that a command such as EXEC looks for.
pub fn file_references(program: &[u16]) -> BTreeSet<FileReference> {
    let file_reference = |literal: Literal| {
        let reference = Reference::parse(&literal.text).ok()?;
        let is_file = reference.resource.is_some() && !literal.is_written || literal.is_loaded;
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
        let store = self.store.aside();
        let all = store.index().all();
        let Some(listed) = all.iter().find(|listed| listed.path == path) else { return false };
        let own = self.source().map_or_else(|_| self.program.text(), |it| it.text().to_vec());
        let texts = all.iter().filter(|it| it.kind.space() == Space::Text && it.is_recognised);
        let others = texts.filter_map(|it| Some(store.file(&it.path).ok()?.text()));
        let mut programs = [own].into_iter().chain(others);
        programs.any(|program| literals(&program).iter().any(|it| it.may_name(&store, listed)))
    }
}
