//! Writing to the terminal. Text from a cart cannot steer it, and a closed pipe is no fault.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard output.
pub fn say(line: impl Display) {
    // Whoever closed the pipe has read all that they wanted.
    let _ = write(&format!("{line}\n"));
}

/// Writes a line to standard error.
pub fn notice(line: impl Display) {
    let _ = io::stderr().write_all(harmless(&format!("{line}\n")).as_bytes());
}

/// Writes to standard output at once.
pub fn write(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(harmless(text).as_bytes())?;
    output.flush()
}

/// Replaces each control character, other than tab and line feed, with a visible one.
pub fn harmless(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let visible = |c: char| match c {
        '\n' | '\t' => c,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or(c),
        // The second and third ranges reorder the text around them.
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => c,
    };
    text.chars().map(visible).collect()
}
