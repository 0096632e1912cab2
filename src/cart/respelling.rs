//! What an export changes in a program's text, where egao accepts more than a 3DS does.

use super::file_uses::uses_among;
use super::short_names::ShortNames;
use crate::basic::lexer::{Token, TokenKind, is_space, tokens};
use crate::basic::units;

const TAB: u16 = b'\t' as u16;
const SPACE: u16 = b' ' as u16;

/// The program with plain spaces between its tokens, and with files called by their short names.
/// `None` if nothing changes, or if the text is not BASIC, as a manual kept in a slot is not.
pub(super) fn for_3ds(program: &[u16], names: &ShortNames) -> Option<Vec<u16>> {
    let tokens = Vec::from_iter(tokens(program));
    if tokens.iter().any(|token| token.kind == TokenKind::Stray) {
        return None;
    }
    let mut text = with_plain_spaces(program, &tokens);
    let lookup = names.needs_lookup().then(|| unused_def_name(program));
    let mut is_lookup_called = false;
    // Each edit is a range and its new text. One argument may hold another, so none spans an argument.
    let mut edits = Vec::new();
    for file_use in uses_among(program, &tokens) {
        let (start, end) = (file_use.offset, file_use.end);
        if let Some(reference) = file_use.reference() {
            let is_error = !file_use.command.reads() && reference.file.is_long();
            let respelt = names.respelt(&reference).filter(|_| !is_error);
            edits.extend(respelt.map(|respelt| (start..end, format!("\"{respelt}\""))));
        } else if let Some(lookup) = lookup.as_ref().filter(|_| !file_use.is_whole()) {
            let is_read = u8::from(file_use.command.reads());
            edits.push((start..start, format!(" {lookup}(")));
            edits.push((end..end, format!(",{is_read})")));
            is_lookup_called = true;
        }
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    text = edited(&text, &edits);
    if let Some(lookup) = lookup.filter(|_| is_lookup_called) {
        text.extend(units(&names.lookup(&lookup)));
    }
    (text != program).then_some(text)
}

fn with_plain_spaces(program: &[u16], tokens: &[Token]) -> Vec<u16> {
    let plain = |&unit: &u16| if is_space(unit) && unit != TAB { SPACE } else { unit };
    let mut text = Vec::from_iter(program.iter().map(plain));
    for &Token { start, end, .. } in tokens {
        text[start..end].copy_from_slice(&program[start..end]);
    }
    text
}

fn edited(text: &[u16], edits: &[(std::ops::Range<usize>, String)]) -> Vec<u16> {
    let mut new_text = Vec::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in edits {
        new_text.extend(&text[copied..range.start]);
        new_text.extend(units(replacement));
        copied = range.end;
    }
    new_text.extend(&text[copied..]);
    new_text
}

/// A program that was exported before has such a DEF already.
fn unused_def_name(program: &[u16]) -> String {
    let text = String::from_utf16_lossy(program).to_ascii_uppercase();
    let mut names = (1..).map(|number| format!("__SHORTNAME{number}$"));
    names.find(|name| !text.contains(name)).expect("a text holds only so many names")
}
