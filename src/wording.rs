//! Counts and lists in messages.

use std::borrow::Borrow;

/// Such as `1 frame` or `2 frames`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Such as `A, B and 3 more`, naming at most `most`.
pub fn first_few(names: &[impl Borrow<str>], most: usize) -> String {
    match names.split_at(names.len().min(most)) {
        (all, []) => all.join(", "),
        (named, rest) => format!("{} and {} more", named.join(", "), rest.len()),
    }
}

/// A size that may have been cut off at `usize::MAX`. It reads the same where that has 32 bits.
pub fn capped_size(size: usize) -> String {
    if size < u32::MAX as usize { size.to_string() } else { "over 4 billion".into() }
}
