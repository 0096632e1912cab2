//! Picks the prompt's own commands out of a typed line.

use crate::basic::lexer::{self, Token, TokenKind};
use crate::basic::units;

/// The file that `LOAD "NAME"` or `SAVE "PRG0:NAME"` names, if it is slot 0's program.
pub fn program_file(argument: &str) -> Option<String> {
    let (name, rest) =
        argument.strip_prefix('"').map(|it| it.split_once('"').unwrap_or((it, "")))?;
    let (resource, name) = name.split_once(':').unwrap_or(("PRG", name));
    let is_slot_0 = ["PRG", "PRG0"].iter().any(|it| it.eq_ignore_ascii_case(resource));
    let is_plain = !name.is_empty() && !name.contains(['/', '\\', ':']) && !name.starts_with('.');
    let is_literal = rest.trim().is_empty() || rest.trim().starts_with(',');
    (is_slot_0 && is_plain && is_literal).then(|| name.to_owned())
}

/// A line in pieces, so that each command of the prompt's own stands alone: `ACLS:RUN`.
/// It has no comment, and its other statements stay together.
pub fn parts(line: &str) -> Vec<String> {
    let text = units(line);
    let tokens: Vec<Token> =
        lexer::tokens(&text).filter(|it| it.kind != TokenKind::Comment).collect();
    let spell = |start, end| String::from_utf16_lossy(&text[start..end]);
    let (mut parts, mut start, mut open_loops) = (Vec::new(), None, 0);
    for statement in tokens.split(|token| token.kind == TokenKind::Mark(b':')) {
        let (Some(first), Some(last)) = (statement.first(), statement.last()) else { continue };
        let word = spell(first.start, first.end).to_ascii_uppercase();
        let is_assignment =
            matches!(statement.get(1), Some(Token { kind: TokenKind::Mark(b'=' | b'['), .. }));
        open_loops += match word.as_str() {
            "FOR" | "WHILE" | "REPEAT" => 1,
            "NEXT" | "WEND" | "UNTIL" => -1,
            _ => 0,
        };
        let is_own = open_loops == 0
            && match word.as_str() {
                "RUN" | "CONT" | "NEW" | "CLEAR" | "LIST" => !is_assignment,
                "LOAD" | "SAVE" => program_file(spell(first.end, last.end).trim()).is_some(),
                _ => false,
            };
        if is_own {
            start = None;
        } else if start.is_some() {
            parts.pop();
        }
        let from = start.unwrap_or(first.start);
        // An IF takes the rest of the line, as does `LIST 1:20`.
        if word == "IF" || word == "LIST" && is_own {
            parts.push(spell(from, tokens.last().unwrap_or(last).end));
            break;
        }
        parts.push(spell(from, last.end));
        start = (!is_own).then_some(from);
    }
    parts
}
