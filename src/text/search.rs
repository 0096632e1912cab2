//! Finding and replacing in a buffer, in any letter case.

use std::ops::Range;

use super::{Buffer, EditKind, Way};

/// Where `needle` is in `text`, in bytes.
pub fn find_all(text: &str, needle: &str) -> Vec<Range<usize>> {
    if needle.is_empty() {
        return Vec::new();
    }
    let text = text.to_ascii_uppercase();
    text.match_indices(&needle.to_ascii_uppercase()).map(|(at, _)| at..at + needle.len()).collect()
}

impl Buffer {
    /// Selects the first match at or after a place, or the last one before it, going round the end.
    /// Returns its index, and how many matches there are.
    pub fn select_match(&mut self, needle: &str, from: usize, way: Way) -> Option<(usize, usize)> {
        let text = self.text();
        let all = find_all(&String::from(text), needle);
        let from = text.char_to_byte(from);
        let after = all.partition_point(|found| found.start < from);
        let index = (after + all.len())
            .saturating_sub(usize::from(way == Way::Back))
            .checked_rem(all.len())?;
        self.select(text.byte_to_char(all[index].start)..text.byte_to_char(all[index].end));
        Some((index, all.len()))
    }

    /// Replaces every match as one step of undo, and returns how many there were.
    pub fn replace_all(&mut self, needle: &str, with: &str) -> usize {
        let old = String::from(self.text());
        let all = find_all(&old, needle);
        let (Some(first), Some(last)) = (all.first(), all.last()) else { return 0 };
        let between = all.windows(2).flat_map(|pair| [&old[pair[0].end..pair[1].start], with]);
        let new: String = [with].into_iter().chain(between).collect();
        let span = self.text().byte_to_char(first.start)..self.text().byte_to_char(last.end);
        self.replace(span, &new, EditKind::Single);
        all.len()
    }
}
