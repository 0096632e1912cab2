//! What an export changes in a program's text, where egao accepts more than a 3DS does.

use super::name::Reference;
use super::store::Store;
use crate::basic::lexer::{Token, TokenKind, is_space, tokens};
use crate::basic::tree::Operator;
use crate::basic::units;

const TAB: u16 = b'\t' as u16;
const SPACE: u16 = b' ' as u16;

/// The program with plain spaces between its tokens, and with twins called by their own names.
/// `None` if nothing changes, or if the text is not BASIC, as a manual kept in a slot is not.
pub(super) fn for_3ds(store: &Store, program: &[u16]) -> Option<Vec<u16>> {
    let plain = |&unit: &u16| if is_space(unit) && unit != TAB { SPACE } else { unit };
    let mut text = Vec::with_capacity(program.len());
    let mut copied = 0;
    let mut tokens = tokens(program).peekable();
    while let Some(Token { kind, start, end }) = tokens.next() {
        let is_added_to =
            tokens.peek().is_some_and(|next| next.kind == TokenKind::Operator(Operator::Add));
        let respelt = match kind {
            TokenKind::Stray => return None,
            TokenKind::Text if !is_added_to => twin_literal(store, &program[start..end]),
            _ => None,
        };
        text.extend(program[copied..start].iter().map(plain));
        text.extend(respelt.as_deref().unwrap_or(&program[start..end]));
        copied = end;
    }
    text.extend(program[copied..].iter().map(plain));
    (text != program).then_some(text)
}

/// `"DAT:LEVEL.CSV"` for `"DAT:LEVEL"`, if that means a twin.
fn twin_literal(store: &Store, literal: &[u16]) -> Option<Vec<u16>> {
    let reference = Reference::parse(String::from_utf16_lossy(literal).trim_matches('"')).ok()?;
    let file = store.twin_for(&reference).filter(|_| reference.project.is_none())?.clone();
    Some(units(&format!("\"{}\"", Reference { file, ..reference })))
}
