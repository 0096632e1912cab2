//! Places in files, as an editor counts them.

use crate::basic::{CR, LF, Location, Source};

/// Lines and columns count from 0, and columns count characters.
#[derive(Clone, Debug, PartialEq)]
pub struct FilePosition {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl From<&Location> for FilePosition {
    fn from(location: &Location) -> FilePosition {
        Locator::new(&location.source).position(location.offset)
    }
}

/// Turns offsets into positions. Given in rising order, they take linear time even on one long line.
pub(super) struct Locator<'a> {
    source: &'a Source,
    last_offset: usize,
    last_column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a Source) -> Locator<'a> {
        Locator { source, last_offset: 0, last_column: 0 }
    }

    pub fn position(&mut self, offset: usize) -> FilePosition {
        if offset < self.last_offset {
            *self = Locator::new(self.source);
        }
        let passed = &self.source.text()[self.last_offset..offset];
        self.last_column = match passed.iter().rposition(|&unit| unit == LF || unit == CR) {
            Some(line_end) => count_characters(&passed[line_end + 1..]),
            None => self.last_column + count_characters(passed),
        };
        self.last_offset = offset;
        let (file, offset_in_file) = self.source.origin(offset);
        let file = &self.source.files()[file];
        let line = file.line_at(offset_in_file) - 1;
        FilePosition { file: file.name.clone(), line, column: self.last_column }
    }
}

fn count_characters(units: &[u16]) -> usize {
    char::decode_utf16(units.iter().copied()).count()
}
