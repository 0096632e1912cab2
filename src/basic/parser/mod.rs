//! Turns text into a [`Program`] in one pass, binding each name by its place as SmileBASIC does.

mod blocks;
mod branches;
mod cursor;
mod defs;
mod expression;
mod loops;
mod recovery;
mod scope;
mod statement;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use self::blocks::Block;
use self::cursor::Cursor;
use super::error::{Error, ErrorKind, Fault};
use super::lexer::TokenKind;
use super::source::Source;
use super::table::Catalog;
use super::tree::{Action, Datum, Header, Name, Program, Routine, Scope, Statement};
use super::{habits, pasted};

/// Only so many errors get advice, since finding it looks at every variable or at the whole line.
const ERRORS_WITH_HINTS: usize = 100;

/// An error, and the offset that it points at.
struct Mistake {
    fault: Fault,
    at: usize,
}

impl Mistake {
    fn new(kind: ErrorKind, cause: impl Into<String>, at: usize) -> Mistake {
        Mistake { fault: kind.because(cause), at }
    }
}

type Parsed<T = ()> = Result<T, Mistake>;

/// What a line at the prompt holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direct {
    Statements,
    Expression,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OnError {
    Stop,
    Recover,
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    catalog: &'a Catalog,
    slot: usize,
    direct: Option<Direct>,

    globals: Rc<Scope>,
    /// The routine being read.
    routine: Routine,
    /// The main code, set aside while a DEF is being read.
    main: Option<Routine>,
    defs: Vec<Rc<Routine>>,
    routine_by_name: HashMap<Name, usize>,
    data: Vec<Datum>,
    strict: bool,
    defint: bool,

    /// The open blocks, outermost first.
    blocks: Vec<Block>,
    /// The indices in `blocks` of the open loops.
    loops: Vec<usize>,
    /// The offset of the last NEXT or END that an open block kept from closing anything.
    last_passed_closer: usize,
    /// The offset of the line's first token.
    line_start: usize,
    statement_start: usize,
    /// The work that the statement being read costs so far.
    weight: u32,
    /// How deeply nested the expression being read is.
    depth: usize,

    on_error: OnError,
    errors: Vec<Error>,
    /// See [`Recovered::unsure_names`].
    unsure_names: HashSet<Name>,
    /// Whether the DEF being read has an error in its header's line.
    has_broken_header: bool,
    /// The variables found undeclared, each with the DEF in which it was last found.
    undeclared: HashMap<Name, Option<Name>>,
}

/// What the parser makes of a text when it goes on after errors.
pub struct Recovered {
    /// The statements that could be read. It is fit to examine, but not to run.
    pub program: Program,
    /// In the order in which they were found, so the first is the one that [`parse`] gives.
    pub errors: Vec<Error>,
    /// The names that the text mentions.
    pub names: HashSet<Name>,
    /// The names whose declarations an error may have hidden.
    pub unsure_names: HashSet<Name>,
}

/// Parses the text of a slot, as far as its first error.
pub fn parse(source: &Rc<Source>, slot: usize, catalog: &Catalog) -> Result<Program, Error> {
    let mut parser = Parser { slot, ..Parser::new(source, catalog) };
    parser.text().map_err(|mistake| pasted::explain(parser.locate(mistake)))?;
    Ok(parser.into_program())
}

/// Parses the whole of a text, whatever errors it has.
pub fn parse_with_recovery(source: &Rc<Source>, catalog: &Catalog) -> Recovered {
    let mut parser = Parser { on_error: OnError::Recover, ..Parser::new(source, catalog) };
    if let Err(mistake) = parser.text() {
        parser.errors.push(parser.locate(mistake));
    }
    Recovered {
        errors: std::mem::take(&mut parser.errors),
        names: std::mem::take(&mut parser.cursor.names),
        unsure_names: std::mem::take(&mut parser.unsure_names),
        program: parser.into_program(),
    }
}

/// Parses a line at the prompt, which sees the program's globals. Statements may add to them.
pub(super) fn parse_direct(
    source: &Rc<Source>,
    direct: Direct,
    program: &Program,
    locals: Scope,
    catalog: &Catalog,
) -> Result<(Routine, Rc<Scope>), Error> {
    let mut parser = Parser {
        direct: Some(direct),
        globals: program.globals.clone(),
        defint: program.defint,
        ..Parser::new(source, catalog)
    };
    parser.routine.header.parameters = locals.variables.len();
    parser.routine.locals = locals;
    let parsed = match direct {
        Direct::Statements => parser.text(),
        Direct::Expression => parser.lone_expression(),
    };
    parsed.map_err(|mistake| parser.locate(mistake))?;
    Ok((parser.routine, parser.globals))
}

fn new_routine(source: &Rc<Source>, name: Option<Name>, at: usize) -> Routine {
    Routine {
        name,
        source: source.clone(),
        at: at as u32,
        header: Header::default(),
        locals: Scope::default(),
        body: Vec::new(),
        labels: HashMap::default(),
    }
}

impl<'a> Parser<'a> {
    fn new(source: &'a Rc<Source>, catalog: &'a Catalog) -> Parser<'a> {
        let cursor = Cursor::new(source.text());
        Parser {
            line_start: cursor.token.start,
            cursor,
            catalog,
            slot: 0,
            direct: None,
            globals: Rc::default(),
            routine: new_routine(source, None, 0),
            main: None,
            defs: Vec::new(),
            routine_by_name: HashMap::default(),
            data: Vec::new(),
            strict: false,
            defint: false,
            blocks: Vec::new(),
            loops: Vec::new(),
            last_passed_closer: 0,
            statement_start: 0,
            weight: 0,
            depth: 0,
            on_error: OnError::Stop,
            errors: Vec::new(),
            unsure_names: HashSet::default(),
            has_broken_header: false,
            undeclared: HashMap::default(),
        }
    }

    fn into_program(self) -> Program {
        Program {
            source: self.routine.source.clone(),
            globals: self.globals,
            routines: std::iter::once(Rc::new(self.routine)).chain(self.defs).collect(),
            routine_by_name: Rc::new(self.routine_by_name),
            data: self.data.into(),
            defint: self.defint,
        }
    }

    fn locate(&self, mistake: Mistake) -> Error {
        let mut error = mistake.fault.at(self.routine.location(self.slot, mistake.at as u32));
        if self.errors.len() < ERRORS_WITH_HINTS {
            habits::explain(&mut error);
        }
        error
    }

    fn text(&mut self) -> Parsed {
        loop {
            self.begin_statement();
            match self.cursor.token.kind {
                TokenKind::EndOfText => break,
                TokenKind::LineEnd => {
                    self.close_single_line_ifs();
                    self.cursor.advance();
                    self.line_start = self.cursor.token.start;
                }
                // A colon may not start a line.
                TokenKind::Mark(b':') if self.statement_start != self.line_start => {
                    self.cursor.advance();
                }
                _ => {
                    if let Err(mistake) = self.statement() {
                        self.recover(mistake)?;
                    }
                }
            }
        }
        self.close_remaining_blocks()?;
        self.emit(Action::Leave);
        Ok(())
    }

    fn lone_expression(&mut self) -> Parsed {
        self.strict = true;
        self.routine.header.is_function = true;
        let value = self.expression()?;
        if self.cursor.token.kind != TokenKind::EndOfText {
            return Err(self.cursor.expected("the end of the expression"));
        }
        self.emit(Action::Return(Some(value)));
        Ok(())
    }

    fn begin_statement(&mut self) {
        self.statement_start = self.cursor.token.start;
        self.weight = 1;
        self.cursor.take_fingerprint();
    }

    /// Adds the statement that has just been read, and gives its index.
    fn emit(&mut self, kind: Action) -> usize {
        // Marks and jumps are free, so that a branch may go straight to where they lead.
        let weight = if matches!(kind, Action::Mark | Action::Jump(_)) { 0 } else { self.weight };
        let at = self.statement_start as u32;
        let fingerprint = self.cursor.take_fingerprint();
        self.routine.body.push(Statement { kind, at, weight, fingerprint });
        self.routine.body.len() - 1
    }

    /// An error about the statement being read as a whole.
    fn mistake(&self, kind: ErrorKind, cause: impl Into<String>) -> Mistake {
        Mistake::new(kind, cause, self.statement_start)
    }

    fn only_in_program(&self, what: &str) -> Parsed {
        if self.direct.is_none() {
            return Ok(());
        }
        Err(self.mistake(ErrorKind::NotInDirectMode, format!("{what} belongs in a program")))
    }
}
