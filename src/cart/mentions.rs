//! The files that a program's text names.

use super::{FileName, Reference};
use crate::basic::lexer::{Token, TokenKind, tokens};

/// A string that names a file of the program's own project.
pub struct Mention {
    pub name: FileName,
    /// Whether more is added to it, as in `"DAT:MAP"+STR$(N)`.
    pub is_start: bool,
}

/// Every string that has a resource, such as `"GRP4:SHEET"`, or that follows LOAD, EXEC or USE.
pub fn mentions(program: &[u16]) -> Vec<Mention> {
    let tokens: Vec<Token> = tokens(program).collect();
    let text = |at: usize| {
        let token = tokens.get(at);
        token.map(|it| String::from_utf16_lossy(&program[it.start..it.end])).unwrap_or_default()
    };
    let mention = |at: usize| {
        let reference = Reference::parse(text(at).trim_matches('"')).ok()?;
        let before = text(at.wrapping_sub(1)).to_ascii_uppercase();
        let is_file = reference.resource.is_some() || ["LOAD", "EXEC", "USE"].contains(&&*before);
        (is_file && reference.project.is_none())
            .then(|| Mention { name: reference.file, is_start: text(at + 1) == "+" })
    };
    let strings = (0..tokens.len()).filter(|&at| matches!(tokens[at].kind, TokenKind::Text));
    strings.filter_map(mention).collect()
}
