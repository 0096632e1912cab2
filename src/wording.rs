//! Counts and lists in messages.

use std::borrow::Borrow;
use std::path::Path;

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

/// Says that the user has been given a file, as in "Saved a.png", unless that cannot be known.
pub fn delivery(verb: &str, file: &Path, may_be_blocked: bool) -> String {
    let file = file.display();
    if may_be_blocked {
        format!("Asked the browser to download {file}, which the site around this frame may forbid")
    } else {
        format!("{verb} {file}")
    }
}
