//! Turns text into a [`Program`] in one pass, binding each name by its place as SmileBASIC does.

mod blocks;
mod cursor;
mod expression;
mod scope;
mod statement;

use std::rc::Rc;

use foldhash::HashMap;

use self::blocks::Block;
use self::cursor::Cursor;
use super::error::{Error, ErrorKind, Fault};
use super::lexer::TokenKind;
use super::source::Source;
use super::table::Catalog;
use super::tree::{Action, Datum, Header, MAIN, Name, Program, Routine, Scope, Statement};

/// An error, and the offset that it points at.
struct Mistake(Fault, usize);

type Parsed<T = ()> = Result<T, Mistake>;

/// What a line at the prompt holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direct {
    Statements,
    Expression,
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    catalog: &'a Catalog,
    globals: Rc<Scope>,
    /// The routine being read and, while that is a DEF, the main code.
    routine: Routine,
    main: Option<Routine>,
    defs: Vec<Rc<Routine>>,
    routine_by_name: HashMap<Name, usize>,
    data: Vec<Datum>,
    blocks: Vec<Block>,
    /// The indices in `blocks` of the open loops.
    loops: Vec<usize>,
    strict: bool,
    defint: bool,
    direct: Option<Direct>,
    statement_start: usize,
    weight: u32,
    depth: usize,
}

/// Parses the text of a slot.
pub fn parse(source: &Rc<Source>, slot: usize, catalog: &Catalog) -> Result<Program, Error> {
    let mut parser = Parser::new(source, catalog);
    parser.text().map_err(|mistake| parser.locate(mistake, slot))?;
    Ok(Program {
        source: source.clone(),
        globals: parser.globals,
        routines: std::iter::once(Rc::new(parser.routine)).chain(parser.defs).collect(),
        routine_by_name: Rc::new(parser.routine_by_name),
        data: parser.data.into(),
        defint: parser.defint,
    })
}

/// Parses a line at the prompt, which sees the program's globals. Statements may add to them.
pub(super) fn parse_direct(
    source: &Rc<Source>,
    direct: Direct,
    program: &Program,
    locals: Scope,
    catalog: &Catalog,
) -> Result<(Routine, Rc<Scope>), Error> {
    let mut parser = Parser::new(source, catalog);
    (parser.routine.header.parameters, parser.routine.locals) = (locals.variables.len(), locals);
    (parser.globals, parser.defint, parser.direct) =
        (program.globals.clone(), program.defint, Some(direct));
    let parsed = match direct {
        Direct::Statements => parser.text(),
        Direct::Expression => parser.lone_expression(),
    };
    parsed.map_err(|mistake| parser.locate(mistake, 0))?;
    Ok((parser.routine, parser.globals))
}

fn new_routine(source: &Rc<Source>, name: Option<Name>, at: usize) -> Routine {
    let (header, locals, labels) = (Header::default(), Scope::default(), HashMap::default());
    Routine {
        name,
        source: source.clone(),
        at: at as u32,
        header,
        locals,
        body: Vec::new(),
        labels,
    }
}

impl<'a> Parser<'a> {
    fn new(source: &'a Rc<Source>, catalog: &'a Catalog) -> Parser<'a> {
        Parser {
            cursor: Cursor::new(source.text()),
            catalog,
            globals: Rc::default(),
            routine: new_routine(source, None, 0),
            main: None,
            defs: Vec::new(),
            routine_by_name: HashMap::default(),
            data: Vec::new(),
            blocks: Vec::new(),
            loops: Vec::new(),
            strict: false,
            defint: false,
            direct: None,
            statement_start: 0,
            weight: 0,
            depth: 0,
        }
    }

    fn locate(&self, Mistake(fault, offset): Mistake, slot: usize) -> Error {
        fault.at(self.routine.location(slot, offset as u32))
    }

    fn text(&mut self) -> Parsed {
        let mut starts_line = true;
        loop {
            self.begin_statement();
            let kind = self.cursor.token.kind;
            match kind {
                TokenKind::EndOfText => break,
                TokenKind::LineEnd => {
                    self.close_single_line_ifs();
                    self.cursor.advance();
                }
                TokenKind::Mark(b':') if !starts_line => drop(self.cursor.advance()),
                _ => self.statement()?,
            }
            starts_line = kind == TokenKind::LineEnd;
        }
        self.close_single_line_ifs();
        self.check_all_closed()?;
        self.emit(Action::Leave);
        Ok(())
    }

    fn lone_expression(&mut self) -> Parsed {
        (self.strict, self.routine.header.is_function) = (true, true);
        let value = self.expression()?;
        if self.cursor.token.kind != TokenKind::EndOfText {
            return Err(self.cursor.expected("the end of the expression"));
        }
        self.emit(Action::Return(Some(value)));
        Ok(())
    }

    fn begin_statement(&mut self) {
        (self.statement_start, self.weight) = (self.cursor.token.start, 1);
        self.cursor.take_fingerprint();
    }

    /// Adds the statement that has just been read, and gives its index.
    fn emit(&mut self, kind: Action) -> usize {
        // Marks and jumps are free, so that a branch may go straight to where they lead.
        let weight = if matches!(kind, Action::Mark | Action::Jump(_)) { 0 } else { self.weight };
        let (at, fingerprint) = (self.statement_start as u32, self.cursor.take_fingerprint());
        self.routine.body.push(Statement { kind, at, weight, fingerprint });
        self.routine.body.len() - 1
    }

    /// An error about the statement being read as a whole.
    fn mistake(&self, kind: ErrorKind, cause: impl Into<String>) -> Mistake {
        Mistake(kind.because(cause), self.statement_start)
    }

    fn only_in_program(&self, what: &str) -> Parsed {
        match self.direct {
            Some(_) => {
                Err(self
                    .mistake(ErrorKind::NotInDirectMode, format!("{what} belongs in a program")))
            }
            None => Ok(()),
        }
    }

    fn begin_def(&mut self, name: Name) -> Parsed {
        if self.routine_by_name.insert(name.clone(), MAIN + 1 + self.defs.len()).is_some() {
            return Err(self
                .mistake(ErrorKind::DuplicateFunction, format!("there already is a DEF {name}")));
        }
        let def = new_routine(&self.routine.source, Some(name), self.statement_start);
        self.main = Some(std::mem::replace(&mut self.routine, def));
        Ok(())
    }

    fn end_def(&mut self) {
        self.emit(Action::Leave);
        if let Some(main) = self.main.take() {
            self.defs.push(Rc::new(std::mem::replace(&mut self.routine, main)));
        }
    }
}
