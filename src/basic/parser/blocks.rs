//! The stack of open IFs, loops and DEFs, which pairs each opener with its closer.

use std::rc::Rc;

use super::{Mistake, Parsed, Parser};
use crate::basic::error::ErrorKind;
use crate::basic::lexer::Keyword;
use crate::basic::tree::{Action, Expr, ForLoop};

/// The destination of a jump whose closer has not been read yet.
pub(super) const UNAIMED: usize = usize::MAX;

pub(super) struct Block {
    pub construct: Construct,
    /// The offset of its opener.
    pub at: usize,
    /// The jumps to the statement after the closer.
    pub exits: Vec<usize>,
    /// The jumps to the closer of a loop.
    pub continues: Vec<usize>,
    /// The weight of the expressions that a loop's closer evaluates again.
    pub weight: u32,
    /// Whether an error has left it unclear that this block is still open.
    pub is_doubtful: bool,
    /// The offset of an IF straight after this block's ELSE, which may have been meant as ELSEIF.
    pub if_after_else: Option<usize>,
}

/// Each `head` is the index of the statement that opens the loop.
pub(super) enum Construct {
    /// `test` is the statement that jumps to the next ELSE or ENDIF. There is none after ELSE.
    If {
        test: Option<usize>,
        is_single_line: bool,
    },
    For {
        for_loop: Rc<ForLoop>,
        head: usize,
    },
    While {
        condition: Rc<Expr>,
        head: usize,
    },
    Repeat {
        head: usize,
    },
    Def,
}

impl Block {
    pub fn opener(&self) -> Keyword {
        match self.construct {
            Construct::If { .. } => Keyword::If,
            Construct::For { .. } => Keyword::For,
            Construct::While { .. } => Keyword::While,
            Construct::Repeat { .. } => Keyword::Repeat,
            Construct::Def => Keyword::Def,
        }
    }

    pub fn is_single_line_if(&self) -> bool {
        matches!(self.construct, Construct::If { is_single_line: true, .. })
    }

    fn error_if_unclosed(&self) -> ErrorKind {
        match self.construct {
            Construct::If { test: Some(_), .. } => ErrorKind::ThenWithoutEndif,
            Construct::If { test: None, .. } => ErrorKind::ElseWithoutEndif,
            Construct::For { .. } => ErrorKind::ForWithoutNext,
            Construct::While { .. } => ErrorKind::WhileWithoutWend,
            Construct::Repeat { .. } => ErrorKind::RepeatWithoutUntil,
            Construct::Def => ErrorKind::DefWithoutEnd,
        }
    }
}

impl Parser<'_> {
    /// The rest of a statement that opens, closes or leaves a block.
    pub(super) fn block_statement(&mut self, keyword: Keyword) -> Parsed {
        self.close_doubtful_blocks_before(keyword);
        match keyword {
            Keyword::If => self.if_statement(),
            Keyword::ElseIf => self.else_if_statement(),
            Keyword::Else => self.else_statement(),
            Keyword::EndIf => self.close(Keyword::If, ErrorKind::EndifWithoutIf),
            Keyword::For => self.for_statement(),
            Keyword::Next => self.next_statement(),
            Keyword::While => self.while_statement(),
            Keyword::Wend => self.close(Keyword::While, ErrorKind::WendWithoutWhile),
            Keyword::Repeat => self.repeat_statement(),
            Keyword::Until => self.until_statement(),
            Keyword::Break | Keyword::Continue => self.leave_pass(keyword),
            Keyword::Common | Keyword::Def => self.def_statement(keyword),
            _ => self.end_statement(),
        }
    }

    pub(super) fn innermost(&self) -> Option<&Construct> {
        self.blocks.last().map(|block| &block.construct)
    }

    pub(super) fn is_directly_in(&self, opener: Keyword) -> bool {
        self.blocks.last().is_some_and(|block| block.opener() == opener)
    }

    pub(super) fn open(&mut self, construct: Construct) {
        if !matches!(construct, Construct::If { .. } | Construct::Def) {
            self.loops.push(self.blocks.len());
        }
        self.blocks.push(Block {
            construct,
            at: self.statement_start,
            exits: Vec::new(),
            continues: Vec::new(),
            weight: self.weight - 1,
            is_doubtful: false,
            if_after_else: None,
        });
    }

    /// Closes the innermost block, which `opener` must have opened.
    pub(super) fn close(&mut self, opener: Keyword, otherwise: ErrorKind) -> Parsed {
        self.expect_open(opener, otherwise)?;
        self.close_innermost();
        Ok(())
    }

    pub(super) fn expect_open(&mut self, opener: Keyword, otherwise: ErrorKind) -> Parsed {
        if self.is_directly_in(opener) {
            return Ok(());
        }
        let cause = match self.blocks.last() {
            Some(block) => {
                let how = if block.opener() == Keyword::If { ", with `ENDIF`" } else { "" };
                format!(
                    "{} must be closed first{how}{}",
                    self.describe(block),
                    self.else_if_advice()
                )
            }
            None => format!("there is no open {} for it to close", opener.spelling()),
        };
        self.doubt_blocks_up_to(opener);
        Err(self.mistake(otherwise, cause))
    }

    pub(super) fn close_innermost(&mut self) {
        let Some(block) = self.blocks.pop() else { return };
        match &block.construct {
            Construct::If { test, .. } => {
                for &jump in block.exits.iter().chain(test) {
                    self.aim(jump, self.routine.body.len());
                }
            }
            Construct::For { for_loop, head } => {
                self.close_loop(&block, Action::Next(for_loop.clone(), *head), *head);
            }
            Construct::While { condition, head } => {
                self.close_loop(&block, Action::Wend(condition.clone(), *head), *head);
            }
            // Only recovery closes a REPEAT this way, since it has no condition to give.
            Construct::Repeat { head } => {
                self.close_loop(&block, Action::Until(self.constant(1), *head), *head);
            }
            Construct::Def => self.end_def(),
        }
    }

    /// Fills in the destination of a statement that jumps.
    pub(super) fn aim(&mut self, statement: usize, destination: usize) {
        if let Action::If(_, to) | Action::Jump(to) | Action::For(_, _, to) | Action::While(_, to) =
            &mut self.routine.body[statement].kind
        {
            *to = destination;
        }
    }

    /// Notes a NEXT or END that closes nothing, as it lies in another block. If that block's
    /// closer turns out to be missing, the blocks around it are not to blame for staying open.
    pub(super) fn pass_closer(&mut self) {
        if !self.blocks.last().is_some_and(Block::is_single_line_if) {
            self.last_passed_closer = self.statement_start;
        }
    }

    /// Reports the blocks that are open at the end of the text, innermost first.
    pub(super) fn close_remaining_blocks(&mut self) -> Parsed {
        let mut is_innermost = true;
        while let Some(block) = self.blocks.last() {
            let may_have_closer = !is_innermost && block.at < self.last_passed_closer;
            if !block.is_doubtful && !block.is_single_line_if() && !may_have_closer {
                // The 3DS points at the end of the text; the opener is the more useful place.
                let cause =
                    format!("{} is never closed{}", self.describe(block), self.else_if_advice());
                self.report(Mistake::new(block.error_if_unclosed(), cause, block.at))?;
                is_innermost = false;
            }
            self.close_innermost();
        }
        Ok(())
    }

    /// Such as `the FOR on line 3`.
    pub(super) fn describe(&self, block: &Block) -> String {
        format!("the {} on line {}", block.opener().spelling(), self.line_of(block.at))
    }

    /// A clause to end an error with, if an `ELSE IF` may be why the innermost block is still open.
    pub(super) fn else_if_advice(&self) -> String {
        let Some(at) = self.blocks.last().and_then(|block| block.if_after_else) else {
            return String::new();
        };
        format!("; the `ELSE IF` on line {} opens a second IF, so write `ELSEIF`", self.line_of(at))
    }

    fn line_of(&self, at: usize) -> usize {
        let (file, offset) = self.routine.source.origin(at);
        self.routine.source.files()[file].line_at(offset)
    }
}
