//! FOR, WHILE and REPEAT, with BREAK and CONTINUE.

use std::rc::Rc;

use super::blocks::{Block, Construct, UNAIMED};
use super::{Parsed, Parser};
use crate::basic::error::ErrorKind;
use crate::basic::lexer::{Keyword, TokenKind};
use crate::basic::tree::{Action, Expr, ForLoop};

impl Parser<'_> {
    pub(super) fn for_statement(&mut self) -> Parsed {
        let counter = self.target()?;
        self.cursor.expect_mark(b'=')?;
        let weight_before = self.weight;
        let start = self.expression()?;
        let start_weight = self.weight - weight_before;
        if !self.cursor.eat_word("TO") {
            return Err(self.cursor.expected("TO"));
        }
        let limit = self.expression()?;
        let step = if self.cursor.eat_word("STEP") { self.expression()? } else { self.constant(1) };
        self.open_for(ForLoop { counter, limit, step }, start, start_weight);
        Ok(())
    }

    pub(super) fn open_for(&mut self, for_loop: ForLoop, start: Expr, start_weight: u32) {
        let for_loop = Rc::new(for_loop);
        let head = self.emit(Action::For(for_loop.clone(), start, UNAIMED));
        // NEXT evaluates everything again, except for the start.
        self.weight -= start_weight;
        self.open(Construct::For { for_loop, head });
    }

    pub(super) fn next_statement(&mut self) -> Parsed {
        self.cursor.eat(TokenKind::Name);
        let innermost_loop = self.innermost_loop().map(|index| self.blocks[index].opener());
        let closes = self.is_directly_in(Keyword::For) && !self.is_assigning_to_keyword();
        if innermost_loop == Some(Keyword::For) && !closes {
            // Inside an IF, NEXT closes nothing and acts as CONTINUE.
            self.pass_closer();
            return self.leave_pass(Keyword::Continue);
        }
        self.close(Keyword::For, ErrorKind::NextWithoutFor)
    }

    pub(super) fn while_statement(&mut self) -> Parsed {
        let condition = self.expression()?;
        self.open_while(condition);
        Ok(())
    }

    pub(super) fn open_while(&mut self, condition: Expr) {
        let condition = Rc::new(condition);
        let head = self.emit(Action::While(condition.clone(), UNAIMED));
        self.open(Construct::While { condition, head });
    }

    pub(super) fn repeat_statement(&mut self) -> Parsed {
        let head = self.emit(Action::Mark);
        if !self.is_assigning_to_keyword() {
            self.open(Construct::Repeat { head });
        }
        Ok(())
    }

    pub(super) fn until_statement(&mut self) -> Parsed {
        self.expect_open(Keyword::Repeat, ErrorKind::UntilWithoutRepeat)?;
        let condition = self.expression()?;
        if let Some(block) = self.blocks.pop()
            && let Construct::Repeat { head } = block.construct
        {
            self.close_loop(&block, Action::Until(condition, head), head);
        }
        Ok(())
    }

    /// BREAK or CONTINUE.
    pub(super) fn leave_pass(&mut self, keyword: Keyword) -> Parsed {
        let Some(index) = self.innermost_loop() else {
            return Err(self.mistake(ErrorKind::Syntax, "this is not inside a loop"));
        };
        let jump = self.emit(Action::Jump(UNAIMED));
        match keyword {
            Keyword::Break => self.blocks[index].exits.push(jump),
            _ => self.blocks[index].continues.push(jump),
        }
        Ok(())
    }

    /// The index in `blocks` of the innermost loop of the routine being read.
    fn innermost_loop(&self) -> Option<usize> {
        let index = *self.loops.last()?;
        (self.blocks[index].at >= self.routine.at as usize).then_some(index)
    }

    /// Emits the closer of a loop that has been taken off the stack, and aims the loop's jumps.
    pub(super) fn close_loop(&mut self, block: &Block, closer: Action, head: usize) {
        self.loops.pop();
        self.weight += block.weight;
        let closer = self.emit(closer);
        self.aim(head, closer);
        for &jump in &block.continues {
            self.aim(jump, closer);
        }
        for &jump in &block.exits {
            self.aim(jump, closer + 1);
        }
    }
}
