//! The file commands in a program's text, with as much of their names as the text gives.

use std::collections::BTreeSet;

use super::name::{Reference, Resource, SYSTEM_PROJECT, Space};
use crate::basic::lexer::{Keyword, Token, TokenKind, tokens};
use crate::basic::tree::Operator;
use crate::basic::{ErrorKind, Fault, Outcome};

/// How many tokens of a first argument are searched for its end.
const LONGEST_ARGUMENT: usize = 256;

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
    Files,
}

impl FileCommand {
    /// Whether it looks for a file that is there.
    pub(super) fn reads(self) -> bool {
        !matches!(self, FileCommand::Save | FileCommand::Delete)
    }
}

/// A file's name as an argument of a command.
pub struct FileUse {
    pub command: FileCommand,
    /// Where the argument starts.
    pub offset: usize,
    pub(super) end: usize,
    /// The name in upper case or, if it is computed, as much of its start as is known.
    text: String,
    /// How a computed name ends, as far as that is known.
    ending: String,
    is_whole: bool,
    /// Whether another argument follows, as a string or an array does after SAVE.
    has_data: bool,
    /// For the new name of a RENAME, the space of the old one, if that is known.
    old_space: Option<Space>,
}

/// What is known of a name whose start is computed, as in `LOAD "TXT:"+N$+".MML"`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ComputedName {
    pub space: Space,
    pub ending: String,
}

/// The error of a RENAME whose two names are of different spaces.
pub fn wrong_space_to_rename() -> Fault {
    let cause = "a text cannot become binary data, nor binary data a text";
    ErrorKind::IllegalFunctionCall.because(cause)
}

pub fn file_uses(program: &[u16]) -> Vec<FileUse> {
    commands_among(program, &Vec::from_iter(tokens(program)))
}

/// The same without the filters of FILES, which name no file, given all the program's tokens.
pub(super) fn uses_among(program: &[u16], tokens: &[Token]) -> Vec<FileUse> {
    let mut uses = commands_among(program, tokens);
    uses.retain(|it| it.command != FileCommand::Files);
    uses
}

fn commands_among(program: &[u16], tokens: &[Token]) -> Vec<FileUse> {
    let mut uses = Vec::new();
    // A DEF may take a builtin's name.
    let mut redefined = BTreeSet::new();
    for (at, token) in tokens.iter().enumerate() {
        if !matches!(token.kind, TokenKind::Name | TokenKind::Keyword(Keyword::Exec | Keyword::Use))
        {
            continue;
        }
        let Ok(command) = spelling(program, token).parse() else { continue };
        if at > 0 && tokens[at - 1].kind == TokenKind::Keyword(Keyword::Def) {
            redefined.insert(<&str>::from(command));
        }
        let rest = &tokens[at + 1..];
        let is_bracketed = rest.first().is_some_and(|token| token.kind == TokenKind::Mark(b'('));
        let (first, second) = split_argument(&rest[usize::from(is_bracketed)..]);
        let first = FileUse::new(command, program, first, second.is_some());
        let old_space = first.as_ref().and_then(FileUse::space);
        uses.extend(first);
        if let (FileCommand::Rename, Some(second)) = (command, second) {
            let new_name = FileUse::new(command, program, split_argument(second).0, false);
            uses.extend(new_name.map(|it| FileUse { old_space, ..it }));
        }
    }
    uses.retain(|it| !redefined.contains(<&str>::from(it.command)));
    uses
}

/// Whether a program can come by the name of any file: FILES lists them, and the others write new code.
pub(super) fn is_open_ended(program: &[u16], tokens: &[Token]) -> bool {
    let names = tokens.iter().filter(|token| token.kind == TokenKind::Name);
    names
        .map(|name| spelling(program, name))
        .any(|it| matches!(&*it, "FILES" | "PRGSET" | "PRGINS"))
}

fn spelling(program: &[u16], token: &Token) -> String {
    String::from_utf16_lossy(&program[token.start..token.end]).to_ascii_uppercase()
}

/// A string token's text, in upper case.
pub(super) fn string_at(program: &[u16], token: &Token) -> String {
    spelling(program, token).trim_matches('"').to_owned()
}

/// The expression that the tokens start with, and those after its comma, if one follows.
fn split_argument(tokens: &[Token]) -> (&[Token], Option<&[Token]>) {
    let mut depth = 0;
    let mut wants_operand = true;
    let mut length = 0;
    for token in tokens.iter().take(LONGEST_ARGUMENT) {
        match token.kind {
            TokenKind::Mark(b':') | TokenKind::LineEnd | TokenKind::EndOfText => break,
            TokenKind::Mark(b'(' | b'[') => depth += 1,
            TokenKind::Mark(b')' | b']') if depth > 0 => {
                depth -= 1;
                wants_operand = false;
            }
            _ if depth > 0 => {}
            TokenKind::Operator(_) => wants_operand = true,
            TokenKind::Mark(_) | TokenKind::Comment => break,
            _ if wants_operand => wants_operand = false,
            _ => break,
        }
        length += 1;
    }
    let has_comma = tokens.get(length).is_some_and(|token| token.kind == TokenKind::Mark(b','));
    (&tokens[..length], has_comma.then(|| &tokens[length + 1..]))
}

impl FileUse {
    /// `None` if the argument is no name, as when the command's word is a variable's, or in `USE 1`.
    fn new(
        command: FileCommand,
        program: &[u16],
        argument: &[Token],
        has_data: bool,
    ) -> Option<FileUse> {
        let (first, last) = (argument.first()?, argument.last()?);
        let next = argument.get(1).map(|token| token.kind);
        let may_be_slot = matches!(command, FileCommand::Exec | FileCommand::Use);
        let text = match (first.kind, next, argument.get(2)) {
            (
                TokenKind::Text,
                Some(TokenKind::Mark(b'[') | TokenKind::Operator(Operator::Multiply)),
                _,
            ) => String::new(),
            (TokenKind::Text, ..) => string_at(program, first),
            (TokenKind::Name, _, Some(format))
                if format.kind == TokenKind::Text && spelling(program, first) == "FORMAT$" =>
            {
                string_at(program, format).split('%').next()?.to_owned()
            }
            (TokenKind::Name, ..) if may_be_slot && !spelling(program, first).ends_with('$') => {
                return None;
            }
            (TokenKind::Name | TokenKind::Keyword(Keyword::Var | Keyword::Call), ..) => {
                String::new()
            }
            _ => return None,
        };
        let ending = match argument {
            [.., plus, last]
                if plus.kind == TokenKind::Operator(Operator::Add)
                    && last.kind == TokenKind::Text =>
            {
                string_at(program, last)
            }
            _ => String::new(),
        };
        let is_whole = first.kind == TokenKind::Text && next.is_none();
        Some(FileUse {
            command,
            offset: first.start,
            end: last.end,
            text,
            ending,
            is_whole,
            has_data,
            old_space: None,
        })
    }

    /// The space of its file, if the text tells that.
    fn space(&self) -> Option<Space> {
        let (resource, _) = Resource::split(&self.text).ok()?;
        resource.map(Resource::space).or(self.is_whole.then_some(Space::Text))
    }

    pub(super) fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The names that it may look for, unless a string gives the resource and the name's start.
    pub(super) fn computed_names(&self) -> Vec<ComputedName> {
        let (resource, start) = Resource::split(&self.text).unwrap_or((None, ""));
        let is_system = start.starts_with(&format!("{SYSTEM_PROJECT}/"));
        let has_start = resource.is_some() && !start.is_empty() && !start.ends_with('/');
        if self.is_whole || has_start || is_system || !self.command.reads() {
            return Vec::new();
        }
        let spaces = resource.map_or(vec![Space::Text, Space::Binary], |it| vec![it.space()]);
        let ending = self.ending.rsplit(':').next().unwrap_or_default();
        spaces.into_iter().map(|space| ComputedName { space, ending: ending.into() }).collect()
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
        if self.command == FileCommand::Files {
            return Resource::split(&self.text).map(|_| ());
        }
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
        if reference.resource.zip(self.old_space).is_some_and(|(new, old)| new.space() != old) {
            return Err(wrong_space_to_rename());
        }
        let needs_data = self.is_whole && self.command == FileCommand::Save;
        if needs_data && reference.wants_data() != self.has_data {
            return Err(Reference::wrong_data_to_save());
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
            // Arrays under computed names account for no picture, nor such texts for a program.
            (FileCommand::Save, Some(_))
                if !self.is_whole && is_data(resource) != is_data(loaded.resource) =>
            {
                false
            }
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
