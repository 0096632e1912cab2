//! Variables and elements: things that can be read and assigned.

use super::Compiler;
use super::emit::{Home, Mark, Operand, mixed_pair};
use crate::basic::error::ErrorKind;
use crate::basic::op::{
    AfterRead, GLOBALS_IN_REGISTERS, Item, Op, Reg, Sign, Subscripted, Sum, first_global,
};
use crate::basic::operators;
use crate::basic::tree::{Expr, Operator, Term, VariableId};
use crate::basic::value::Type;

/// A subscript of a numeric array, which may have an amount to add.
pub(super) type Subscript = (Operand, Option<Operand>);

fn type_of(&(first, amount): &Subscript) -> Type {
    match amount {
        Some(amount) if amount.ty != first.ty => Type::Real,
        _ => first.ty,
    }
}

/// A place whose name or subscripts have been evaluated.
pub(super) enum Place {
    /// The variable, and the type that it was declared with.
    Variable(Operand, Type),
    System(usize),
    Named(Operand),
    /// What is indexed, then the subscripts.
    Element(Vec<Operand>),
    /// An element of a numeric array of known type.
    Number {
        array: Reg,
        ty: Type,
        subscripts: Vec<Subscript>,
    },
}

#[derive(Clone, Copy)]
enum Access {
    Get,
    Set,
}

impl Compiler<'_> {
    /// A variable that has a register, and its declared type.
    pub(super) fn variable(&self, expr: &Expr) -> Option<(Operand, Type)> {
        let slot = self.function.id.slot;
        let (reg, ty, declared) = match expr.variable()? {
            VariableId::Local(index) => (
                index,
                self.function.locals[index],
                self.function.routine.locals.variables[index].ty,
            ),
            VariableId::Global(index @ ..GLOBALS_IN_REGISTERS) => {
                let declared = self.code.program(slot).globals.variables[index].ty;
                (first_global(slot) + index, self.code.assume(declared), declared)
            }
            VariableId::Global(_) => return None,
        };
        Some((Operand { home: Home::Variable(reg as Reg), ty }, declared))
    }

    pub(super) fn place(&mut self, target: &Expr) -> Place {
        match &target.kind {
            _ if let Some((variable, declared)) = self.variable(target) => {
                Place::Variable(variable, declared)
            }
            &Term::Variable(VariableId::Global(index)) => {
                let slot = self.function.id.slot;
                let name =
                    format!("{slot}:{}", self.code.program(slot).globals.variables[index].name);
                Place::Named(self.text(&name.encode_utf16().collect()))
            }
            Term::System(id) => Place::System(*id),
            Term::Named(name) => Place::Named(self.expression(name)),
            Term::Index(parts) => self.element(parts),
            _ => unreachable!("the parser makes targets of nothing else"),
        }
    }

    fn element(&mut self, parts: &[Expr]) -> Place {
        let numeric =
            self.variable(&parts[0]).and_then(|(array, _)| Some((array, array.ty.element()?)));
        let numeric = numeric.filter(|(_, ty)| ty.is_number() && parts.len() <= 3);
        let sums: Vec<_> = parts[1..].iter().map(|part| self.simple_sum(part)).collect();
        if let Some((array, ty)) = numeric
            && sums.iter().any(Option::is_some)
            && !parts.iter().any(|part| self.may_suspend(part))
            && sums
                .iter()
                .zip(&parts[1..])
                .all(|(sum, part)| sum.is_some() || self.simple_number(part).is_some())
        {
            let subscripts = sums.into_iter().zip(&parts[1..]);
            let subscripts = subscripts.filter_map(|(sum, part)| {
                sum.or(self.simple_number(part).map(|only| (only, None)))
            });
            let subscripts = subscripts.collect();
            return Place::Number { array: self.reg(array), ty, subscripts };
        }
        let operands = self.operands(parts);
        match numeric {
            Some((array, ty)) if operands[1..].iter().all(|operand| operand.ty.is_number()) => {
                let subscripts = operands[1..].iter().map(|&operand| (operand, None)).collect();
                Place::Number { array: self.reg(array), ty, subscripts }
            }
            _ => Place::Element(operands),
        }
    }

    /// A numeric variable or constant, which takes no instruction to evaluate.
    pub(super) fn simple_number(&self, expr: &Expr) -> Option<Operand> {
        let operand = if let Term::Constant(value) = expr.kind {
            self.constant(value)
        } else {
            self.variable(expr)?.0
        };
        operand.ty.is_number().then_some(operand)
    }

    /// `I+J` or `I-1`, as two numbers to add.
    fn simple_sum(&self, expr: &Expr) -> Option<Subscript> {
        let Term::Chain(first, rest) = &expr.kind else { return None };
        let [(operator, second)] = &rest[..] else { return None };
        let (first, second) = (self.simple_number(first)?, self.simple_number(second)?);
        let amount = match (operator, second.home) {
            (Operator::Add, _) => second,
            (Operator::Subtract, Home::Constant(value)) if value != i32::MIN.into() => {
                self.constant(operators::arithmetic(Operator::Multiply, value, (-1).into()).ok()?)
            }
            _ => return None,
        };
        Some((first, Some(amount)))
    }

    /// Makes the instruction that gets or sets a numeric element, given the number's register.
    fn access(
        &mut self,
        array: Reg,
        subscripts: &[Subscript],
        access: Access,
    ) -> impl FnOnce(Reg) -> Op + use<> {
        let is_real = |subscript| type_of(subscript) == Type::Real;
        let is_constant = |(first, amount): &Subscript| {
            matches!(first.home, Home::Constant(_)) && amount.is_none()
        };
        let all_real = subscripts.iter().all(|each| is_real(each) || is_constant(each))
            && !subscripts.iter().all(is_constant);
        let ty = if all_real { Type::Real } else { Type::Int };
        let is_plain = matches!(subscripts, [(_, None)]);
        let mixed = match *subscripts {
            [(first, Some(amount))] => mixed_pair(first, amount),
            _ => None,
        };
        let sums: Vec<_> = match mixed {
            Some([real, int]) => vec![Sum(self.reg(real), self.reg(int))],
            None => subscripts.iter().map(|&each| self.sum_as(ty, each, is_plain)).collect(),
        };
        use {Access::*, Type::Real};
        move |value| match (&sums[..], access, ty) {
            (&[Sum(at, _)], Get, Real) if is_plain => Op::GetAtReal(value, array, at),
            (&[Sum(at, _)], Set, Real) if is_plain => Op::SetAtReal(value, array, at),
            (&[Sum(at, _)], Get, _) if is_plain => Op::GetAtInt(value, array, at),
            (&[Sum(at, _)], Set, _) if is_plain => Op::SetAtInt(value, array, at),
            (&[sum], Get, _) if mixed.is_some() => Op::GetAtMixedSum(value, array, sum),
            (&[sum], Set, _) if mixed.is_some() => Op::SetAtMixedSum(value, array, sum),
            (&[sum], Get, Real) => Op::GetAtRealSum(value, array, sum),
            (&[sum], Set, Real) => Op::SetAtRealSum(value, array, sum),
            (&[sum], Get, _) => Op::GetAtIntSum(value, array, sum),
            (&[sum], Set, _) => Op::SetAtIntSum(value, array, sum),
            (_, Get, Real) => Op::GetAtReals(value, array, sums[0], sums[1]),
            (_, Set, Real) => Op::SetAtReals(value, array, sums[0], sums[1]),
            (_, Get, _) => Op::GetAtInts(value, array, sums[0], sums[1]),
            (_, Set, _) => Op::SetAtInts(value, array, sums[0], sums[1]),
        }
    }

    /// The registers of a subscript's two parts, as numbers of type `ty`. A plain one needs only the first.
    fn sum_as(&mut self, ty: Type, subscript: Subscript, is_plain: bool) -> Sum {
        let (first, amount) = match subscript {
            (first, Some(amount)) if type_of(&subscript) != ty => {
                (self.binary(Operator::Add, first, amount, self.mark(), None), None)
            }
            other => other,
        };
        let first = self.coerced_reg(first, ty);
        let amount = amount.unwrap_or(self.constant(0));
        Sum(first, if is_plain { first } else { self.coerced_reg(amount, ty) })
    }

    fn any_element(&mut self, operands: &[Operand]) -> (Subscripted, u8) {
        if operands.len() > 5 {
            self.fail(ErrorKind::Syntax.because("an array has at most 4 subscripts"));
        }
        let element = Subscripted {
            base: self.reg(operands[0]),
            subscripts: self.up_to_four(&operands[1..]),
        };
        (element, (operands.len() - 1).min(4) as u8)
    }

    /// Reads a place. With a mark, its temporaries are consumed; without, they stay for a store.
    pub(super) fn load(
        &mut self,
        place: &Place,
        consumed: Option<Mark>,
        wanted: Option<Operand>,
    ) -> Operand {
        let mark = consumed.unwrap_or(self.mark());
        let after = if consumed.is_some() { AfterRead::Consume } else { AfterRead::Keep };
        match place {
            Place::Variable(variable, _) => *variable,
            Place::System(id) => self.call_builtin(*id, &[], mark, 1)[0],
            Place::Named(name) => {
                let name = self.reg(*name);
                self.produce(mark, Type::Unknown, None, |to| Op::GetNamed { to, name, after })
            }
            Place::Element(operands)
                if let [array @ Operand { home: Home::Variable(reg), .. }, at] = operands[..]
                    && array.ty == Type::TextArray
                    && at.ty.is_number() =>
            {
                let op = if at.ty == Type::Int { Op::GetTextAtInt } else { Op::GetTextAtReal };
                let at = self.reg(at);
                self.produce(mark, Type::Text, None, |to| op(to, reg, at))
            }
            Place::Element(operands) => {
                let (element, rank) = self.any_element(operands);
                let base = operands[0].ty;
                let ty =
                    if base == Type::Text { base } else { base.element().unwrap_or(Type::Unknown) };
                self.produce(mark, ty, wanted, |to| Op::Get { to, element, rank, after })
            }
            Place::Number { array, ty, subscripts } => {
                let sum = consumed.and_then(|_| self.retract_sum(subscripts));
                let op = self.access(*array, sum.as_deref().unwrap_or(subscripts), Access::Get);
                self.produce(mark, *ty, wanted, op)
            }
        }
    }

    /// Adds to or subtracts from an element with one instruction, if there is one for these types.
    pub(super) fn step_element(
        &mut self,
        place: &Place,
        operator: Operator,
        amount: Operand,
    ) -> bool {
        let Place::Number { array, ty, subscripts } = place else { return false };
        let [(at, None)] = subscripts[..] else { return false };
        let op = match (ty, at.ty, amount.ty) {
            (Type::Real, Type::Int, Type::Int | Type::Real) => Op::StepRealAtInt,
            (Type::Real, Type::Real, Type::Int | Type::Real) => Op::StepRealAtReal,
            (Type::Int, Type::Int, Type::Int) => Op::StepIntAtInt,
            _ => return false,
        };
        let at_reg = self.reg(at);
        let amount = self.coerced_reg(amount, *ty);
        let item = Item(*array, at_reg);
        let sign = if operator == Operator::Subtract { Sign::Minus } else { Sign::Plus };
        match self.last_op() {
            Some(Op::MultiplyReal(product, x, y))
                if at.ty == Type::Real && self.retract_into(product, amount) =>
            {
                self.emit(Op::StepByProductAtReal(item, x, y, sign))
            }
            _ => self.emit(op(item, amount, sign)),
        }
        true
    }

    /// `value` as an assignment to a number of type `ty` converts it.
    fn converted(&mut self, value: Operand, ty: Type, wanted: Option<Operand>) -> Operand {
        match value.home {
            _ if value.ty == ty => value,
            Home::Constant(constant) if let Ok(converted) = operators::convert(constant, ty) => {
                self.constant(converted)
            }
            _ => {
                let mark = self.mark();
                let from = self.reg(value);
                self.produce(mark, ty, wanted, |to| match (value.ty, ty) {
                    (Type::Int, _) => Op::Widen(to, from),
                    (_, Type::Int) => Op::ToInt(to, from),
                    _ => Op::ToReal(to, from),
                })
            }
        }
    }

    /// Assigns `value`, consuming it and the place, and frees the temporaries above `mark`.
    pub(super) fn store(&mut self, place: &Place, value: Operand, mark: Mark) {
        match place {
            &Place::Variable(variable, declared) => {
                let to = self.reg(variable);
                let pc = self.pc();
                let is_number = variable.ty.is_number();
                let value = if is_number {
                    self.converted(value, variable.ty, Some(variable))
                } else {
                    value
                };
                let from = self.reg(value);
                let site_needs_op = self.pc() == pc && self.fusable_from == pc as usize;
                if (variable.ty, value.ty) == (Type::Text, Type::Text) {
                    self.emit(Op::AssignText(to, from));
                } else if !is_number {
                    self.emit(Op::Assign(to, from, variable.ty));
                } else if from != to || site_needs_op {
                    self.emit(Op::Move(to, from));
                }
                return self.end_store(declared, mark);
            }
            Place::System(id) => {
                self.call_builtin(*id, &[value], mark, 0);
            }
            Place::Named(name) => {
                let (name, from) = (self.reg(*name), self.reg(value));
                self.emit(Op::SetNamed { from, name });
                return self.end_store(Type::Unknown, mark);
            }
            Place::Element(operands) => {
                let (element, rank) = self.any_element(operands);
                let from = self.reg(value);
                self.emit(Op::Set { from, element, rank });
            }
            Place::Number { array, ty, subscripts } => {
                let value = self.converted(value, *ty, None);
                let from = self.reg(value);
                let sum = self.retract_sum(subscripts);
                let op = self.access(*array, sum.as_deref().unwrap_or(subscripts), Access::Set);
                self.emit(op(from));
            }
        }
        self.free(mark);
    }

    /// Ends an assignment, with a site if the variable may hold an array. An array of another type
    /// makes the VM compile all code again, and the routine then goes on from that site.
    pub(super) fn end_store(&mut self, declared: Type, mark: Mark) {
        self.free(mark);
        if !matches!(declared, Type::Int | Type::Real | Type::Text) {
            self.site(0);
        }
    }
}
