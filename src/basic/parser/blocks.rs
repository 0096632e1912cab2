//! IF, loops and DEF: pairs each opener with its closer, and fills in the jumps between them.

use std::rc::Rc;

use super::{Mistake, Parsed, Parser};
use crate::basic::error::ErrorKind;
use crate::basic::lexer::{Keyword, TokenKind};
use crate::basic::tree::{Action, Expr, ForLoop, Header};
use crate::basic::value::Type;

/// The destination of a jump whose closer has not been read yet.
const OPEN: usize = usize::MAX;

pub(super) struct Block {
    kind: Construct,
    at: usize,
    /// The jumps to the statement after the closer.
    exits: Vec<usize>,
    /// The jumps to the closer of a loop.
    continues: Vec<usize>,
    /// The weight of the expressions that a loop's closer evaluates again.
    weight: u32,
}

#[derive(Clone)]
enum Construct {
    /// `test` is the condition that fails to the next ELSE or ENDIF; there is none after ELSE.
    If {
        test: Option<usize>,
        is_single_line: bool,
    },
    For(Rc<ForLoop>, usize),
    While(Rc<Expr>, usize),
    Repeat(usize),
    Def,
}

impl Parser<'_> {
    pub(super) fn block_statement(&mut self, keyword: Keyword) -> Parsed {
        match keyword {
            Keyword::If => {
                self.open(Construct::If { test: None, is_single_line: true });
                self.branch()
            }
            Keyword::ElseIf => {
                self.leave_branch()?;
                self.branch()
            }
            Keyword::Else => {
                self.leave_branch()?;
                self.begin_branch(None, false)
            }
            Keyword::EndIf if matches!(self.innermost(), Some(Construct::If { .. })) => {
                self.close_if();
                Ok(())
            }
            Keyword::EndIf => Err(self.unopened(ErrorKind::EndifWithoutIf, "IF")),
            Keyword::Break | Keyword::Continue => self.leave_pass(keyword == Keyword::Break),
            Keyword::For => self.open_for(),
            Keyword::Next => self.next(),
            Keyword::While => {
                let condition = Rc::new(self.expression()?);
                let head = self.emit(Action::While(condition.clone(), OPEN));
                self.open(Construct::While(condition, head));
                Ok(())
            }
            Keyword::Wend => match self.innermost().cloned() {
                Some(Construct::While(condition, head)) => {
                    self.close_loop(Action::Wend(condition, head), head)
                }
                _ => Err(self.unopened(ErrorKind::WendWithoutWhile, "WHILE")),
            },
            Keyword::Repeat => {
                let head = self.emit(Action::Mark);
                self.open(Construct::Repeat(head));
                Ok(())
            }
            Keyword::Until => match self.innermost() {
                Some(&Construct::Repeat(head)) => {
                    let condition = self.expression()?;
                    self.close_loop(Action::Until(condition, head), head)
                }
                _ => Err(self.unopened(ErrorKind::UntilWithoutRepeat, "REPEAT")),
            },
            Keyword::Common if self.cursor.eat_keyword(Keyword::Def) => self.open_def(true),
            Keyword::Def => self.open_def(false),
            Keyword::End if matches!(self.innermost(), Some(Construct::Def)) => {
                self.blocks.pop();
                self.end_def();
                Ok(())
            }
            Keyword::End => {
                self.emit(Action::End);
                Ok(())
            }
            _ => Err(self.cursor.expected("DEF")),
        }
    }

    fn innermost(&self) -> Option<&Construct> {
        self.blocks.last().map(|block| &block.kind)
    }

    fn open(&mut self, kind: Construct) {
        if matches!(kind, Construct::For(..) | Construct::While(..) | Construct::Repeat(_)) {
            self.loops.push(self.blocks.len());
        }
        let (exits, continues) = (Vec::new(), Vec::new());
        self.blocks.push(Block {
            kind,
            at: self.statement_start,
            exits,
            continues,
            weight: self.weight - 1,
        });
    }

    fn aim(&mut self, statement: usize, destination: usize) {
        if let Action::If(_, to) | Action::Jump(to) | Action::For(_, _, to) | Action::While(_, to) =
            &mut self.routine.body[statement].kind
        {
            *to = destination;
        }
    }

    fn unopened(&self, kind: ErrorKind, opener: &str) -> Mistake {
        let cause = match self.blocks.last() {
            Some(block) => format!("{} must be closed first", self.describe(block)),
            None => format!("there is no open {opener} for it to close"),
        };
        self.mistake(kind, cause)
    }

    fn describe(&self, block: &Block) -> String {
        let opener = match block.kind {
            Construct::If { .. } => "IF",
            Construct::For(..) => "FOR",
            Construct::While(..) => "WHILE",
            Construct::Repeat(_) => "REPEAT",
            Construct::Def => "DEF",
        };
        let (file, offset) = self.routine.source.origin(block.at);
        format!("the {opener} on line {}", self.routine.source.files()[file].line_at(offset))
    }

    pub(super) fn check_all_closed(&self) -> Parsed {
        let Some(block) = self.blocks.last() else { return Ok(()) };
        let kind = match block.kind {
            Construct::If { test: Some(_), .. } => ErrorKind::ThenWithoutEndif,
            Construct::If { test: None, .. } => ErrorKind::ElseWithoutEndif,
            Construct::For(..) => ErrorKind::ForWithoutNext,
            Construct::While(..) => ErrorKind::WhileWithoutWend,
            Construct::Repeat(_) => ErrorKind::RepeatWithoutUntil,
            Construct::Def => ErrorKind::DefWithoutEnd,
        };
        // The 3DS points at the end of the text; the opener is the more useful place.
        Err(Mistake(kind.because(format!("{} is never closed", self.describe(block))), block.at))
    }

    /// The condition of an IF or ELSEIF, and the THEN or GOTO after it.
    fn branch(&mut self) -> Parsed {
        let condition = self.expression()?;
        let has_goto = self.cursor.eat_keyword(Keyword::Goto);
        if !has_goto && !self.cursor.eat_keyword(Keyword::Then) {
            return Err(self.cursor.expected("THEN or GOTO"));
        }
        let test = self.emit(Action::If(condition, OPEN));
        self.begin_branch(Some(test), has_goto)
    }

    fn begin_branch(&mut self, new_test: Option<usize>, has_goto: bool) -> Parsed {
        if let Some(Block { kind: Construct::If { test, is_single_line }, .. }) =
            self.blocks.last_mut()
        {
            *test = new_test;
            *is_single_line &= !self.cursor.at_line_end();
        }
        self.begin_statement();
        let destination = match self.cursor.token.kind {
            _ if has_goto && self.at_expression() => self.expression()?,
            TokenKind::Label => self.expression()?,
            _ => return Ok(()),
        };
        self.emit(Action::Goto(destination));
        Ok(())
    }

    /// Ends the branch before an ELSE or ELSEIF.
    fn leave_branch(&mut self) -> Parsed {
        while let Some(Construct::If { test: None, is_single_line: true }) = self.innermost() {
            self.close_if();
        }
        let Some(&Construct::If { test: Some(test), .. }) = self.innermost() else {
            return Err(
                self.mistake(ErrorKind::Syntax, "there is no open IF for this to belong to")
            );
        };
        let exit = self.emit(Action::Jump(OPEN));
        self.aim(test, exit + 1);
        if let Some(block) = self.blocks.last_mut() {
            block.exits.push(exit);
        }
        Ok(())
    }

    fn close_if(&mut self) {
        let Some(Block { kind: Construct::If { test, .. }, exits, .. }) = self.blocks.pop() else {
            return;
        };
        for jump in exits.into_iter().chain(test) {
            self.aim(jump, self.routine.body.len());
        }
    }

    pub(super) fn close_single_line_ifs(&mut self) {
        while let Some(Construct::If { is_single_line: true, .. }) = self.innermost() {
            self.close_if();
        }
    }

    fn innermost_loop(&self) -> Option<usize> {
        self.loops
            .last()
            .copied()
            .filter(|&index| self.blocks[index].at >= self.routine.at as usize)
    }

    fn leave_pass(&mut self, leaves_loop: bool) -> Parsed {
        let index = self
            .innermost_loop()
            .ok_or_else(|| self.mistake(ErrorKind::Syntax, "this is not inside a loop"))?;
        let jump = self.emit(Action::Jump(OPEN));
        let block = &mut self.blocks[index];
        if leaves_loop { &mut block.exits } else { &mut block.continues }.push(jump);
        Ok(())
    }

    fn open_for(&mut self) -> Parsed {
        let counter = self.target()?;
        self.cursor.expect_mark(b'=')?;
        let weight = self.weight;
        let start = self.expression()?;
        let start_weight = self.weight - weight;
        if !self.cursor.eat_word("TO") {
            return Err(self.cursor.expected("TO"));
        }
        let limit = self.expression()?;
        let step = if self.cursor.eat_word("STEP") { self.expression()? } else { self.constant(1) };
        let for_loop = Rc::new(ForLoop { counter, limit, step });
        let head = self.emit(Action::For(for_loop.clone(), start, OPEN));
        self.weight -= start_weight;
        self.open(Construct::For(for_loop, head));
        Ok(())
    }

    fn next(&mut self) -> Parsed {
        self.cursor.eat(TokenKind::Name);
        let in_for = self
            .innermost_loop()
            .is_some_and(|index| matches!(self.blocks[index].kind, Construct::For(..)));
        match self.innermost().cloned() {
            Some(Construct::For(for_loop, head)) => {
                self.close_loop(Action::Next(for_loop, head), head)
            }
            // Inside an IF, NEXT closes nothing and acts as CONTINUE.
            _ if in_for => self.leave_pass(false),
            _ => Err(self.unopened(ErrorKind::NextWithoutFor, "FOR")),
        }
    }

    fn close_loop(&mut self, closer: Action, head: usize) -> Parsed {
        self.loops.pop();
        if let Some(block) = self.blocks.pop() {
            self.weight += block.weight;
            let closer = self.emit(closer);
            block.continues.into_iter().chain([head]).for_each(|jump| self.aim(jump, closer));
            block.exits.into_iter().for_each(|jump| self.aim(jump, closer + 1));
        }
        Ok(())
    }

    fn open_def(&mut self, is_common: bool) -> Parsed {
        self.only_in_program("DEF")?;
        if let Some(outer) = &self.routine.name {
            return Err(
                self.mistake(ErrorKind::NestedDef, format!("DEF {outer} has not reached its END"))
            );
        }
        let name = self.cursor.expect_name("the DEF's name")?;
        self.begin_def(name)?;
        let is_function = self.cursor.eat_mark(b'(');
        let parameters = self.header_variables()?;
        let mut outs = 0;
        if is_function {
            self.cursor.expect_mark(b')')?;
        } else if self.cursor.eat_keyword(Keyword::Out) {
            outs = self.header_variables()?;
        }
        self.routine.header = Header { parameters, outs, is_function, is_common };
        self.open(Construct::Def);
        Ok(())
    }

    fn header_variables(&mut self) -> Parsed<usize> {
        if self.cursor.token.kind != TokenKind::Name {
            return Ok(0);
        }
        let variables = self.list(|parser| {
            let name = parser.cursor.expect_name("a variable's name")?;
            if parser.cursor.eat_mark(b'[') {
                parser.cursor.expect_mark(b']')?;
            }
            Ok(parser.add_variable(name, Type::Unknown))
        })?;
        Ok(variables.len())
    }
}
