//! Writing to the terminal. Text from a cart cannot steer it, and a closed pipe is no fault.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard output.
pub fn print_line(line: impl Display) {
    print(&format!("{line}\n"));
}

/// Writes to standard output.
pub fn print(text: &str) {
    // Whoever closed the pipe has read all that they wanted.
    let _ = write(text);
}

/// Writes a line to standard error.
pub fn log(line: impl Display) {
    write_log(&format!("{line}\n"));
}

/// Writes to standard error.
pub fn write_log(text: &str) {
    let _ = io::stderr().write_all(harmless(text).as_bytes());
}

/// Writes to standard output at once, and fails if nobody reads it any more.
pub fn write(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(harmless(text).as_bytes())?;
    output.flush()
}

/// Replaces each control character, other than tab and line feed, with a visible one.
pub fn harmless(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let visible = |c: char| match c {
        _ if !is_harmful(c) => c,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or('?'),
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(visible).collect()
}

/// Controls, the marks that reorder the text around them, and the two codes that XML forbids.
pub fn is_harmful(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}
