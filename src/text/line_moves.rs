//! Where the lines of one version of a text are in another.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

/// Lines are counted from 0.
pub struct LineMoves {
    diff: Vec<DiffOp>,
    new_line_count: usize,
}

impl LineMoves {
    pub fn between(old: &str, new: &str) -> LineMoves {
        let new_lines = lines(new);
        let diff = capture_diff_slices(Algorithm::Myers, &lines(old), &new_lines);
        LineMoves { diff, new_line_count: new_lines.len() }
    }

    /// A changed line stays among the lines that replace it, and a deleted one goes to the next.
    pub fn new_line(&self, line: usize) -> usize {
        let moved = match self.part_with(line).map(DiffOp::as_tag_tuple) {
            Some((DiffTag::Delete, _, new)) => new.start,
            Some((_, old, new)) => (new.start + line - old.start).min(new.end - 1),
            None => line,
        };
        moved.min(self.new_line_count - 1)
    }

    /// Whether a line has been changed or deleted.
    pub fn is_edited(&self, line: usize) -> bool {
        self.part_with(line).is_some_and(|part| part.tag() != DiffTag::Equal)
    }

    fn part_with(&self, line: usize) -> Option<&DiffOp> {
        self.diff.iter().find(|part| part.old_range().contains(&line))
    }
}

/// Lines end in LF, CRLF or CR.
fn lines(text: &str) -> Vec<&str> {
    text.split("\r\n").flat_map(|part| part.split(['\r', '\n'])).collect()
}
