//! Instructions that do the work of several.

use super::Compiler;
use super::emit::{Home, Operand};
use super::place::{Place, Subscript};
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

/// Has the first instruction of a FOR's body make a run of passes, where it is all that a pass need do.
pub(super) fn fuse_passes(ops: &mut [Op]) {
    for next in 0..ops.len() {
        let Some((counter, body)) = ops[next].loop_closed() else { continue };
        ops[body] = match ops[body] {
            Op::SetAtInt(from, array, at) | Op::SetAtReal(from, array, at)
                if body + 1 == next && at == counter && from != counter =>
            {
                Op::StoreInPasses(from, Item(array, at))
            }
            Op::IfIntAtInt(orders, item @ Item(_, at), other, jump)
            | Op::IfIntAtReal(orders, item @ Item(_, at), other, jump)
            | Op::IfRealAtInt(orders, item @ Item(_, at), other, jump)
            | Op::IfRealAtReal(orders, item @ Item(_, at), other, jump)
                if jump.to as usize == next && at == counter && other != counter =>
            {
                Op::SkipPasses(orders, item, other, jump)
            }
            unfused => unfused,
        };
    }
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

    /// If the last instruction made an element's one subscript by an addition, removes it, and returns
    /// the two numbers for the element's own instruction to add. The subscript must not be needed again.
    pub(super) fn retract_sum(&mut self, subscripts: &[Subscript]) -> Option<Vec<Subscript>> {
        let &[(Operand { home: Home::Temporary(subscript), ty }, None)] = subscripts else {
            return None;
        };
        let (Op::AddInt(made, a, b) | Op::AddReal(made, a, b)) = self.last_op()? else {
            return None;
        };
        let [a, b] = [a, b].map(|reg| Operand { home: Home::Variable(reg), ty });
        self.retract_into(made, subscript).then(|| vec![(a, Some(b))])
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
