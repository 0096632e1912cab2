//! Going on after an error, in such a way that one mistake gives one error.
//!
//! The rest of a broken statement is skipped. If it may have opened or closed a block, that block
//! becomes doubtful: it accepts a closer, but does not need one.

use super::blocks::{Block, Construct};
use super::{Mistake, OnError, Parsed, Parser};
use crate::basic::lexer::{Keyword, Token, TokenKind};
use crate::basic::tree::{Action, Expr, ForLoop, Term};

/// How many open blocks are searched for a closer's partner. The limit keeps the time linear.
const SEARCHED_BLOCKS: usize = 256;

/// The opener of the block that a keyword continues or closes.
fn opener_of(closer: Keyword) -> Option<Keyword> {
    match closer {
        Keyword::ElseIf | Keyword::Else | Keyword::EndIf => Some(Keyword::If),
        Keyword::Next => Some(Keyword::For),
        Keyword::Wend => Some(Keyword::While),
        Keyword::Until => Some(Keyword::Repeat),
        Keyword::End => Some(Keyword::Def),
        _ => None,
    }
}

/// Whether a token shows that the reserved word before it was meant as a variable, as in `DEF=5`.
fn follows_variable(token: Token) -> bool {
    matches!(
        token.kind,
        TokenKind::Operator(_)
            | TokenKind::Keyword(Keyword::Then)
            | TokenKind::Mark(b'=' | b',' | b';' | b')' | b'[' | b']')
    )
}

impl Parser<'_> {
    /// Reports an error. It fails only if the parser is to stop at the first one.
    pub(super) fn report(&mut self, mistake: Mistake) -> Parsed {
        if self.on_error == OnError::Stop {
            return Err(mistake);
        }
        // What cannot start a statement is most likely left over from the line's earlier mistake.
        let is_leftover =
            mistake.at == self.statement_start && self.has_error_since(self.line_start);
        if !is_leftover {
            self.errors.push(self.locate(mistake));
        }
        Ok(())
    }

    fn has_error_since(&self, offset: usize) -> bool {
        self.errors.last().is_some_and(|error| error.location.offset >= offset)
    }

    /// Reports the error that broke a statement, and moves to where the next one starts.
    pub(super) fn recover(&mut self, mistake: Mistake) -> Parsed {
        let blames_next_token = mistake.at == self.cursor.token.start;
        // A name that was reported as undeclared may be the same mistake, as in `FOR I= TO 9`.
        if !self.has_error_since(self.statement_start) {
            self.report(mistake)?;
        }
        self.depth = 0;
        let first = self.cursor.token_at(self.statement_start);
        if first.kind == TokenKind::Mark(b':') {
            self.cursor.advance();
            return Ok(());
        }
        self.mend_loop_or_def(first);
        if blames_next_token {
            self.skip_misplaced_keyword();
        }
        self.skip_statement(first);
        self.mend_if(first);
        Ok(())
    }

    /// Opens or closes the block that a broken statement, which began with `first`, was meant to.
    fn mend_loop_or_def(&mut self, first: Token) {
        match first.kind {
            TokenKind::Keyword(opener @ (Keyword::For | Keyword::While)) => {
                self.open_doubtful(opener)
            }
            TokenKind::Keyword(Keyword::Until) if self.is_directly_in(Keyword::Repeat) => {
                self.close_innermost();
            }
            TokenKind::Keyword(Keyword::Def | Keyword::Common)
                if first.start == self.line_start
                    && !self.in_def()
                    && !follows_variable(self.cursor.token_at(first.end)) =>
            {
                self.begin_def("".into());
            }
            // Other BASICs close two loops with `NEXT J,I`.
            TokenKind::Mark(b',') if matches!(self.last_action(), Some(Action::Next(..))) => {
                self.doubt_blocks_up_to(Keyword::For);
            }
            _ => {}
        }
        if self.in_def() && self.routine.at as usize >= self.line_start {
            // A broken header may be a function's, so its RETURNs are allowed a value.
            self.routine.header.is_function = true;
            self.has_broken_header = true;
        }
    }

    /// A reserved word where a value should be, as in `A=1+NEXT`, may or may not start a statement.
    fn skip_misplaced_keyword(&mut self) {
        use Keyword::*;
        let TokenKind::Keyword(keyword) = self.cursor.token.kind else { return };
        if matches!(keyword, Then | ElseIf | Else | EndIf) {
            return;
        }
        if let Some(opener @ (For | While | Repeat)) = opener_of(keyword) {
            self.doubt_blocks_up_to(opener);
        }
        self.cursor.advance();
    }

    fn skip_statement(&mut self, first: Token) {
        let is_header =
            matches!(first.kind, TokenKind::Keyword(Keyword::For | Keyword::If | Keyword::ElseIf));
        while !self.at_boundary() {
            if !matches!(self.cursor.token.kind, TokenKind::Name | TokenKind::Label) {
                self.cursor.advance();
                continue;
            }
            let name = self.cursor.take_name();
            // TO gives away a FOR that was misspelt.
            if &*name == "TO" && !is_header {
                self.open_doubtful(Keyword::For);
            }
            self.unsure_names.insert(name);
        }
    }

    /// Whether the next token ends a statement, or starts one that opens or closes a block.
    fn at_boundary(&self) -> bool {
        use Keyword::*;
        match self.cursor.token.kind {
            TokenKind::LineEnd | TokenKind::EndOfText | TokenKind::Mark(b':') => true,
            TokenKind::Keyword(Then) => true,
            TokenKind::Keyword(Def) => self.cursor.following().kind == TokenKind::Name,
            TokenKind::Keyword(
                If | ElseIf | Else | EndIf | For | Next | While | Wend | Repeat | Until | End,
            ) => !follows_variable(self.cursor.following()),
            _ => false,
        }
    }

    /// Starts the branch that a skipped statement, which began with `first`, was meant to start.
    fn mend_if(&mut self, first: Token) {
        let is_if = matches!(first.kind, TokenKind::Keyword(Keyword::If | Keyword::ElseIf));
        let is_word = matches!(first.kind, TokenKind::Name | TokenKind::Keyword(_));
        let starts_line = first.start == self.line_start;
        if self.cursor.eat_keyword(Keyword::Then) {
            if !is_if {
                self.open_doubtful(Keyword::If);
            }
            self.begin_branch(Some(self.placeholder()));
            self.cursor.eat(TokenKind::Label);
        } else if is_if && !starts_line && matches!(self.last_action(), Some(Action::End)) {
            // Other BASICs write ENDIF as `END IF`.
            self.close_innermost();
            self.doubt_blocks_up_to(Keyword::If);
        } else if is_if {
            self.doubt_length_of_if();
            self.begin_branch(Some(self.placeholder()));
        } else if !is_word && matches!(self.last_action(), Some(Action::If(..) | Action::Jump(_))) {
            // What follows THEN or ELSE may have been meant as a comment.
            self.doubt_length_of_if();
        }
    }

    /// Lets the innermost IF, which has had one line so far, go on to an ENDIF if there is one.
    fn doubt_length_of_if(&mut self) {
        if let Some(block) = self.blocks.last_mut()
            && let Construct::If { is_single_line, .. } = &mut block.construct
            && *is_single_line
        {
            *is_single_line = false;
            block.is_doubtful = true;
        }
    }

    fn last_action(&self) -> Option<&Action> {
        self.routine.body.last().map(|statement| &statement.kind)
    }

    /// Stands in the tree for a value or a variable that could not be read.
    pub(super) fn placeholder(&self) -> Expr {
        let name = self.text_constant("");
        Expr { at: name.at, kind: Term::Named(Box::new(name)) }
    }

    /// Whether the keyword just passed is followed by `=`, as in `END=5`. The `=` is then an
    /// error, and the keyword must not open or close a block.
    pub(super) fn is_assigning_to_keyword(&self) -> bool {
        self.cursor.at_mark(b'=')
    }

    pub(super) fn open_doubtful(&mut self, opener: Keyword) {
        match opener {
            Keyword::For => {
                let for_loop = ForLoop {
                    counter: self.placeholder(),
                    limit: self.placeholder(),
                    step: self.placeholder(),
                };
                self.open_for(for_loop, self.placeholder(), 0);
            }
            Keyword::While => self.open_while(self.placeholder()),
            _ => self.open_if(),
        }
        if let Some(block) = self.blocks.last_mut() {
            block.is_doubtful = true;
        }
    }

    /// After a closer that does not fit, doubts the nearest block that it could close and those
    /// inside it. If there is no such block, the closer may be meant for the innermost one.
    pub(super) fn doubt_blocks_up_to(&mut self, opener: Keyword) {
        let nearby = self.blocks.iter_mut().rev().take(SEARCHED_BLOCKS);
        let mut in_routine: Vec<_> =
            nearby.take_while(|block| block.opener() != Keyword::Def).collect();
        let depth = in_routine.iter().position(|block| block.opener() == opener).unwrap_or(0);
        for block in in_routine.iter_mut().take(depth + 1) {
            block.is_doubtful = true;
        }
    }

    /// Closes the doubtful blocks that lie between a closer and its opener.
    pub(super) fn close_doubtful_blocks_before(&mut self, closer: Keyword) {
        if !self.blocks.last().is_some_and(|block| block.is_doubtful) {
            return;
        }
        let Some(opener) = opener_of(closer) else { return };
        let is_partner = |block: &Block| match block.construct {
            Construct::If { test: None, .. } => closer == Keyword::EndIf,
            _ => block.opener() == opener,
        };
        let line_start = self.line_start;
        let may_be_closed = |block: &Block| {
            block.at < line_start && (block.is_doubtful || block.is_single_line_if())
        };
        let Some(partner) = self.nearest_block(|block| is_partner(block) || !may_be_closed(block))
        else {
            return;
        };
        if !is_partner(&self.blocks[partner]) {
            return;
        }
        while self.blocks.len() > partner + 1 {
            self.close_innermost();
        }
        // A doubtful partner may take the closer away from the block around it.
        if self.blocks[partner].is_doubtful
            && let Some(outer) =
                self.nearest_block(|block| !block.is_doubtful && !block.is_single_line_if())
            && self.blocks[outer].opener() == opener
        {
            self.blocks[outer].is_doubtful = true;
        }
    }

    fn nearest_block(&self, is_wanted: impl Fn(&Block) -> bool) -> Option<usize> {
        let innermost_first = (0..self.blocks.len()).rev();
        innermost_first.take(SEARCHED_BLOCKS).find(|&index| is_wanted(&self.blocks[index]))
    }

    /// Closes a DEF that lacks its END. What it has declared may have been meant to be global.
    pub(super) fn abandon_def(&mut self) {
        self.unsure_names.extend(self.routine.locals.by_name.keys().cloned());
        while self.in_def() {
            self.close_innermost();
        }
    }
}
