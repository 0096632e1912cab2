//! Runs of passes through a FOR loop that do next to nothing: they store one number in a list, or they
//! find that an element fails a test, as when a game looks through its objects for the live ones.
//!
//! A run starts and ends just before the loop's NEXT. It stops short of any pass that would end the
//! loop, fail or use up the frame's work, and leaves that pass to the ordinary instructions.

use super::Host;
use super::cpu::{Cpu, Registers};
use crate::basic::op::{Op, Orders, Reg};
use crate::basic::value::Value;

/// What a NEXT instruction does. Its numbers are Reals, which hold every subscript exactly.
struct Counting {
    counter: Reg,
    limit: f64,
    step: f64,
    cost: i64,
}

impl Counting {
    #[inline(always)]
    fn of(next: &Op, regs: &Registers) -> Counting {
        let int = |reg: Reg| regs[reg].raw_int();
        let real = |reg: Reg| regs[reg].raw_real();
        let (counter, limit, step, jump) = match *next {
            Op::NextInt(counter, limit, step, jump) => {
                (counter, int(limit).into(), int(step).into(), jump)
            }
            Op::NextReal(counter, limit, step, jump) => (counter, real(limit), real(step), jump),
            Op::NextIntByOne(counter, limit, jump) => (counter, int(limit).into(), 1.0, jump),
            Op::NextRealByOne(counter, limit, jump) => (counter, real(limit), 1.0, jump),
            Op::NextRealShortOf(counter, a, b, jump) => (counter, real(a) - real(b), 1.0, jump),
            Op::NextIntShortOf(counter, a, b, jump)
            | Op::NextRealShortOfInt(counter, a, b, jump) => {
                (counter, int(a).wrapping_sub(int(b)).into(), 1.0, jump)
            }
            _ => unreachable!("a run of passes is compiled only before a NEXT"),
        };
        Counting { counter, limit, step, cost: jump.cost.into() }
    }

    /// Makes passes for as long as `pass` can do their work, given the counter as a subscript. Each
    /// costs `pass_cost` besides its NEXT. Returns the fuel that is left.
    #[inline(always)]
    fn run(
        self,
        mut fuel: i64,
        pass_cost: i64,
        regs: &mut Registers,
        mut pass: impl FnMut(usize) -> bool,
    ) -> i64 {
        let mut count = number(regs[self.counter]);
        loop {
            let next = count + self.step;
            let goes_on = within(next, self.limit, self.step) && fuel >= self.cost;
            if !goes_on || !pass(next as i32 as usize) {
                break;
            }
            count = next;
            fuel -= self.cost + pass_cost;
        }
        regs[self.counter] = Value::number_as(regs[self.counter].ty(), count);
        fuel
    }
}

/// Whether a FOR makes another pass.
#[inline(always)]
pub(super) fn within<T: PartialOrd + Default>(counter: T, limit: T, step: T) -> bool {
    if step >= T::default() {
        counter <= limit
    } else {
        std::hint::cold_path();
        counter >= limit
    }
}

/// A value that the compiler knows to be an Integer or a Real.
#[inline(always)]
pub(super) fn number(value: Value) -> f64 {
    if value.is_real() { value.raw_real() } else { value.raw_int().into() }
}

impl<H: Host> Cpu<'_, H> {
    #[inline(never)]
    pub(super) fn store_in_passes(
        &mut self,
        next: &Op,
        list: Value,
        value: Value,
        regs: &mut Registers,
    ) {
        let items = self.memory.heap.items_mut(list);
        self.memory.fuel = Counting::of(next, regs).run(self.memory.fuel, 0, regs, |index| {
            let Some(item) = items.get_mut(index) else { return false };
            *item = value;
            true
        });
    }

    /// Skips the passes whose element is in one of `orders` to `other`. Each skip has a `cost`.
    #[inline(never)]
    pub(super) fn skip_passes(
        &mut self,
        next: &Op,
        list: Value,
        (orders, other): (Orders, f64),
        cost: i32,
        regs: &mut Registers,
    ) {
        let items = self.memory.heap.array(list).items();
        let is_skipped =
            |index: usize| items.get(index).is_some_and(|&it| orders.include(number(it), other));
        self.memory.fuel =
            Counting::of(next, regs).run(self.memory.fuel, cost.into(), regs, is_skipped);
    }
}
