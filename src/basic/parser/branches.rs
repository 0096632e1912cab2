//! IF, ELSEIF and ELSE.

use super::blocks::{Block, Construct, UNAIMED};
use super::{Parsed, Parser};
use crate::basic::error::ErrorKind;
use crate::basic::lexer::{Keyword, TokenKind};
use crate::basic::tree::{Action, Expr};

impl Parser<'_> {
    pub(super) fn if_statement(&mut self) -> Parsed {
        self.open_if();
        self.condition()
    }

    pub(super) fn else_if_statement(&mut self) -> Parsed {
        self.end_branch()?;
        self.condition()
    }

    pub(super) fn else_statement(&mut self) -> Parsed {
        self.end_branch()?;
        self.begin_branch(None);
        if self.cursor.token.kind == TokenKind::Keyword(Keyword::If)
            && let Some(block) = self.blocks.last_mut()
        {
            block.if_after_else = Some(self.cursor.token.start);
        }
        self.implied_goto()
    }

    /// An IF has a single line until one of its branches starts at a line's end.
    pub(super) fn open_if(&mut self) {
        self.open(Construct::If { test: None, is_single_line: true });
    }

    /// The condition of an IF or ELSEIF, and the THEN or GOTO after it.
    fn condition(&mut self) -> Parsed {
        let condition = self.expression()?;
        let has_goto = self.cursor.eat_keyword(Keyword::Goto);
        if !has_goto && !self.cursor.eat_keyword(Keyword::Then) {
            return Err(self.cursor.expected("THEN or GOTO"));
        }
        self.begin_branch(Some(condition));
        if has_goto && self.at_expression() { self.goto() } else { self.implied_goto() }
    }

    /// Starts a branch of the innermost IF. The branch after ELSE has no condition.
    pub(super) fn begin_branch(&mut self, condition: Option<Expr>) {
        let new_test = condition.map(|condition| self.emit(Action::If(condition, UNAIMED)));
        if let Some(Block { construct: Construct::If { test, is_single_line }, .. }) =
            self.blocks.last_mut()
        {
            *test = new_test;
            *is_single_line &= !self.cursor.at_line_end();
        }
    }

    /// A label straight after THEN or ELSE is a GOTO.
    fn implied_goto(&mut self) -> Parsed {
        if self.cursor.token.kind == TokenKind::Label { self.goto() } else { Ok(()) }
    }

    fn goto(&mut self) -> Parsed {
        self.begin_statement();
        let destination = self.expression()?;
        self.emit(Action::Goto(destination));
        Ok(())
    }

    /// Ends the branch before an ELSE or ELSEIF.
    fn end_branch(&mut self) -> Parsed {
        while let Some(Construct::If { test: None, is_single_line: true }) = self.innermost() {
            self.close_innermost();
        }
        let Some(&Construct::If { test: Some(test), .. }) = self.innermost() else {
            let cause =
                format!("there is no open IF for this to belong to{}", self.else_if_advice());
            self.report(self.mistake(ErrorKind::Syntax, cause))?;
            self.doubt_blocks_up_to(Keyword::If);
            self.open_doubtful(Keyword::If);
            return Ok(());
        };
        let exit = self.emit(Action::Jump(UNAIMED));
        self.aim(test, exit + 1);
        if let Some(block) = self.blocks.last_mut() {
            block.exits.push(exit);
        }
        Ok(())
    }

    pub(super) fn close_single_line_ifs(&mut self) {
        while self.blocks.last().is_some_and(Block::is_single_line_if) {
            self.close_innermost();
        }
    }
}
