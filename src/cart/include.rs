//! `'#INCLUDE "name.prg"`, which inserts a file once. To a 3DS the line is a comment.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::limits::{INCLUDED_FILES, PROGRAM_CHARACTERS};
use super::open::{find_program, read_program};
use super::slot::Slot;
use super::store::Store;
use super::{Kind, bundled, plain};
use crate::basic::{Error, ErrorKind, Location, Source, SourceFile};

/// An include that cannot be read is error 46, at its line.
pub(super) fn expand(store: &Store, program: &Slot, slot: usize) -> Result<Source, Error> {
    let own = SourceFile::new(&program.path, program.text().into());
    let mut expansion =
        Expansion { store, length: own.text.len(), files: vec![own], ranges: vec![] };
    let outcome = expansion.insert(0);
    let source = Source::assemble(expansion.files, expansion.ranges);
    match outcome {
        Ok(()) => Ok(source),
        Err((line_length, error)) => {
            let offset = source.text().len() - line_length;
            let location = Location { source: Rc::new(source), offset, slot, routine: None };
            Err(ErrorKind::LoadFailed.because(format!("{error:#}")).at(location))
        }
    }
}

struct Expansion<'a> {
    store: &'a Store,
    files: Vec<SourceFile>,
    ranges: Vec<(usize, Range<usize>)>,
    length: usize,
}

impl Expansion<'_> {
    /// After a failure the ranges end with the line at fault, whose length is given.
    fn insert(&mut self, file: usize) -> Result<(), (usize, anyhow::Error)> {
        let (text, lines) = (self.files[file].text.clone(), self.files[file].line_count());
        let mut start = 0;
        for line in 1..=lines {
            let range = self.files[file].line_range(line);
            let Some(name) = included_name(&text[range.clone()]) else { continue };
            match self.add_file(&name) {
                Ok(added) => {
                    self.ranges.push((file, start..range.start));
                    added.map_or(Ok(()), |added| self.insert(added))?;
                }
                Err(error) => {
                    self.ranges.push((file, start..range.end));
                    return Err((range.len(), error));
                }
            }
            start =
                if line < lines { self.files[file].line_range(line + 1).start } else { text.len() };
        }
        self.ranges.push((file, start..text.len()));
        Ok(())
    }

    /// The index of the file, unless it is included already.
    fn add_file(&mut self, name: &str) -> Result<Option<usize>> {
        let own =
            find_program(self.store, name).or_else(|| self.store.locate(&format!("lib/{name}")));
        let library = bundled::library(name);
        let path = own.as_deref().or(library.map(|(path, _)| path)).with_context(|| {
            format!(
                "there is no \"{name:.60}\" in the cart's folder or among the bundled libraries"
            )
        })?;
        if self.files.iter().any(|file| file.name == path) {
            return Ok(None);
        }
        ensure!(
            self.files.len() <= INCLUDED_FILES,
            "at most {INCLUDED_FILES} files may be included"
        );
        let text = match library.filter(|_| own.is_none()) {
            Some((_, bytes)) => plain::from_text(Kind::Program, bytes)?.text(),
            None => read_program(self.store, path)?.text(),
        };
        self.length += text.len();
        ensure!(
            self.length <= PROGRAM_CHARACTERS,
            "with its includes, a program has at most {PROGRAM_CHARACTERS} characters"
        );
        self.files.push(SourceFile::new(path, text.into()));
        Ok(Some(self.files.len() - 1))
    }
}

pub(super) fn included_name(line: &[u16]) -> Option<String> {
    const DIRECTIVE: &str = "'#INCLUDE";
    let indent = line.iter().take_while(|&&unit| matches!(unit, 9 | 32)).count();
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
    use crate::cart::{Cart, MemoryFolder};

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
