//! A program's text, and the way back from a place in it to a file and line.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

pub const LF: u16 = b'\n' as u16;
pub const CR: u16 = b'\r' as u16;

/// Rust text as BASIC's 16-bit units.
pub fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

pub struct SourceFile {
    pub name: String,
    pub text: Rc<[u16]>,
    line_starts: Vec<usize>,
}

impl SourceFile {
    /// Lines end in LF, CRLF or CR.
    pub fn new(name: &str, text: Rc<[u16]>) -> SourceFile {
        let ends_line =
            |&at: &usize| text[at] == LF || text[at] == CR && text.get(at + 1) != Some(&LF);
        let line_starts =
            std::iter::once(0).chain((0..text.len()).filter(ends_line).map(|at| at + 1)).collect();
        SourceFile { name: name.into(), text, line_starts }
    }

    /// The line that holds an offset, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts[line - 1]
    }

    /// Where a line lies in the text, without its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = self.line_start(line);
        let units = self.text[start..].iter().take_while(|&&unit| unit != LF && unit != CR);
        start..start + units.count()
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }
}

/// The text that is compiled: spans of a slot's own file and of those that it includes.
pub struct Source {
    text: Vec<u16>,
    files: Vec<SourceFile>,
    spans: Vec<SourceSpan>,
}

struct SourceSpan {
    start: usize,
    file: usize,
    start_in_file: usize,
}

impl Source {
    /// Whether two sources have the same text, from the same files.
    pub fn is_same_as(&self, other: &Source) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.files().iter().map(|it| (&it.name, &it.text)));
        self.text() == other.text() && ours.eq(theirs)
    }

    /// A text that includes nothing.
    pub fn plain(name: &str, text: &[u16]) -> Source {
        Source::assemble(vec![SourceFile::new(name, text.into())], [(0, 0..text.len())])
    }

    /// A line typed at the prompt.
    pub fn direct(line: &[u16]) -> Source {
        Source::plain("prompt", line)
    }

    /// Joins ranges of `files`, each given with its file's index. File 0 is the slot's own text.
    /// A span that does not end a line gets a line end, unless it is the last.
    pub fn assemble(
        files: Vec<SourceFile>,
        ranges: impl IntoIterator<Item = (usize, Range<usize>)>,
    ) -> Source {
        let mut text = Vec::new();
        let mut spans = vec![SourceSpan { start: 0, file: 0, start_in_file: 0 }];
        for (file, range) in ranges {
            if text.last().is_some_and(|&last| last != LF) {
                text.push(LF);
            }
            spans.push(SourceSpan { start: text.len(), file, start_in_file: range.start });
            text.extend_from_slice(&files[file].text[range]);
        }
        Source { text, files, spans }
    }

    pub fn text(&self) -> &[u16] {
        &self.text
    }

    /// For changing what is compiled, while messages go on showing the files as they are.
    pub(super) fn text_mut(&mut self) -> &mut [u16] {
        &mut self.text
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    fn span_at(&self, offset: usize) -> usize {
        self.spans.partition_point(|span| span.start <= offset) - 1
    }

    /// The reverse of [`origin`](Self::origin). The line of an `'#INCLUDE` has no place in the text.
    pub fn offset_of(&self, file: usize, in_file: usize) -> Option<usize> {
        let has_begun = |span: &SourceSpan| span.file == file && span.start_in_file <= in_file;
        let index = self.spans.iter().rposition(has_begun)?;
        let offset = self.spans[index].start + in_file - self.spans[index].start_in_file;
        let end = self.spans.get(index + 1).map_or(self.text.len() + 1, |next| next.start);
        (offset < end).then_some(offset)
    }

    /// The index of the file that an offset came from, and the offset within that file.
    pub fn origin(&self, offset: usize) -> (usize, usize) {
        let span = &self.spans[self.span_at(offset)];
        let in_file = span.start_in_file + offset - span.start;
        (span.file, in_file.min(self.files[span.file].text.len()))
    }
}

/// A place in a compiled text.
#[derive(Clone)]
pub struct Location {
    pub source: Rc<Source>,
    pub offset: usize,
    pub slot: usize,
    /// The DEF that it lies in.
    pub routine: Option<Rc<str>>,
}

impl Location {
    pub fn start_of(source: Rc<Source>) -> Location {
        Location { source, offset: 0, slot: 0, routine: None }
    }

    pub fn file(&self) -> &SourceFile {
        &self.source.files[self.source.origin(self.offset).0]
    }

    /// The line within [`file`](Self::file), counted from 1.
    pub fn line(&self) -> usize {
        self.file().line_at(self.source.origin(self.offset).1)
    }

    /// The text of that line, and how many of its units come before this place.
    pub fn line_text(&self) -> (&[u16], usize) {
        let range = self.file().line_range(self.line());
        let column = (self.source.origin(self.offset).1 - range.start).min(range.len());
        (&self.file().text[range], column)
    }

    /// The line in the slot's own text, as ERRLINE gives it. For a place in an included file, this is
    /// the line of the `'#INCLUDE`.
    pub fn slot_line(&self) -> usize {
        let spans = &self.source.spans;
        let index = self.source.span_at(self.offset);
        let offset = match spans[..=index].iter().rposition(|span| span.file == 0) {
            Some(own) if own < index => {
                spans[own].start_in_file + spans[own + 1].start - spans[own].start
            }
            _ => self.source.origin(self.offset).1,
        };
        self.source.files[0].line_at(offset)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file().name, self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
