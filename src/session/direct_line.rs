//! Reads a line of DIRECT mode: the commands that the session carries out, and the statements between them.

use std::ops::Range;

use crate::basic::lexer::{self, Token, TokenKind};
use crate::basic::{SLOTS, units};

#[derive(Debug, PartialEq)]
pub enum DirectCommand {
    List(ListTarget),
    Load(String),
    SaveAs(String),
    Save,
    New,
    Run,
    Cont,
    /// RUN of another slot, which the machine carries out.
    RunSlot,
    /// Statements, CLEAR or NEW of another slot, which the machine carries out.
    Execute,
}

#[derive(Debug, PartialEq)]
pub enum ListTarget {
    Editor,
    Error,
    Line { slot: usize, line: usize },
    Malformed,
}

/// The commands of a line such as `ACLS:RUN`, each with its text. Neighbouring statements stay together.
pub fn parse(line: &str) -> Vec<(DirectCommand, String)> {
    let text = units(line);
    let tokens: Vec<Token> =
        lexer::tokens(&text).filter(|it| it.kind != TokenKind::Comment).collect();
    let spell = |range: Range<usize>| String::from_utf16_lossy(&text[range]);
    let line_end = tokens.last().map_or(0, |last| last.end);

    // `None` is a run of ordinary statements.
    let mut parts: Vec<(Option<DirectCommand>, Range<usize>)> = Vec::new();
    let mut open_loops = 0;
    for statement in tokens.split(|token| token.kind == TokenKind::Mark(b':')) {
        let (Some(first), Some(last)) = (statement.first(), statement.last()) else { continue };
        let word = spell(first.start..first.end).to_ascii_uppercase();
        open_loops += match word.as_str() {
            "FOR" | "WHILE" | "REPEAT" => 1,
            "NEXT" | "WEND" | "UNTIL" => -1,
            _ => 0,
        };
        let is_assignment =
            matches!(statement.get(1), Some(Token { kind: TokenKind::Mark(b'=' | b'['), .. }));
        let may_be_command = open_loops == 0 && !is_assignment;
        // An IF takes the rest of the line, as does `LIST 1:20`.
        let takes_the_rest = word == "IF" || word == "LIST" && may_be_command;
        let end = if takes_the_rest { line_end } else { last.end };

        let command = command(&word, spell(first.end..end).trim()).filter(|_| may_be_command);
        match (command, parts.last_mut()) {
            (None, Some((None, statements))) => statements.end = end,
            (command, _) => parts.push((command, first.start..end)),
        }
        if takes_the_rest {
            break;
        }
    }
    let parts = parts.into_iter();
    parts
        .map(|(command, range)| (command.unwrap_or(DirectCommand::Execute), spell(range)))
        .collect()
}

fn command(word: &str, argument: &str) -> Option<DirectCommand> {
    Some(match (word, argument) {
        ("LIST", _) => DirectCommand::List(list_target(argument)),
        ("LOAD", _) => DirectCommand::Load(program_file(argument)?),
        ("SAVE", "") => DirectCommand::Save,
        ("SAVE", _) => DirectCommand::SaveAs(program_file(argument)?),
        ("NEW", "" | "0") => DirectCommand::New,
        ("RUN", "" | "0") => DirectCommand::Run,
        ("RUN", _) => DirectCommand::RunSlot,
        ("CONT", "") => DirectCommand::Cont,
        ("NEW" | "CONT" | "CLEAR", _) => DirectCommand::Execute,
        _ => return None,
    })
}

/// What follows `LIST`: nothing, `12`, `1:12` or `ERR`.
fn list_target(argument: &str) -> ListTarget {
    let (slot, line) = argument.split_once(':').unwrap_or(("0", argument));
    let number = |text: &str| if text.is_empty() { Ok(1) } else { text.trim().parse::<usize>() };
    match (number(slot), number(line)) {
        _ if argument.is_empty() => ListTarget::Editor,
        _ if argument.eq_ignore_ascii_case("ERR") => ListTarget::Error,
        (Ok(slot @ ..SLOTS), Ok(line)) => ListTarget::Line { slot, line },
        _ => ListTarget::Malformed,
    }
}

/// The file that `LOAD "NAME"` or `SAVE "PRG0:NAME"` names, if it is slot 0's program.
fn program_file(argument: &str) -> Option<String> {
    let quoted = argument.strip_prefix('"')?;
    let (name, rest) = quoted.split_once('"').unwrap_or((quoted, ""));
    let (resource, name) = name.split_once(':').unwrap_or(("PRG", name));
    let is_slot_0 = ["PRG", "PRG0"].iter().any(|it| it.eq_ignore_ascii_case(resource));
    let is_plain = !name.is_empty() && !name.contains(['/', '\\', ':']) && !name.starts_with('.');
    let is_literal = rest.trim().is_empty() || rest.trim().starts_with(',');
    (is_slot_0 && is_plain && is_literal).then(|| name.to_owned())
}
