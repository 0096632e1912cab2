//! Expressions: picks a typed instruction wherever the operands' types are known.

use super::Compiler;
use super::emit::{Home, Mark, Operand, common_type, mixed_pair};
use crate::basic::op::{Op, Orders, Reg, When};
use crate::basic::tree::{Expr, Operator, Term, Unary};
use crate::basic::value::{Type, Value};
use crate::basic::work;

type Arithmetic = fn(Reg, Reg, Reg) -> Op;

/// The type of `a operator b`, if that does not fail.
fn result_type(operator: Operator, a: Type, b: Type) -> Type {
    match (operator, a, b) {
        (Operator::Divide, ..) => Type::Real,
        (Operator::Add | Operator::Multiply, Type::Text, _) | (Operator::Add, _, Type::Text) => {
            Type::Text
        }
        (Operator::Add | Operator::Subtract | Operator::Multiply, a, b) => match (a, b) {
            (Type::Int, Type::Int) => Type::Int,
            // The unknown could be a string to repeat.
            (Type::Unknown, _) if operator == Operator::Multiply => Type::Unknown,
            (Type::Real, _) | (_, Type::Real) => Type::Real,
            _ => Type::Unknown,
        },
        _ => Type::Int,
    }
}

fn typed_op(operator: Operator, ty: Type) -> Option<Arithmetic> {
    Some(match (operator, ty) {
        (Operator::Add, Type::Int) => Op::AddInt,
        (Operator::Subtract, Type::Int) => Op::SubtractInt,
        (Operator::Multiply, Type::Int) => Op::MultiplyInt,
        (Operator::Add, _) => Op::AddReal,
        (Operator::Subtract, _) => Op::SubtractReal,
        (Operator::Multiply, _) => Op::MultiplyReal,
        (Operator::Divide, _) => Op::Divide,
        (Operator::Div, _) => Op::Div,
        (Operator::Mod, _) => Op::Mod,
        (Operator::And, _) => Op::And,
        (Operator::Or, _) => Op::Or,
        (Operator::Xor, _) => Op::Xor,
        (Operator::ShiftLeft, _) => Op::ShiftLeft,
        (Operator::ShiftRight, _) => Op::ShiftRight,
        _ => return None,
    })
}

/// The instruction for a Real and an Integer that is not a constant, and its operands in its own order.
fn mixed_op(operator: Operator, a: Operand, b: Operand) -> Option<(Arithmetic, [Operand; 2])> {
    let [real, int] = mixed_pair(a, b)?;
    let op: Arithmetic = match operator {
        Operator::Add => Op::AddMixed,
        Operator::Multiply => Op::MultiplyMixed,
        Operator::Subtract if a == real => Op::RealMinusInt,
        Operator::Subtract => Op::IntMinusReal,
        _ => return None,
    };
    Some((op, [real, int]))
}

/// Multiplying is quicker than dividing, and gives the very same result if the divisor is a power of two.
fn exact_reciprocal(divisor: Operand) -> Option<f64> {
    let Home::Constant(divisor) = divisor.home else { return None };
    let is_exact = divisor.is_int() && u32::try_from(divisor.raw_int()).ok()?.is_power_of_two();
    is_exact.then(|| 1.0 / f64::from(divisor.raw_int()))
}

impl Compiler<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> Operand {
        self.expression_for(expr, None)
    }

    /// The result is a constant, a variable, or the one temporary that this leaves in use.
    pub(super) fn expression_for(&mut self, expr: &Expr, wanted: Option<Operand>) -> Operand {
        let mark = self.mark();
        let outer = std::mem::replace(&mut self.at, expr.at);
        self.depth += 1;
        let result = match &expr.kind {
            Term::Constant(value) => self.constant(*value),
            Term::Text(text) => self.text(text),
            Term::Variable(_) | Term::System(_) | Term::Named(_) | Term::Index(_) => {
                let place = self.place(expr);
                self.load(&place, Some(mark), wanted)
            }
            Term::Call(invocation) => self.function_call(invocation, wanted),
            Term::NewArray(ty, sizes) => {
                let operands = self.operands(sizes);
                let sizes = self.up_to_four(&operands);
                let rank = operands.len() as u8;
                let ty = *ty;
                self.produce(mark, ty, None, |to| Op::NewArray { to, sizes, rank, ty })
            }
            Term::Unary(operator, operand) => {
                let operand = self.expression(operand);
                self.unary(*operator, operand, mark, wanted)
            }
            Term::Chain(first, rest) => self.chain(first, rest, wanted),
            Term::Logic(..) => {
                let (is_false, done) = (self.label(), self.label());
                self.branch(expr, When::False, is_false);
                let (to, result) = self.temporary(Type::Int);
                self.emit(Op::Load(to, true.into()));
                self.emit_jump(done, Op::Jump);
                self.bind(is_false);
                self.emit(Op::Load(to, false.into()));
                self.bind(done);
                result
            }
        };
        self.at = outer;
        self.depth -= 1;
        result
    }

    pub(super) fn literal(&mut self, text: &std::rc::Rc<[u16]>) -> u32 {
        self.unpaid += work::for_text(text.len()) as u32;
        self.function.literals.push(text.clone());
        self.function.literals.len() as u32 - 1
    }

    pub(super) fn text(&mut self, text: &std::rc::Rc<[u16]>) -> Operand {
        let literal = self.literal(text);
        self.produce(self.mark(), Type::Text, None, |to| Op::Text(to, literal))
    }

    /// Evaluates `expr` for an instruction that comes only after `later` has been evaluated too.
    pub(super) fn expression_before(&mut self, expr: &Expr, later: &Expr) -> Operand {
        let operand = self.expression(expr);
        if expr.variable().is_some() && self.may_change_variables(later) {
            self.hold(operand)
        } else {
            operand
        }
    }

    /// Evaluates a list from last to first, as SmileBASIC does.
    pub(super) fn operands(&mut self, list: &[Expr]) -> Vec<Operand> {
        let last_to_change =
            list.iter().position(|expr| self.may_change_variables(expr)).unwrap_or(list.len());
        let mut operands = Vec::with_capacity(list.len());
        for (index, expr) in list.iter().enumerate().rev() {
            let operand = self.expression(expr);
            operands.push(if index > last_to_change { self.hold(operand) } else { operand });
        }
        operands.reverse();
        operands
    }

    pub(super) fn up_to_four(&mut self, operands: &[Operand]) -> [Reg; 4] {
        std::array::from_fn(|index| operands.get(index).map_or(0, |&operand| self.reg(operand)))
    }

    pub(super) fn chain(
        &mut self,
        first: &Expr,
        rest: &[(Operator, Expr)],
        wanted: Option<Operand>,
    ) -> Operand {
        let mark = self.mark();
        let Some((_, second)) = rest.first() else { return self.expression_for(first, wanted) };
        let mut left = self.expression_before(first, second);
        for (index, (operator, operand)) in rest.iter().enumerate() {
            let right = self.expression(operand);
            self.at = operand.at;
            let is_last = index + 1 == rest.len();
            left = self.binary(*operator, left, right, mark, wanted.filter(|_| is_last));
        }
        left
    }

    /// Converts a number of known type to `ty`. A Real that becomes an Integer is truncated, and saturates.
    pub(super) fn coerce(&mut self, operand: Operand, ty: Type) -> Operand {
        match operand.home {
            _ if operand.ty == ty => operand,
            Home::Constant(value) => {
                self.constant(Value::number_as(ty, value.to_real().unwrap_or(0.0)))
            }
            Home::Temporary(from)
                if let Some(Op::ModOfReal(result, a, b, false)) = self.last_op()
                    && result == from =>
            {
                self.retract();
                self.produce(self.mark(), ty, None, |to| Op::ModOfReal(to, a, b, true))
            }
            Home::Variable(from) | Home::Temporary(from) => {
                let op = if ty == Type::Real { Op::Widen } else { Op::Truncate };
                self.produce(self.mark(), ty, None, |to| op(to, from))
            }
        }
    }

    pub(super) fn coerced_reg(&mut self, operand: Operand, ty: Type) -> Reg {
        let operand = self.coerce(operand, ty);
        self.reg(operand)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        a: Operand,
        b: Operand,
        mark: Mark,
        wanted: Option<Operand>,
    ) -> Operand {
        if operator == Operator::Divide
            && a.ty.is_number()
            && let Some(factor) = exact_reciprocal(b)
        {
            return self.binary(Operator::Multiply, a, self.constant(factor), mark, wanted);
        }
        let ty = result_type(operator, a.ty, b.ty);
        if let Some(compared) = common_type(a, b).filter(|_| operator.compares()) {
            let (a, b) = (self.coerced_reg(a, compared), self.coerced_reg(b, compared));
            let op = if compared == Type::Int { Op::CompareInt } else { Op::CompareReal };
            let orders = Orders::of(operator, When::True);
            return self.produce(mark, ty, wanted, |to| op(to, a, b, orders));
        }
        let Some(op) = typed_op(operator, ty).filter(|_| a.ty.is_number() && b.ty.is_number())
        else {
            let (a, b) = (self.reg(a), self.reg(b));
            return self.produce(mark, ty, wanted, |to| Op::Binary(to, a, b, operator));
        };
        if (operator, a.ty) == (Operator::Mod, Type::Real) {
            let (a, b) = (self.reg(a), self.coerced_reg(b, ty));
            let widens = wanted.is_some_and(|wanted| wanted.ty == Type::Real);
            return self.produce(mark, if widens { Type::Real } else { ty }, wanted, |to| {
                Op::ModOfReal(to, a, b, widens)
            });
        }
        if let Some((op, operands)) = mixed_op(operator, a, b) {
            let [real, int] = operands.map(|operand| self.reg(operand));
            return self.produce(mark, ty, wanted, |to| op(to, real, int));
        }
        let (a, b) = (self.coerce(a, ty), self.coerce(b, ty));
        let (a_reg, b_reg) = (self.reg(a), self.reg(b));
        if let Some(fused) = self.fuse(operator, ty, a_reg, b_reg) {
            return self.produce(mark, ty, wanted, fused);
        }
        self.produce(mark, ty, wanted, |to| op(to, a_reg, b_reg))
    }

    fn unary(
        &mut self,
        operator: Unary,
        operand: Operand,
        mark: Mark,
        wanted: Option<Operand>,
    ) -> Operand {
        let minus_one = self.constant(-1);
        match operator {
            Unary::Negate if operand.ty.is_number() => {
                self.binary(Operator::Multiply, operand, minus_one, mark, wanted)
            }
            Unary::Complement if operand.ty.is_number() => {
                self.binary(Operator::Xor, operand, minus_one, mark, wanted)
            }
            Unary::Not if operand.ty.is_number() => {
                self.binary(Operator::Equal, operand, self.constant(0), mark, wanted)
            }
            _ => {
                let from = self.reg(operand);
                let ty = if operator == Unary::Negate { Type::Unknown } else { Type::Int };
                self.produce(mark, ty, wanted, |to| Op::Unary(to, from, operator))
            }
        }
    }
}
