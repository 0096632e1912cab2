//! The instructions for operators on values of any type, strings above all.

use std::cmp::Ordering;

use super::Host;
use super::cpu::{Cpu, Registers};
use crate::basic::error::Outcome;
use crate::basic::op::Reg;
use crate::basic::operators::{self, convert, mismatch};
use crate::basic::tree::{Operator, Unary};
use crate::basic::value::{Type, Value};
use crate::basic::work;

/// The same as `a.cmp(b)`, but quicker: it skips their common start a block at a time.
fn order(a: &[u16], b: &[u16]) -> Ordering {
    const BLOCK: usize = 64;
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let shared = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    a[shared..].cmp(&b[shared..])
}

impl<H: Host> Cpu<'_, H> {
    #[inline(never)]
    pub(super) fn literal(&mut self, literal: u32) -> Outcome<Value> {
        self.memory.heap.new_text(&self.function.literals[literal as usize])
    }

    #[inline(never)]
    pub(super) fn increase(&mut self, a: Reg, b: Reg, regs: &Registers) -> Outcome<Value> {
        if !regs[a].is_text() {
            return self.binary(Operator::Add, a, b, regs);
        }
        self.extend(regs[a], b, regs)?;
        Ok(self.take(a, regs))
    }

    /// Appends an operand to a string in place.
    #[inline]
    fn extend(&mut self, text: Value, tail: Reg, regs: &Registers) -> Outcome {
        let source = convert(regs[tail], Type::Text)?;
        self.charge(work::for_text(self.memory.heap.text(source).len()));
        self.memory.heap.append(text, source)?;
        self.consume(tail, regs);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        a: Reg,
        b: Reg,
        regs: &Registers,
    ) -> Outcome<Value> {
        if regs[a].is_text() {
            self.text_operator(operator, a, b, regs)
        } else {
            operators::arithmetic(operator, regs[a], regs[b])
        }
    }

    #[inline(never)]
    fn text_operator(
        &mut self,
        operator: Operator,
        a: Reg,
        b: Reg,
        regs: &Registers,
    ) -> Outcome<Value> {
        let left = regs[a];
        let right = regs[b];
        let heap = &mut self.memory.heap;
        let len = heap.text(left).len();
        let (result, handled) = match operator {
            Operator::Add if self.function.is_temporary(a) && heap.has_one_holder(left) => {
                return self.extend(left, b, regs).map(|()| left);
            }
            Operator::Add => {
                let joined = heap.new_text_from(left, 0..len)?;
                self.extend(joined, b, regs)?;
                (joined, len)
            }
            Operator::Multiply => {
                let count = operators::int(right)?.max(0) as usize;
                heap.check_room(len.saturating_mul(count).saturating_mul(2))?;
                let repeated = heap.text(left).repeat(if len == 0 { 0 } else { count });
                (heap.new_text(&repeated)?, 64 + 2 * repeated.len())
            }
            _ if !operator.compares() => return Err(mismatch(left, "a number")),
            // Comparing a string with a number gives 3. Programs use that to tell the two apart.
            _ if right.is_number() => (self.memory.mixed_comparison.unwrap_or(3).into(), 0),
            _ => {
                let right = heap.text(convert(right, Type::Text)?);
                let holds = operators::holds(operator, Some(order(heap.text(left), right)));
                let compared = right.len();
                self.consume(b, regs);
                (holds.into(), compared)
            }
        };
        self.charge(work::for_text(handled));
        self.consume(a, regs);
        Ok(result)
    }

    #[inline(always)]
    pub(super) fn text_is(&mut self, text: Reg, literal: u32, regs: &Registers) -> Outcome<bool> {
        let literal = &self.function.literals[literal as usize];
        let heap = &self.memory.heap;
        // The unfused instructions would make the literal, and could run out of memory.
        heap.check_room(2 * literal.len())?;
        let is_same = match (heap.text(regs[text]), &literal[..]) {
            ([unit], [wanted]) => unit == wanted,
            (units, wanted) => units == wanted,
        };
        self.consume(text, regs);
        Ok(is_same)
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, operator: Unary, from: Reg, regs: &Registers) -> Outcome<Value> {
        let result = operators::unary(operator, regs[from])?;
        self.consume(from, regs);
        Ok(result)
    }

    #[inline]
    pub(super) fn is_true(&mut self, value: Reg, regs: &Registers) -> Outcome<bool> {
        let is_true = operators::is_true(regs[value])?;
        self.consume(value, regs);
        Ok(is_true)
    }

    #[inline]
    pub(super) fn length(&mut self, of: Reg, regs: &Registers) -> Value {
        let len = self.memory.heap.len(regs[of]);
        self.consume(of, regs);
        (len as i32).into()
    }

    #[inline]
    pub(super) fn first_code(&mut self, of: Reg, regs: &Registers) -> Option<Value> {
        let code = *regs[of].is_text().then(|| self.memory.heap.text(regs[of]))?.first()?;
        self.consume(of, regs);
        Some(i32::from(code).into())
    }
}
