//! Instructions that do the work of several.

use super::Compiler;
use super::emit::{Home, Operand};
use super::place::Place;
use crate::basic::op::{Item, Op, Reg};
use crate::basic::tree::Operator::{self, Add, Multiply, Subtract};
use crate::basic::value::Type::{self, Int, Real};

/// The one instruction for `to = other operator made`, where `made` is the result of `last`.
fn fused(last: Op, operator: Operator, ty: Type, to: Reg, other: Reg) -> Option<(Reg, Op)> {
    Some(match (last, operator, ty) {
        (Op::MultiplyReal(made, x, y), Add, Real) => (made, Op::AddProduct(to, other, x, y)),
        (Op::MultiplyReal(made, x, y), Subtract, Real) => {
            (made, Op::SubtractProduct(to, other, x, y))
        }
        (Op::AddReal(made, x, y), Add, Real) => (made, Op::AddSum(to, other, x, y)),
        (Op::SubtractReal(made, x, y), Add, Real) => (made, Op::AddDifference(to, other, x, y)),
        (Op::GetAtInt(made, array, at), Add, Int) => {
            (made, Op::AddAtInt(to, other, Item(array, at)))
        }
        (Op::GetAtReal(made, array, at), _, Real) => {
            let op = match operator {
                Add => Op::AddAtReal,
                Subtract => Op::SubtractAtReal,
                Multiply => Op::MultiplyAtReal,
                _ => return None,
            };
            (made, op(to, other, Item(array, at)))
        }
        (Op::GetAtInts(made, array, row, column), Add, Int) => {
            (made, Op::AddAtInts(to, other, array, row, column))
        }
        (Op::GetAtReals(made, array, row, column), Add, Real) => {
            (made, Op::AddAtReals(to, other, array, row, column))
        }
        _ => return None,
    })
}

impl Compiler<'_> {
    /// If one instruction can do both the last instruction's work and `a operator b`, removes the
    /// last instruction. Returns a function that makes the fused one, given its result's register.
    pub(super) fn fuse(
        &mut self,
        operator: Operator,
        ty: Type,
        a: Reg,
        b: Reg,
    ) -> Option<impl FnOnce(Reg) -> Op + use<>> {
        let last = self.last_op()?;
        let (made, _) = fused(last, operator, ty, 0, 0)?;
        let can_fuse = made == b || made == a && operator != Subtract;
        if !can_fuse || a == b || !self.function.is_temporary(made) {
            return None;
        }
        let other = if made == b { a } else { b };
        // Only the fetch can fail, so an error points at that.
        self.at = self.function.origins.last()?.at;
        self.retract();
        Some(move |to| fused(last, operator, ty, to, other).expect("the registers do not matter").1)
    }

    /// Emits the short cut for swapping two elements of one array, if there is one.
    pub(super) fn try_swap(&mut self, first: &Place, second: &Place) {
        let plain_element = |place: &Place| match place {
            Place::Number { array, subscripts, .. } => match subscripts[..] {
                [(Operand { home: Home::Variable(at) | Home::Temporary(at), ty }, None)] => {
                    Some((*array, ty, at))
                }
                _ => None,
            },
            _ => None,
        };
        let Some((array, ty, at)) = plain_element(first) else { return };
        let Some((other_array, other_ty, other_at)) = plain_element(second) else { return };
        if array == other_array && ty == other_ty {
            let op = if ty == Int { Op::SwapAtInt } else { Op::SwapAtReal };
            self.emit(op(Item(array, at), other_at));
        }
    }
}
