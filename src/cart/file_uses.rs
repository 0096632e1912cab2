//! The file commands in a program's text, with as much of their names as the text gives.

use super::name::{Reference, Resource, Space};
use crate::basic::Outcome;
use crate::basic::lexer::{Keyword, Token, TokenKind, tokens};
use crate::basic::tree::Operator;

/// How many tokens of a first argument are searched for its end.
const LONGEST_ARGUMENT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum FileCommand {
    Load,
    Save,
    Chkfile,
    Delete,
    Rename,
    Exec,
    Use,
}

/// A file's name as an argument of a command.
pub struct FileUse {
    pub command: FileCommand,
    /// Where the argument starts.
    pub offset: usize,
    /// The name in upper case or, if it is computed, as much of its start as is known.
    text: String,
    is_whole: bool,
    /// Whether another argument follows, as a string or an array does after SAVE.
    has_data: bool,
}

pub fn file_uses(program: &[u16]) -> Vec<FileUse> {
    let tokens = Vec::from_iter(tokens(program));
    let mut uses = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if !matches!(token.kind, TokenKind::Name | TokenKind::Keyword(Keyword::Exec | Keyword::Use))
        {
            continue;
        }
        let Ok(command) = spelling(program, token).parse() else { continue };
        let rest = &tokens[at + 1..];
        let is_bracketed = rest.first().is_some_and(|token| token.kind == TokenKind::Mark(b'('));
        let arguments = &rest[usize::from(is_bracketed)..];
        let second = after_first_argument(arguments);
        uses.extend(FileUse::new(command, program, arguments, second));
        if let (FileCommand::Rename, Some(second)) = (command, second) {
            uses.extend(FileUse::new(command, program, second, None));
        }
    }
    uses
}

fn spelling(program: &[u16], token: &Token) -> String {
    String::from_utf16_lossy(&program[token.start..token.end]).to_ascii_uppercase()
}

/// The tokens after the comma that ends the first argument, if a comma does.
fn after_first_argument(tokens: &[Token]) -> Option<&[Token]> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().take(LONGEST_ARGUMENT) {
        match token.kind {
            TokenKind::Mark(b'(' | b'[') => depth += 1,
            TokenKind::Mark(b')' | b']') => depth -= 1,
            TokenKind::Mark(b',') if depth == 0 => return Some(&tokens[at + 1..]),
            TokenKind::Mark(b':') | TokenKind::LineEnd => break,
            _ => {}
        }
    }
    None
}

impl FileUse {
    /// `None` if no argument starts the tokens, as when the command's word is a variable's name.
    fn new(
        command: FileCommand,
        program: &[u16],
        tokens: &[Token],
        second: Option<&[Token]>,
    ) -> Option<FileUse> {
        let first = tokens.first()?;
        let literal = |token: &Token| spelling(program, token).trim_matches('"').to_owned();
        let next = tokens.get(1).map(|token| token.kind);
        let text = match (first.kind, next, tokens.get(2)) {
            (
                TokenKind::Text,
                Some(TokenKind::Mark(b'[') | TokenKind::Operator(Operator::Multiply)),
                _,
            ) => String::new(),
            (TokenKind::Text, ..) => literal(first),
            (TokenKind::Name, _, Some(format))
                if format.kind == TokenKind::Text && spelling(program, first) == "FORMAT$" =>
            {
                literal(format).split('%').next()?.to_owned()
            }
            (TokenKind::Name | TokenKind::Keyword(Keyword::Var | Keyword::Call), ..) => {
                String::new()
            }
            _ => return None,
        };
        let is_whole = first.kind == TokenKind::Text
            && !matches!(next, Some(TokenKind::Operator(_) | TokenKind::Mark(b'[')));
        Some(FileUse { command, offset: first.start, text, is_whole, has_data: second.is_some() })
    }

    /// The file, if the text gives its whole name.
    pub fn reference(&self) -> Option<Reference> {
        Reference::parse(&self.text).ok().filter(|_| self.is_whole)
    }

    pub fn loads(&self) -> bool {
        matches!(self.command, FileCommand::Load | FileCommand::Exec | FileCommand::Use)
    }

    /// The error that the name is sure to give, however a computed one goes on.
    pub fn check(&self, current_project: &str) -> Outcome {
        let reference = match Reference::parse(&self.text) {
            _ if !self.is_whole && !self.text.contains(':') => return Ok(()),
            Err(fault) if !self.is_whole => {
                Reference::parse(&format!("{}A", self.text)).map_err(|_| fault)?
            }
            parsed => parsed?,
        };
        if matches!(self.command, FileCommand::Save | FileCommand::Delete | FileCommand::Rename) {
            reference.check_writable(current_project)?;
        }
        match self.command {
            FileCommand::Load | FileCommand::Save => reference.checked_resource().map(|_| ()),
            FileCommand::Exec | FileCommand::Use => reference.program_slot().map(|_| ()),
            _ => Ok(()),
        }
    }

    /// How sure it is that this use writes the file that a reference loads.
    pub(super) fn writes(&self, loaded: &Reference) -> Written {
        let Ok((resource, path)) = Resource::split(&self.text) else { return Written::Never };
        let start = path.rsplit('/').next().unwrap_or(path);
        let is_data = |resource| matches!(resource, Some(Resource::Text | Resource::Array));
        let fits = match (self.command, resource) {
            (FileCommand::Save | FileCommand::Rename, Some(resource)) => {
                resource.space() == loaded.file.space
            }
            (FileCommand::Save, None) if self.text.is_empty() => {
                self.has_data == is_data(loaded.resource)
            }
            (FileCommand::Save, None) => loaded.file.space == Space::Text,
            (FileCommand::Rename, None) => !self.text.is_empty(),
            _ => false,
        };
        match loaded.file.name().strip_prefix(start) {
            Some(rest) if fits && self.is_whole && rest.is_empty() => Written::Surely,
            Some(_) if !fits || self.is_whole => Written::Never,
            Some(_) if start.is_empty() => Written::Perhaps,
            Some(_) => Written::Surely,
            None => Written::Never,
        }
    }
}

/// Whether a program writes a file, from least to most sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Written {
    Never,
    /// It saves files of that kind, under names that it computes.
    Perhaps,
    Surely,
}
