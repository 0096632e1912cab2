//! Expressions, with constants folded as SmileBASIC folds them.

use super::{Mistake, Parsed, Parser};
use crate::basic::error::ErrorKind;
use crate::basic::lexer::{Keyword, TokenKind};
use crate::basic::operators;
use crate::basic::table::Role;
use crate::basic::tree::{Callee, Expr, Invocation, Logic, Operator, Target, Term, Unary};
use crate::basic::value::Value;

/// How deep an expression may be. Everything that walks one recurses, so this bounds Rust's stack.
const DEEPEST: usize = 200;
const MOST_ARGUMENTS: usize = 4096;

#[derive(Clone, Copy)]
enum Infix {
    Operator(Operator),
    Logic(Logic),
}

/// The operator that a token is, and how tightly it binds: the higher, the tighter.
fn infix(kind: TokenKind) -> Option<(Infix, u8)> {
    let operator = match kind {
        TokenKind::Logic(Logic::Or) => return Some((Infix::Logic(Logic::Or), 1)),
        TokenKind::Logic(Logic::And) => return Some((Infix::Logic(Logic::And), 2)),
        TokenKind::Operator(operator) => operator,
        TokenKind::Keyword(Keyword::Div) => Operator::Div,
        TokenKind::Keyword(Keyword::Mod) => Operator::Mod,
        TokenKind::Keyword(Keyword::And) => Operator::And,
        TokenKind::Keyword(Keyword::Or) => Operator::Or,
        TokenKind::Keyword(Keyword::Xor) => Operator::Xor,
        _ => return None,
    };
    let power = match operator {
        Operator::Or | Operator::Xor => 3,
        Operator::And => 4,
        Operator::ShiftLeft | Operator::ShiftRight => 6,
        Operator::Add | Operator::Subtract => 7,
        Operator::Multiply | Operator::Divide | Operator::Div | Operator::Mod => 8,
        _ => 5,
    };
    Some((Infix::Operator(operator), power))
}

fn prefix(kind: TokenKind) -> Option<Unary> {
    match kind {
        TokenKind::Operator(Operator::Subtract) => Some(Unary::Negate),
        TokenKind::Keyword(Keyword::Not) => Some(Unary::Complement),
        TokenKind::Mark(b'!') => Some(Unary::Not),
        _ => None,
    }
}

/// Applies an operator, by folding constants or by lengthening the chain on its left.
fn join(left: Expr, infix: Infix, right: Expr) -> Expr {
    let at = left.at;
    if let (Term::Constant(a), Infix::Operator(operator), Term::Constant(b)) =
        (&left.kind, infix, &right.kind)
        && let Some(value) = operators::fold(operator, *a, *b)
    {
        return Expr { kind: Term::Constant(value), at };
    }
    let kind = match (left.kind, infix) {
        (Term::Chain(first, mut rest), Infix::Operator(operator)) => {
            rest.push((operator, right));
            Term::Chain(first, rest)
        }
        (Term::Logic(earlier, mut operands), Infix::Logic(logic)) if earlier == logic => {
            operands.push(right);
            Term::Logic(logic, operands)
        }
        (kind, Infix::Operator(operator)) => {
            Term::Chain(Box::new(Expr { kind, at }), vec![(operator, right)])
        }
        (kind, Infix::Logic(logic)) => Term::Logic(logic, vec![Expr { kind, at }, right]),
    };
    Expr { kind, at }
}

impl Parser<'_> {
    pub(super) fn at_expression(&self) -> bool {
        match self.cursor.token.kind {
            TokenKind::Keyword(Keyword::Var | Keyword::Call) => {
                self.cursor.following().kind == TokenKind::Mark(b'(')
            }
            TokenKind::Keyword(Keyword::True | Keyword::False) | TokenKind::Mark(b'(') => true,
            TokenKind::Name
            | TokenKind::Label
            | TokenKind::Constant
            | TokenKind::Number(_)
            | TokenKind::Text => true,
            kind => prefix(kind).is_some(),
        }
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.binary(0)
    }

    /// An expression, or Empty where there is none.
    pub(super) fn expression_or_empty(&mut self) -> Parsed<Expr> {
        if self.at_expression() { self.expression() } else { Ok(self.constant(Value::EMPTY)) }
    }

    pub(super) fn constant(&self, value: impl Into<Value>) -> Expr {
        Expr { kind: Term::Constant(value.into()), at: self.cursor.token.start as u32 }
    }

    /// A list in which any item may be missing.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        if !self.at_expression() && !self.cursor.at_mark(b',') {
            return Ok(Vec::new());
        }
        self.list(Self::expression_or_empty)
    }

    /// One or more items between commas.
    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.cursor.eat_mark(b',') {
            items.push(item(self)?);
            self.check_count(items.len())?;
        }
        Ok(items)
    }

    pub(super) fn check_count(&self, count: usize) -> Parsed {
        if count <= MOST_ARGUMENTS {
            return Ok(());
        }
        Err(self.mistake(
            ErrorKind::TooManyArguments,
            format!("a list may have up to {MOST_ARGUMENTS} items"),
        ))
    }

    fn deepen(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth <= DEEPEST {
            return Ok(());
        }
        let cause = format!("this expression is nested more than {DEEPEST} deep");
        Err(Mistake::new(ErrorKind::StackOverflow, cause, self.cursor.token.start))
    }

    /// Reads operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<Expr> {
        let depth = self.depth;
        self.deepen()?;
        let mut left = self.unary()?;
        while let Some((infix, power)) =
            infix(self.cursor.token.kind).filter(|&(_, power)| power > floor)
        {
            self.cursor.advance();
            self.weight += 1;
            left = join(left, infix, self.binary(power)?);
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        self.weight += 1;
        let at = self.cursor.token.start as u32;
        let Some(operator) = prefix(self.cursor.token.kind) else {
            let primary = self.primary()?;
            return self.subscripted(primary);
        };
        self.cursor.advance();
        let operand = self.binary(u8::MAX)?;
        let kind = match operand.kind {
            Term::Constant(value) if let Ok(folded) = operators::unary(operator, value) => {
                Term::Constant(folded)
            }
            _ => Term::Unary(operator, Box::new(operand)),
        };
        Ok(Expr { kind, at })
    }

    fn subscripted(&mut self, mut base: Expr) -> Parsed<Expr> {
        let depth = self.depth;
        while self.cursor.eat_mark(b'[') {
            self.deepen()?;
            let at = base.at;
            let mut parts = self.list(Self::expression)?;
            self.cursor.expect_mark(b']')?;
            parts.insert(0, base);
            base = Expr { kind: Term::Index(parts), at };
        }
        self.depth = depth;
        Ok(base)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        if !self.at_expression() {
            return Err(self.cursor.expected("a value"));
        }
        let at = self.cursor.token.start;
        let kind = match self.cursor.token.kind {
            TokenKind::Name => {
                let name = self.cursor.take_name();
                if self.cursor.at_mark(b'(') {
                    self.function(Callee::Named(name))?
                } else {
                    self.mention(name, at)?
                }
            }
            TokenKind::Keyword(Keyword::Call) => {
                self.cursor.advance();
                self.function(Callee::Computed)?
            }
            TokenKind::Keyword(Keyword::Var) => self.named_variable()?,
            TokenKind::Mark(b'(') => return self.parenthesised(),
            _ => self.literal()?,
        };
        Ok(Expr { kind, at: at as u32 })
    }

    fn literal(&mut self) -> Parsed<Term> {
        let token = self.cursor.token;
        let mistake = |kind: ErrorKind, cause| Mistake::new(kind, cause, token.start);
        let term = match token.kind {
            TokenKind::Label => Term::Text(self.cursor.written(token).into()),
            TokenKind::Constant => {
                let name = self.cursor.take_name();
                return match self.catalog.constant(&name[1..]) {
                    Some(value) => Ok(Term::Constant(value.into())),
                    None => Err(mistake(ErrorKind::Syntax, format!("there is no constant {name}"))),
                };
            }
            TokenKind::Text => Term::Text(self.cursor.string(token).into()),
            TokenKind::Number(Some(value)) => Term::Constant(value),
            TokenKind::Number(None) => {
                return Err(mistake(ErrorKind::Overflow, "this has more than 32 bits".into()));
            }
            kind => Term::Constant((kind == TokenKind::Keyword(Keyword::True)).into()),
        };
        self.cursor.advance();
        Ok(term)
    }

    fn parenthesised(&mut self) -> Parsed<Expr> {
        self.cursor.expect_mark(b'(')?;
        let inner = self.expression()?;
        self.cursor.expect_mark(b')')?;
        Ok(inner)
    }

    fn named_variable(&mut self) -> Parsed<Term> {
        self.cursor.advance();
        Ok(Term::Named(Box::new(self.parenthesised()?)))
    }

    fn function(&mut self, callee: Callee) -> Parsed<Term> {
        self.cursor.expect_mark(b'(')?;
        let arguments = self.arguments()?;
        self.cursor.expect_mark(b')')?;
        Ok(Term::Call(Box::new(Invocation { callee, arguments })))
    }

    pub(super) fn at_target(&self) -> bool {
        matches!(self.cursor.token.kind, TokenKind::Name | TokenKind::Keyword(Keyword::Var))
            && self.at_expression()
    }

    pub(super) fn target(&mut self) -> Parsed<Target> {
        if !self.at_target() {
            return Err(self.cursor.expected("a variable"));
        }
        self.weight += 1;
        let at = self.cursor.token.start;
        let kind = if self.cursor.token.kind == TokenKind::Name {
            let name = self.cursor.take_name();
            self.mention(name, at)?
        } else {
            self.named_variable()?
        };
        let target = self.subscripted(Expr { kind, at: at as u32 })?;
        if let Term::System(id) = target.kind
            && let entry = &self.catalog.entries()[id]
            && entry.declaration.role != Role::WritableVariable
        {
            let cause = format!("{} is a system variable, and cannot be assigned", entry.name);
            return Err(Mistake::new(ErrorKind::Syntax, cause, at));
        }
        Ok(target)
    }
}
