//! `'#INCLUDE "name.prg"`, which inserts a file once. To a 3DS the line is a comment.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Result, ensure};
use foldhash::HashSet;

use super::limits::{INCLUDED_FILES, PROGRAM_CHARACTERS};
use super::lookalike::Lookalike;
use super::open::{Cart, find_program, read_program_text};
use super::slot::Slot;
use super::store::Store;
use super::{Kind, bundled, plain};
use crate::basic::lexer::is_space;
use crate::basic::{CR, Error, ErrorKind, LF, Location, Source, SourceFile};

/// A hint for a missing include takes a search of the folder, so only the first few get one.
const MOST_HINTS: usize = 8;

/// A program with the files that could be included.
pub struct Expanded {
    pub source: Source,
    pub failures: Vec<IncludeFailure>,
}

/// An include that cannot be read. Its line stays in the text, as a comment.
pub struct IncludeFailure {
    /// Where that line starts in the expanded text.
    pub offset: usize,
    /// The name that the line gives, if no such file exists.
    pub missing_file: Option<String>,
    cause: String,
}

impl IncludeFailure {
    pub fn error(&self, source: Rc<Source>, slot: usize) -> Error {
        let location = Location { source, offset: self.offset, slot, routine: None };
        ErrorKind::LoadFailed.because(&self.cause).at(location)
    }
}

impl Cart {
    /// The program that starts, with every include that can be read.
    pub fn expand_includes(&self) -> Expanded {
        Expansion::run(&self.store, &self.program, usize::MAX)
    }
}

/// A program with its includes, or the error of the first one that cannot be read.
pub(super) fn expand(store: &Store, program: &Slot, slot: usize) -> Result<Source, Error> {
    let Expanded { source, failures } = Expansion::run(store, program, 1);
    match failures.first() {
        Some(failure) => Err(failure.error(Rc::new(source), slot)),
        None => Ok(source),
    }
}

struct Expansion<'a> {
    store: &'a Store,
    files: Vec<SourceFile>,
    /// The pieces of the expanded text, each after the index of its file.
    ranges: Vec<(usize, Range<usize>)>,
    /// The characters in all of `files`.
    length: usize,
    /// The paths that have been included, or have failed to be.
    tried: HashSet<String>,
    failures: Vec<IncludeFailure>,
    /// After this many failures, no more files are looked for.
    most_failures: usize,
}

impl Expansion<'_> {
    fn run(store: &Store, program: &Slot, most_failures: usize) -> Expanded {
        let own = SourceFile::new(&program.path, program.text().into());
        let mut expansion = Expansion {
            store,
            length: own.text.len(),
            tried: HashSet::from_iter([own.name.clone()]),
            files: vec![own],
            ranges: Vec::new(),
            failures: Vec::new(),
            most_failures,
        };
        expansion.insert(0);
        let source = Source::assemble(expansion.files, expansion.ranges);
        let mut failures = expansion.failures;
        // The includes that are still in the text are the ones that failed.
        for (failure, offset) in failures.iter_mut().zip(include_lines(source.text())) {
            failure.offset = offset;
        }
        Expanded { source, failures }
    }

    /// Adds a file's text to the ranges, with each of its includes in place of its line.
    fn insert(&mut self, file: usize) {
        let text = self.files[file].text.clone();
        let line_count = self.files[file].line_count();
        let mut start = 0;
        for line in 1..=line_count {
            let range = self.files[file].line_range(line);
            let Some(name) = included_name(&text[range.clone()]) else { continue };
            if self.failures.len() == self.most_failures {
                break;
            }
            let file_count = self.files.len();
            if let Err(failure) = self.add_file(name) {
                self.failures.push(failure);
                continue;
            }
            self.ranges.push((file, start..range.start));
            if self.files.len() > file_count {
                self.insert(file_count);
            }
            let is_last = line == line_count;
            start = if is_last { text.len() } else { self.files[file].line_range(line + 1).start };
        }
        self.ranges.push((file, start..text.len()));
    }

    /// Adds the file that an include names to `files`, unless it has been tried already.
    fn add_file(&mut self, name: String) -> Result<(), IncludeFailure> {
        // A program in a subfolder, as one in another slot may be, has its own files beside it.
        let subfolder = self.files[0].name.rfind('/').map(|end| &self.files[0].name[..=end]);
        let own = find_program(self.store, &name)
            .or_else(|| self.store.locate(&format!("lib/{name}")))
            .or_else(|| self.store.locate(&format!("{}{name}", subfolder?)));
        let (path, bundled_text) = match (own, bundled::library(&name)) {
            (Some(path), _) => (path, None),
            (None, Some((path, text))) => (path.to_owned(), Some(text)),
            (None, None) => {
                let mut cause = format!(
                    "there is no \"{name:.60}\" in the cart's folder or among the bundled libraries"
                );
                if self.failures.len() < MOST_HINTS
                    && let Some(lookalike) = Lookalike::find(self.store, &name, |listed| {
                        listed.kind == Kind::Program && !self.tried.contains(&listed.path)
                    })
                {
                    cause += &format!("; {lookalike}");
                }
                return Err(IncludeFailure { offset: 0, missing_file: Some(name), cause });
            }
        };
        if self.tried.contains(&path) {
            return Ok(());
        }
        self.tried.insert(path.clone());
        self.read(&path, bundled_text).map_err(|error| IncludeFailure {
            offset: 0,
            missing_file: None,
            cause: format!("{error:#}"),
        })
    }

    fn read(&mut self, path: &str, bundled_text: Option<&[u8]>) -> Result<()> {
        ensure!(
            self.files.len() <= INCLUDED_FILES,
            "at most {INCLUDED_FILES} files may be included"
        );
        let text = match bundled_text {
            Some(bytes) => plain::from_text(Kind::Program, bytes)?.text(),
            None => read_program_text(self.store, path)?,
        };
        ensure!(
            self.length + text.len() <= PROGRAM_CHARACTERS,
            "with its includes, a program has at most {PROGRAM_CHARACTERS} characters"
        );
        self.length += text.len();
        self.files.push(SourceFile::new(path, text.into()));
        Ok(())
    }
}

/// The offset of each line that is an include.
fn include_lines(text: &[u16]) -> impl Iterator<Item = usize> {
    let lines = text.split(|&unit| unit == LF || unit == CR);
    let includes = lines.filter(|line| included_name(line).is_some());
    includes.filter_map(|line| text.element_offset(&line[0]))
}

pub(super) fn included_name(line: &[u16]) -> Option<String> {
    const DIRECTIVE: &str = "'#INCLUDE";
    let indent = line.iter().take_while(|&&unit| is_space(unit)).count();
    if !line[indent..].starts_with(&[b'\''.into(), b'#'.into()]) {
        return None;
    }
    let line = String::from_utf16_lossy(&line[indent..]);
    let (directive, rest) = line.split_at_checked(DIRECTIVE.len())?;
    let quoted = rest.trim().strip_prefix('"')?;
    let (name, after) = quoted.split_once('"').unwrap_or((quoted, ""));
    let is_alone = after.is_empty() || after.trim_start().starts_with('\'');
    (directive.eq_ignore_ascii_case(DIRECTIVE) && is_alone).then(|| name.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cart::MemoryFolder;

    fn source(files: &[(&'static str, &'static str)]) -> Result<Source, Error> {
        let folder: MemoryFolder =
            files.iter().map(|&(path, text)| (path, text.as_bytes())).collect();
        Cart::open("main", Rc::new(folder), None).unwrap().source()
    }

    #[test]
    fn each_file_is_inserted_once() {
        let source = source(&[
            ("main.prg", "A\n'#INCLUDE \"b.prg\"\n  '#include \"Parts\\C.PRG\" 'again\nD"),
            ("b.prg", "'#INCLUDE \"main.prg\"\r\n'#INCLUDE \"parts/c.prg\"\r\nB"),
            ("parts/c.prg", "C '#INCLUDE \"not alone\""),
        ]);
        let text = String::from_utf16_lossy(source.unwrap().text());
        assert_eq!(text, "A\nC '#INCLUDE \"not alone\"\nB\nD\n");
    }

    #[test]
    fn a_missing_file_is_reported_at_the_line_that_asks_for_it() {
        let files =
            [("main.prg", "\n'#INCLUDE \"b\""), ("b.prg", "\n\n'#INCLUDE \"../main.prg\"\nX")];
        let error = source(&files).err().unwrap();
        assert_eq!((error.kind, error.location.slot_line()), (ErrorKind::LoadFailed, 2));
        assert_eq!(error.location.to_string(), "b.prg:3");
    }
}
