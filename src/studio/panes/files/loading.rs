//! Puts the BASIC that loads an asset into the program.

use crate::studio::command::Command;
use crate::studio::context::{Context, Request};
use crate::text::Buffer;

/// Adds the lines that the program lacks, and saves, so that the game takes them.
pub fn add_to_program(code: &str, context: &mut Context) {
    let project = &mut context.session.project;
    let entry = project.cart().entry.clone();
    let document = project.documents.iter_mut().find(|document| document.name == entry);
    let Some(buffer) = document.and_then(|document| document.content_mut::<Buffer>()) else {
        return;
    };
    let text = with_code(&String::from(buffer.text()), code, &buffer.line_end());
    buffer.set_text(&text);
    context.request(Request::Run(Command::Save));
}

fn is_include(line: &str) -> bool {
    line.trim_start().to_ascii_uppercase().starts_with("'#INCLUDE")
}

/// Whether a line starts with one of these words. One that is indented may be in a loop or a DEF.
fn starts_with_any(line: &str, words: &[&str]) -> bool {
    let first = line.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or("");
    words.iter().any(|word| word.eq_ignore_ascii_case(first))
}

/// Includes go below the comments at the top. The rest goes below the first ACLS, which would undo
/// it, and the loading that follows that. With no ACLS before any loop or DEF, it follows the includes.
fn with_code(program: &str, code: &str, line_end: &str) -> String {
    let mut lines = Vec::from_iter(program.split_inclusive(line_end).map(String::from));
    if let Some(last) = lines.last_mut().filter(|last| !last.ends_with(line_end)) {
        *last += line_end;
    }
    let is_new = |line: &&str| lines.iter().all(|old| !old.trim().eq_ignore_ascii_case(line));
    let (includes, statements): (Vec<_>, Vec<_>) = code
        .lines()
        .filter(is_new)
        .map(|line| format!("{line}{line_end}"))
        .partition(|it| is_include(it));

    let comments = lines.iter().take_while(|line| line.starts_with('\'')).count();
    let heading = lines.iter().rposition(|line| is_include(line)).map_or(comments, |last| last + 1);
    let begins_block = |line: &String| {
        line.starts_with('@') || starts_with_any(line, &["WHILE", "REPEAT", "DEF", "COMMON"])
    };
    let set_up = lines.iter().position(begins_block).unwrap_or(lines.len());
    let heading = if heading > set_up { comments } else { heading };
    let clears = |line: &String| starts_with_any(line, &["ACLS", "XSCREEN", "OPTION"]);
    let start = lines[..set_up].iter().rposition(clears).map_or(0, |at| at + 1).max(heading);
    let loads = lines[start..].iter().take_while(|line| starts_with_any(line, &["LOAD"])).count();
    lines.splice(start + loads..start + loads, statements);
    lines.splice(heading..heading, includes);
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_goes_after_the_screen_is_cleared_and_only_once() {
        let code = "'#INCLUDE \"maps.prg\"\nMAP_LOAD \"a\"";
        let added = with_code("'Title\nACLS\nLOAD \"GRP4:B\"\nWHILE 1\nACLS\nWEND", code, "\n");
        let expected = "'Title\n'#INCLUDE \"maps.prg\"\nACLS\nLOAD \"GRP4:B\"\nMAP_LOAD \"a\"\nWHILE 1\nACLS\nWEND\n";
        assert_eq!(added, expected);
        assert_eq!(with_code(&added, code, "\n"), expected);
        assert_eq!(with_code("", code, "\r\n"), "'#INCLUDE \"maps.prg\"\r\nMAP_LOAD \"a\"\r\n");
    }
}
