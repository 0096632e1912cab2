//! Conditions, compiled as jumps.

use super::Compiler;
use super::emit::{JumpLabel, Operand, common_type, mixed_pair};
use crate::basic::op::{Item, Jump, Op, Orders, Reg, When};
use crate::basic::tree::{Expr, Logic, Operator, Term, Unary};
use crate::basic::value::Type;
use crate::basic::work;

type ElementBranch = fn(Orders, Item, Reg, Jump) -> Op;

/// The instruction that jumps when the comparison comes out as `when`. The `bool` says whether the
/// instruction takes the operands swapped.
fn typed_branch(comparison: Operator, ty: Type, when: When) -> (fn(Reg, Reg, Jump) -> Op, bool) {
    let swapped = matches!(comparison, Operator::Greater | Operator::GreaterOrEqual);
    let is_strict = matches!(comparison, Operator::Less | Operator::Greater);
    if matches!(comparison, Operator::Equal | Operator::NotEqual) {
        return match (ty, when.truth() == (comparison == Operator::Equal)) {
            (Type::Int, true) => (Op::IfEqualInt, false),
            (Type::Int, false) => (Op::IfUnequalInt, false),
            (_, true) => (Op::IfEqualReal, false),
            (_, false) => (Op::IfUnequalReal, false),
        };
    }
    match (ty, is_strict, when.truth()) {
        (Type::Int, true, true) => (Op::IfLessInt, swapped),
        (Type::Int, false, true) => (Op::IfAtMostInt, swapped),
        (Type::Int, true, false) => (Op::IfAtMostInt, !swapped),
        (Type::Int, false, false) => (Op::IfLessInt, !swapped),
        (_, true, true) => (Op::IfLessReal, swapped),
        (_, false, true) => (Op::IfAtMostReal, swapped),
        (_, true, false) => (Op::UnlessLessReal, swapped),
        (_, false, false) => (Op::UnlessAtMostReal, swapped),
    }
}

impl Compiler<'_> {
    /// Jumps to `label` if the condition's truth is `when`.
    pub(super) fn branch(&mut self, condition: &Expr, when: When, label: JumpLabel) {
        let mark = self.mark();
        self.depth += 1;
        match &condition.kind {
            Term::Constant(value) if let Some(number) = value.to_real() => {
                if (number != 0.0) == when.truth() {
                    self.emit_jump(label, Op::Jump);
                }
            }
            Term::Unary(Unary::Not, inner) => self.branch(inner, when.opposite(), label),
            Term::Logic(logic, operands) => {
                self.branch_on_each(*logic, operands, when, label, Self::branch)
            }
            _ if let Some(joined) = self.joined_comparisons(condition) => {
                self.branch_on_test(&joined, when, label)
            }
            Term::Chain(first, rest)
                if let Some(((comparison, last), others)) = rest.split_last()
                    && comparison.compares() =>
            {
                let left = if others.is_empty() {
                    self.expression_before(first, last)
                } else {
                    self.chain(first, others, None)
                };
                self.compare_with(*comparison, left, last, when, label);
            }
            _ => {
                let value = self.expression(condition);
                self.at = condition.at;
                if value.ty.is_number() {
                    self.compare(Operator::NotEqual, value, self.constant(0), when, label);
                } else {
                    let value = self.reg(value);
                    self.emit_jump(label, |jump| Op::If(value, when.truth(), jump));
                }
            }
        }
        self.depth -= 1;
        self.free(mark);
    }

    /// Jumps if all or any of the operands come out as `when`, and tests no more of them than it must.
    pub(super) fn branch_on_each<T>(
        &mut self,
        logic: Logic,
        operands: &[T],
        when: When,
        label: JumpLabel,
        branch: fn(&mut Self, &T, When, JumpLabel),
    ) {
        let Some((last, others)) = operands.split_last() else { return };
        let skip = self.label();
        // One false operand decides an `&&`, and one true operand decides an `||`.
        let decisive = if logic == Logic::And { When::False } else { When::True };
        let decided = if when == decisive { label } else { skip };
        for operand in others {
            branch(self, operand, decisive, decided);
        }
        branch(self, last, when, label);
        self.bind(skip);
    }

    fn compare_with(
        &mut self,
        comparison: Operator,
        left: Operand,
        right: &Expr,
        when: When,
        label: JumpLabel,
    ) {
        if let (Type::Text, Operator::Equal | Operator::NotEqual, Term::Text(text)) =
            (left.ty, comparison, &right.kind)
        {
            let left = self.reg(left);
            let literal = self.literal(text);
            self.unpaid += work::for_text(text.len()) as u32;
            let jumps_if_same = when.truth() == (comparison == Operator::Equal);
            return self.emit_jump(label, |jump| Op::IfTextIs(left, literal, jumps_if_same, jump));
        }
        let operand = self.expression(right);
        self.at = right.at;
        self.compare(comparison, left, operand, when, label);
    }

    /// If the last instruction fetched an element into `temporary`, removes it, and returns the
    /// branch that fetches and compares in one instruction.
    fn retract_fetch(&mut self, temporary: Reg, ty: Type) -> Option<(ElementBranch, Item)> {
        let (op, to, item): (ElementBranch, _, _) = match (self.last_op()?, ty) {
            (Op::GetAtInt(to, array, at), Type::Int) => (Op::IfIntAtInt, to, Item(array, at)),
            (Op::GetAtInt(to, array, at), _) => (Op::IfRealAtInt, to, Item(array, at)),
            (Op::GetAtReal(to, array, at), Type::Int) => (Op::IfIntAtReal, to, Item(array, at)),
            (Op::GetAtReal(to, array, at), _) => (Op::IfRealAtReal, to, Item(array, at)),
            _ => return None,
        };
        let fetch_at = self.function.origins.last()?.at;
        if !self.retract_into(to, temporary) {
            return None;
        }
        // Only the fetch can fail, so an error points at that.
        self.at = fetch_at;
        Some((op, item))
    }

    pub(super) fn compare(
        &mut self,
        comparison: Operator,
        a: Operand,
        b: Operand,
        when: When,
        label: JumpLabel,
    ) {
        let orders = Orders::of(comparison, when);
        if let Some(pair) = mixed_pair(a, b) {
            let orders = if a.ty == Type::Real { orders } else { orders.swapped() };
            let [real, int] = pair.map(|operand| self.reg(operand));
            self.emit_jump(label, |jump| Op::IfMixed(orders, real, int, jump));
        } else if let Some(ty) = common_type(a, b) {
            let (a, b) = (self.coerced_reg(a, ty), self.coerced_reg(b, ty));
            if let Some((op, element)) = self.retract_fetch(a, ty) {
                return self.emit_jump(label, |jump| op(orders, element, b, jump));
            }
            let (op, swapped) = typed_branch(comparison, ty, when);
            self.emit_jump(label, |jump| if swapped { op(b, a, jump) } else { op(a, b, jump) });
        } else {
            let (a, b) = (self.reg(a), self.reg(b));
            self.emit_jump(label, |jump| Op::IfCompares(a, b, comparison, when.truth(), jump));
        }
    }
}
