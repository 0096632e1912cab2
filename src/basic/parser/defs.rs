//! DEF and END.

use std::rc::Rc;

use super::blocks::Construct;
use super::{OnError, Parsed, Parser, new_routine};
use crate::basic::error::ErrorKind;
use crate::basic::lexer::{Keyword, TokenKind};
use crate::basic::tree::{Action, Header, MAIN, Name};
use crate::basic::value::Type;

impl Parser<'_> {
    pub(super) fn in_def(&self) -> bool {
        self.main.is_some()
    }

    /// The rest of a DEF's header, whose first word was DEF or COMMON.
    pub(super) fn def_statement(&mut self, first: Keyword) -> Parsed {
        let is_common = first == Keyword::Common;
        if is_common && !self.cursor.eat_keyword(Keyword::Def) {
            return Err(self.cursor.expected("DEF"));
        }
        self.only_in_program("DEF")?;
        self.expect_no_open_def()?;
        let name = self.cursor.expect_name("the DEF's name")?;
        if self.routine_by_name.contains_key(&name) {
            let cause = format!("there already is a DEF {name}");
            self.report(self.mistake(ErrorKind::DuplicateFunction, cause))?;
        } else {
            self.routine_by_name.insert(name.clone(), MAIN + 1 + self.defs.len());
        }
        self.begin_def(name);
        let is_function = self.cursor.eat_mark(b'(');
        let parameters = self.header_variables()?;
        let mut outs = 0;
        if is_function {
            self.cursor.expect_mark(b')')?;
        } else if self.cursor.eat_keyword(Keyword::Out) {
            outs = self.header_variables()?;
        }
        self.routine.header = Header { parameters, outs, is_function, is_common };
        Ok(())
    }

    fn expect_no_open_def(&mut self) -> Parsed {
        let Some(outer) = &self.routine.name else { return Ok(()) };
        let mut cause = format!("DEF {outer} has not reached its END");
        if self.on_error == OnError::Stop || self.cursor.token.kind != TokenKind::Name {
            return Err(self.mistake(ErrorKind::NestedDef, cause));
        }
        // The likelier mistake is a block that was still open around the END.
        if let Some(block) = self.blocks.last().filter(|block| block.opener() != Keyword::Def) {
            cause += &format!("; {} is still open", self.describe(block));
        }
        self.report(self.mistake(ErrorKind::NestedDef, cause))?;
        self.abandon_def();
        Ok(())
    }

    /// Declares a list of parameters or OUT variables, and counts them.
    fn header_variables(&mut self) -> Parsed<usize> {
        if self.cursor.token.kind != TokenKind::Name {
            return Ok(0);
        }
        let variables = self.list(|parser| {
            let at = parser.cursor.token.start;
            let name = parser.cursor.expect_name("a variable's name")?;
            let variable = parser.add_variable(name, Type::Unknown, at);
            if parser.cursor.eat_mark(b'[') {
                parser.cursor.expect_mark(b']')?;
            }
            Ok(variable)
        })?;
        Ok(variables.len())
    }

    /// END closes a DEF only if no block inside it is open. Anywhere else it ends the program.
    pub(super) fn end_statement(&mut self) -> Parsed {
        if self.is_directly_in(Keyword::Def) && !self.is_assigning_to_keyword() {
            self.close_innermost();
            return Ok(());
        }
        if self.in_def() {
            self.pass_closer();
        }
        self.emit(Action::End);
        Ok(())
    }

    pub(super) fn begin_def(&mut self, name: Name) {
        let def = new_routine(&self.routine.source, Some(name), self.statement_start);
        self.main = Some(std::mem::replace(&mut self.routine, def));
        self.open(Construct::Def);
    }

    pub(super) fn end_def(&mut self) {
        self.emit(Action::Leave);
        self.has_broken_header = false;
        if let Some(main) = self.main.take() {
            let def = std::mem::replace(&mut self.routine, main);
            self.defs.push(Rc::new(def));
        }
    }
}
