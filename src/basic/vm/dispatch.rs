//! The instruction loop. This is the hot path: anything long or rare is a call out of it.

use std::convert::Infallible;

use super::cpu::{Cpu, Flow, Registers};
use super::passes::{number, within};
use super::subscript::{Subscript, truncate};
use super::{Exit, Host};
use crate::basic::heap::Heap;
use crate::basic::op::{Item, Op, Reg, Sign, Sum};
use crate::basic::operators::{self, convert, quotient, ratio, remainder, shift_left, shift_right};
use crate::basic::value::{Type, Value};
use crate::basic::work::LARGEST_QUICK_ANGLE;

/// An operand of a typed instruction, which knows whether it is an Integer or a Real.
trait Operand: Copy {
    fn int(self, regs: &Registers) -> i32;
    fn real(self, regs: &Registers) -> f64;
}

impl Operand for Reg {
    #[inline(always)]
    fn int(self, regs: &Registers) -> i32 {
        regs[self].raw_int()
    }

    #[inline(always)]
    fn real(self, regs: &Registers) -> f64 {
        regs[self].raw_real()
    }
}

impl Operand for Sum {
    #[inline(always)]
    fn int(self, regs: &Registers) -> i32 {
        self.0.int(regs).wrapping_add(self.1.int(regs))
    }

    #[inline(always)]
    fn real(self, regs: &Registers) -> f64 {
        self.0.real(regs) + self.1.real(regs)
    }
}

#[inline(always)]
fn widened(int: Reg, regs: &Registers) -> f64 {
    int.int(regs).into()
}

#[inline(always)]
fn swap(heap: &mut Heap, array: Value, at: u32, other: u32) -> Option<()> {
    let item = heap.element(array, [at])?;
    *heap.unshared_element(array, [at])? =
        std::mem::replace(heap.unshared_element(array, [other])?, item);
    Some(())
}

impl<H: Host> Cpu<'_, H> {
    #[inline(never)]
    pub(super) fn dispatch(&mut self, regs: &mut Registers) -> Flow<Infallible> {
        loop {
            self.run_function(regs)?;
        }
    }

    /// Runs the present function's instructions, until one of them goes on in another.
    #[inline(always)]
    fn run_function(&mut self, regs: &mut Registers) -> Flow {
        let function = self.function;
        let ops = &function.ops[..];
        let mut op = &ops[self.pc];
        // These are the instructions from `op` on. A slice is quicker to advance than an index.
        let mut rest = &ops[self.pc..];

        /// The place of the instruction after the running one.
        macro_rules! pc {
            () => {
                ops.len() - rest.len() + 1
            };
        }
        /// Gives the value of a result, or leaves with its error.
        macro_rules! check {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(exit) => {
                        self.pc = pc!();
                        return Err(exit.into());
                    }
                }
            };
        }
        /// Goes on to a later instruction. `black_box` keeps LLVM from merging these, so each has a
        /// dispatch of its own. A shared one is slow in any build where it straddles a cache line.
        macro_rules! next {
            ($distance:expr) => {{
                op = &rest[$distance];
                rest = &rest[$distance..];
                std::hint::black_box(());
                continue;
            }};
        }
        macro_rules! go_to {
            ($pc:expr) => {{
                rest = ops;
                next!($pc)
            }};
        }
        /// Ends an instruction with an assignment.
        macro_rules! set {
            ($place:expr, $value:expr) => {{
                $place = $value;
                next!(1)
            }};
        }
        /// Runs an instruction that may go on in other code. `for good` is for one that never comes
        /// back, and so need not save `pc` first.
        macro_rules! transfer {
            (for good: $flow:expr) => {{
                $flow?;
                if !std::ptr::eq(self.function, function) {
                    return Ok(());
                }
                go_to!(self.pc)
            }};
            ($flow:expr) => {{
                self.pc = pc!();
                transfer!(for good: $flow)
            }};
        }
        /// The budget is tested on jumps backwards only.
        macro_rules! jump_if {
            ($condition:expr, $jump:expr) => {
                if $condition {
                    self.memory.fuel -= i64::from($jump.cost);
                    if self.memory.fuel < 0 {
                        std::hint::cold_path();
                        if ($jump.to as usize) < pc!() {
                            self.pc = $jump.to as usize;
                            return Err(Exit::OutOfWork);
                        }
                    }
                    go_to!($jump.to as usize);
                } else {
                    next!(1)
                }
            };
        }
        macro_rules! get {
            ($array:expr, $($subscript:expr),+) => {{
                let (heap, array) = (&self.memory.heap, regs[$array]);
                match heap.element(array, [$($subscript.position()),+]) {
                    Some(value) => value,
                    None => check!(Err(self.missing_element(array, [$($subscript),+]))),
                }
            }};
        }
        macro_rules! element {
            ($array:expr, $($subscript:expr),+) => {{
                let (heap, array) = (&mut self.memory.heap, regs[$array]);
                match heap.unshared_element(array, [$($subscript.position()),+]) {
                    Some(item) => item,
                    None => check!(self.unshare_element(array, [$($subscript),+])),
                }
            }};
        }
        macro_rules! swap {
            ($array:expr, $at:expr, $other:expr) => {
                if swap(&mut self.memory.heap, regs[$array], $at.position(), $other.position())
                    .is_some()
                {
                    next!(5);
                }
            };
        }

        loop {
            let real = Value::computed;
            match *op {
                Op::Move(to, from) => set!(regs[to], regs[from]),
                Op::Copy(to, from) => set!(regs[to], self.memory.heap.retain(regs[from])),
                Op::Load(to, value) => set!(regs[to], value),
                Op::Text(to, literal) => set!(regs[to], check!(self.literal(literal))),
                Op::Drop(from) => self.consume(from, regs),
                Op::Assign(to, from, Type::Unknown)
                    if regs[from].is_number() && regs[to].is_empty() =>
                {
                    set!(regs[to], regs[from])
                }
                Op::Assign(to, from, assumed) => check!(self.assign(to, from, assumed, regs)),
                Op::AssignText(to, from) => {
                    let text = self.take(from, regs);
                    self.memory.heap.release(std::mem::replace(&mut regs[to], text));
                }
                Op::Append(to, from) => check!(self.append(to, from, regs)),
                Op::ToInt(to, from) => set!(regs[to], check!(convert(regs[from], Type::Int))),
                Op::ToReal(to, from) => set!(regs[to], check!(convert(regs[from], Type::Real))),
                Op::Widen(to, from) => set!(regs[to], real(widened(from, regs))),
                Op::Truncate(to, from) => set!(regs[to], (truncate(from.real(regs))).into()),

                Op::AddInt(to, a, b) => {
                    set!(regs[to], a.int(regs).wrapping_add(b.int(regs)).into())
                }
                Op::SubtractInt(to, a, b) => {
                    set!(regs[to], a.int(regs).wrapping_sub(b.int(regs)).into())
                }
                Op::MultiplyInt(to, a, b) => {
                    set!(regs[to], a.int(regs).wrapping_mul(b.int(regs)).into())
                }
                Op::Div(to, a, b) => {
                    set!(regs[to], check!(quotient(a.int(regs), b.int(regs))).into())
                }
                Op::Mod(to, a, b) => {
                    set!(regs[to], check!(remainder(a.int(regs), b.int(regs))).into())
                }
                Op::ModOfReal(to, a, b, widens) => {
                    let result = check!(remainder(truncate(a.real(regs)), b.int(regs)));
                    // With a branch, an Integer result need not wait for the conversion.
                    if widens {
                        set!(regs[to], real(result.into()))
                    }
                    set!(regs[to], result.into())
                }
                Op::And(to, a, b) => set!(regs[to], (a.int(regs) & b.int(regs)).into()),
                Op::Or(to, a, b) => set!(regs[to], (a.int(regs) | b.int(regs)).into()),
                Op::Xor(to, a, b) => set!(regs[to], (a.int(regs) ^ b.int(regs)).into()),
                Op::ShiftLeft(to, a, b) => {
                    set!(regs[to], shift_left(a.int(regs), b.int(regs)).into())
                }
                Op::ShiftRight(to, a, b) => {
                    set!(regs[to], shift_right(a.int(regs), b.int(regs)).into())
                }
                Op::AddReal(to, a, b) => set!(regs[to], real(a.real(regs) + b.real(regs))),
                Op::SubtractReal(to, a, b) => set!(regs[to], real(a.real(regs) - b.real(regs))),
                Op::MultiplyReal(to, a, b) => set!(regs[to], real(a.real(regs) * b.real(regs))),
                Op::Divide(to, a, b) => {
                    set!(regs[to], real(check!(ratio(a.real(regs), b.real(regs)))))
                }
                Op::AddMixed(to, a, b) => set!(regs[to], real(a.real(regs) + widened(b, regs))),
                Op::MultiplyMixed(to, a, b) => {
                    set!(regs[to], real(a.real(regs) * widened(b, regs)))
                }
                Op::RealMinusInt(to, a, b) => set!(regs[to], real(a.real(regs) - widened(b, regs))),
                Op::IntMinusReal(to, a, b) => set!(regs[to], real(widened(b, regs) - a.real(regs))),
                Op::AddProduct(to, a, b, c) => {
                    set!(regs[to], real(a.real(regs) + b.real(regs) * c.real(regs)))
                }
                Op::SubtractProduct(to, a, b, c) => {
                    set!(regs[to], real(a.real(regs) - b.real(regs) * c.real(regs)))
                }
                Op::AddSum(to, a, b, c) => {
                    set!(regs[to], real(a.real(regs) + (b.real(regs) + c.real(regs))))
                }
                Op::AddDifference(to, a, b, c) => {
                    set!(regs[to], real(a.real(regs) + (b.real(regs) - c.real(regs))))
                }
                Op::CompareInt(to, a, b, orders) => {
                    set!(regs[to], orders.include(a.int(regs), b.int(regs)).into())
                }
                Op::CompareReal(to, a, b, orders) => {
                    set!(regs[to], orders.include(a.real(regs), b.real(regs)).into())
                }
                Op::Binary(to, a, b, operator) => {
                    set!(regs[to], check!(self.binary(operator, a, b, regs)))
                }
                Op::Unary(to, from, operator) => {
                    set!(regs[to], check!(self.unary(operator, from, regs)))
                }
                Op::Increase(to, a, b) => set!(regs[to], check!(self.increase(a, b, regs))),

                Op::AbsReal(to, from) => set!(regs[to], real(from.real(regs).abs())),
                Op::FloorReal(to, from) => set!(regs[to], real(from.real(regs).floor())),
                Op::RealFunction(to, from, _, function)
                    if from.real(regs).abs() < LARGEST_QUICK_ANGLE =>
                {
                    set!(regs[to], function(from.real(regs)).into())
                }
                Op::SquareRoot(to, from, _) if from.real(regs) >= 0.0 => {
                    set!(regs[to], real(from.real(regs).sqrt()))
                }
                Op::Length(to, from, _) if regs[from].is_handle() => {
                    set!(regs[to], self.length(from, regs))
                }
                Op::FirstCode(to, from, _) if let Some(code) = self.first_code(from, regs) => {
                    set!(regs[to], code)
                }
                Op::RealFunction(to, from, builtin, _)
                | Op::SquareRoot(to, from, builtin)
                | Op::Length(to, from, builtin)
                | Op::FirstCode(to, from, builtin)
                | Op::InstantBuiltin(to, from, builtin) => {
                    set!(regs[to], check!(self.call_instantly(builtin, from, regs)))
                }

                Op::GetAtInt(to, array, at) => set!(regs[to], get!(array, at.int(regs))),
                Op::GetAtReal(to, array, at) => {
                    set!(regs[to], get!(array, at.real(regs)))
                }
                Op::GetAtIntSum(to, array, at) => set!(regs[to], get!(array, at.int(regs))),
                Op::GetAtRealSum(to, array, at) => {
                    set!(regs[to], get!(array, at.real(regs)))
                }
                Op::GetAtMixedSum(to, array, Sum(a, b)) => {
                    set!(regs[to], get!(array, a.real(regs) + widened(b, regs)))
                }
                Op::GetAtInts(to, array, row, column) => {
                    set!(regs[to], get!(array, row.int(regs), column.int(regs)))
                }
                Op::GetAtReals(to, array, row, column) => {
                    set!(regs[to], get!(array, row.real(regs), column.real(regs)))
                }
                Op::GetTextAtInt(to, array, at) => {
                    let text = get!(array, at.int(regs));
                    set!(regs[to], self.memory.heap.retain_text(text))
                }
                Op::GetTextAtReal(to, array, at) => {
                    let text = get!(array, at.real(regs));
                    set!(regs[to], self.memory.heap.retain_text(text))
                }
                Op::SetAtInt(from, array, at) => set!(*element!(array, at.int(regs)), regs[from]),
                Op::SetAtReal(from, array, at) => {
                    set!(*element!(array, at.real(regs)), regs[from])
                }
                Op::SetAtIntSum(from, array, at) => {
                    set!(*element!(array, at.int(regs)), regs[from])
                }
                Op::SetAtRealSum(from, array, at) => {
                    set!(*element!(array, at.real(regs)), regs[from])
                }
                Op::SetAtMixedSum(from, array, Sum(a, b)) => {
                    set!(*element!(array, a.real(regs) + widened(b, regs)), regs[from])
                }
                Op::SetAtInts(from, array, row, column) => {
                    set!(*element!(array, row.int(regs), column.int(regs)), regs[from])
                }
                Op::SetAtReals(from, array, row, column) => {
                    set!(*element!(array, row.real(regs), column.real(regs)), regs[from])
                }
                Op::AddAtInt(to, a, Item(array, at)) => {
                    set!(
                        regs[to],
                        get!(array, at.int(regs)).raw_int().wrapping_add(a.int(regs)).into()
                    )
                }
                Op::AddAtInts(to, a, array, row, column) => {
                    let item = get!(array, row.int(regs), column.int(regs));
                    set!(regs[to], item.raw_int().wrapping_add(a.int(regs)).into())
                }
                Op::AddAtReal(to, a, Item(array, at)) => {
                    set!(regs[to], real(a.real(regs) + get!(array, at.real(regs)).raw_real()))
                }
                Op::AddAtReals(to, a, array, row, column) => {
                    let item = get!(array, row.real(regs), column.real(regs));
                    set!(regs[to], real(a.real(regs) + item.raw_real()))
                }
                Op::SubtractAtReal(to, a, Item(array, at)) => {
                    set!(regs[to], real(a.real(regs) - get!(array, at.real(regs)).raw_real()))
                }
                Op::MultiplyAtReal(to, a, Item(array, at)) => {
                    set!(regs[to], real(a.real(regs) * get!(array, at.real(regs)).raw_real()))
                }
                Op::StepByProductAtReal(Item(array, at), x, y, sign) => {
                    let by = x.real(regs) * y.real(regs);
                    step_real(element!(array, at.real(regs)), by, sign)
                }
                Op::StepRealAtInt(Item(array, at), by, sign) => {
                    step_real(element!(array, at.int(regs)), by.real(regs), sign)
                }
                Op::StepRealAtReal(Item(array, at), by, sign) => {
                    step_real(element!(array, at.real(regs)), by.real(regs), sign)
                }
                Op::StepIntAtInt(Item(array, at), by, sign) => {
                    let item = element!(array, at.int(regs));
                    let by = if sign == Sign::Minus {
                        by.int(regs).wrapping_neg()
                    } else {
                        by.int(regs)
                    };
                    set!(*item, item.raw_int().wrapping_add(by).into())
                }
                Op::SwapAtInt(Item(array, at), other) => {
                    swap!(array, at.int(regs), other.int(regs))
                }
                Op::SwapAtReal(Item(array, at), other) => {
                    swap!(array, at.real(regs), other.real(regs))
                }
                Op::Get { to, ref element, rank, after } => {
                    set!(regs[to], check!(self.get(element, rank, after, regs)))
                }
                Op::Set { from, ref element, rank } => check!(self.set(element, rank, from, regs)),
                Op::NewArray { to, ref sizes, rank, ty } => {
                    set!(regs[to], check!(self.new_array(ty, sizes, rank, regs)))
                }
                Op::GetNamed { to, name, after } => {
                    set!(regs[to], check!(self.get_named(name, after, regs)))
                }
                Op::SetNamed { from, name } => check!(self.set_named(name, from, regs)),
                Op::Read(to) => set!(regs[to], check!(self.read())),
                Op::Restore(label) => check!(self.restore_data(label, regs)),

                Op::Pay(cost) => self.charge(cost as usize),
                Op::Jump(ref jump) => jump_if!(true, jump),
                Op::IfEqualInt(a, b, ref jump) => jump_if!(a.int(regs) == b.int(regs), jump),
                Op::IfUnequalInt(a, b, ref jump) => jump_if!(a.int(regs) != b.int(regs), jump),
                Op::IfLessInt(a, b, ref jump) => jump_if!(a.int(regs) < b.int(regs), jump),
                Op::IfAtMostInt(a, b, ref jump) => jump_if!(a.int(regs) <= b.int(regs), jump),
                Op::IfEqualReal(a, b, ref jump) => jump_if!(a.real(regs) == b.real(regs), jump),
                Op::IfUnequalReal(a, b, ref jump) => jump_if!(a.real(regs) != b.real(regs), jump),
                Op::IfLessReal(a, b, ref jump) => jump_if!(a.real(regs) < b.real(regs), jump),
                Op::IfAtMostReal(a, b, ref jump) => jump_if!(a.real(regs) <= b.real(regs), jump),
                Op::UnlessLessReal(a, b, ref jump) => {
                    jump_if!(!a.real(regs).lt(&b.real(regs)), jump)
                }
                Op::UnlessAtMostReal(a, b, ref jump) => {
                    jump_if!(!a.real(regs).le(&b.real(regs)), jump)
                }
                Op::IfMixed(orders, a, b, ref jump) => {
                    jump_if!(orders.include(a.real(regs), widened(b, regs)), jump)
                }
                Op::IfIntAtInt(orders, Item(array, at), b, ref jump) => {
                    jump_if!(orders.include(get!(array, at.int(regs)).raw_int(), b.int(regs)), jump)
                }
                Op::IfIntAtReal(orders, Item(array, at), b, ref jump) => {
                    let item = get!(array, at.real(regs));
                    jump_if!(orders.include(item.raw_int(), b.int(regs)), jump)
                }
                Op::IfRealAtInt(orders, Item(array, at), b, ref jump) => {
                    let item = get!(array, at.int(regs));
                    jump_if!(orders.include(item.raw_real(), b.real(regs)), jump)
                }
                Op::IfRealAtReal(orders, Item(array, at), b, ref jump) => {
                    let item = get!(array, at.real(regs));
                    jump_if!(orders.include(item.raw_real(), b.real(regs)), jump)
                }
                Op::If(value, when, ref jump) => {
                    jump_if!(check!(self.is_true(value, regs)) == when, jump)
                }
                Op::IfCompares(a, b, comparison, when, ref jump) => {
                    let holds = check!(self.binary(comparison, a, b, regs)).raw_int() != 0;
                    jump_if!(holds == when, jump)
                }
                Op::IfTextIs(text, literal, when, ref jump) => {
                    jump_if!(check!(self.text_is(text, literal, regs)) == when, jump)
                }
                Op::IfWithin(counter, limit, step, when, ref jump) => {
                    let goes_on = check!(is_within(regs[counter], regs[limit], regs[step]));
                    jump_if!(goes_on == when, jump)
                }
                Op::NextInt(counter, limit, step, ref jump) => {
                    let (limit, step) = (limit.int(regs), step.int(regs));
                    let next = counter.int(regs).wrapping_add(step);
                    regs[counter] = next.into();
                    jump_if!(within(next, limit, step), jump);
                }
                Op::NextReal(counter, limit, step, ref jump) => {
                    let (limit, step) = (limit.real(regs), step.real(regs));
                    let next = counter.real(regs) + step;
                    regs[counter] = real(next);
                    jump_if!(within(next, limit, step), jump);
                }
                Op::NextIntByOne(counter, limit, ref jump) => {
                    jump_if!(count_int_up(counter, limit.int(regs), regs), jump)
                }
                Op::NextRealByOne(counter, limit, ref jump) => {
                    jump_if!(count_real_up(counter, limit.real(regs), regs), jump)
                }
                Op::NextIntShortOf(counter, a, b, ref jump) => {
                    let limit = a.int(regs).wrapping_sub(b.int(regs));
                    jump_if!(count_int_up(counter, limit, regs), jump)
                }
                Op::NextRealShortOf(counter, a, b, ref jump) => {
                    jump_if!(count_real_up(counter, a.real(regs) - b.real(regs), regs), jump)
                }
                Op::NextRealShortOfInt(counter, a, b, ref jump) => {
                    let limit = a.int(regs).wrapping_sub(b.int(regs));
                    jump_if!(count_real_up(counter, limit.into(), regs), jump)
                }
                Op::StoreInPasses(from, Item(array, at)) => {
                    *element!(array, regs[at]) = regs[from];
                    self.store_in_passes(&rest[1], regs[array], regs[from], regs)
                }
                Op::SkipPasses(orders, Item(array, at), b, ref jump) => {
                    let other = number(regs[b]);
                    if orders.include(number(get!(array, regs[at])), other) {
                        self.memory.fuel -= i64::from(jump.cost);
                        let next = &ops[jump.to as usize];
                        self.skip_passes(next, regs[array], (orders, other), jump.cost, regs);
                        go_to!(jump.to as usize);
                    }
                }
                Op::Skip(selector, count) => {
                    let choice = if regs[selector].is_real() {
                        selector.real(regs).position()
                    } else {
                        check!(operators::int(regs[selector])).position()
                    };
                    rest = &rest[choice.min(count) as usize + 1..];
                    if let Op::Jump(jump) = &rest[0] {
                        jump_if!(true, jump);
                    }
                }

                Op::Gosub(jump) => transfer!(self.gosub(jump, regs)),
                Op::GoToNamed { site, kind } => {
                    transfer!(self.go_to_named(site, kind, regs))
                }
                Op::CallBuiltin { site, builtin } => {
                    self.pc = pc!();
                    self.call_builtin(site, builtin, regs)?;
                }
                Op::TryQuickBehaviour { site, builtin } => {
                    self.pc = pc!();
                    self.try_quick_behaviour(site, builtin, regs)?;
                }
                Op::Part { site, builtin } => {
                    self.pc = pc!();
                    self.part(site, builtin, regs)?;
                }
                Op::Character { site } => check!(self.character(site, regs)),
                Op::PickInt { to, pair: [a, b], orders, cost } => {
                    regs[to] = regs[if orders.include(b.int(regs), a.int(regs)) { b } else { a }];
                    check!(self.pay_for_shortcut(cost))
                }
                Op::PickReal { to, pair: [a, b], orders, cost } => {
                    regs[to] = regs[if orders.include(b.real(regs), a.real(regs)) { b } else { a }];
                    check!(self.pay_for_shortcut(cost))
                }
                Op::Call { site, variant } => transfer!(self.call(site, variant, regs)),
                Op::CallQuickly { live, cost, ref arguments, variant } => {
                    transfer!(self.call_quickly(live, cost, arguments, variant, regs))
                }
                Op::CallRoutine { site, slot, routine } => {
                    transfer!(self.call_routine(site, slot, routine, regs))
                }
                Op::CallNamed { site } => transfer!(self.call_named(site, regs)),
                Op::Callbacks(next, group) => transfer!(self.next_callback(next, group, regs)),
                Op::Return(value, cost) => {
                    transfer!(for good: self.return_value(value, cost, regs))
                }
                Op::GoBack(cost) => transfer!(self.go_back(cost, regs)),
                Op::Leave(cost) => transfer!(self.leave(cost, regs)),
                Op::Finish(cost) => transfer!(for good: self.finish(cost, regs)),
                Op::End(cost) => transfer!(self.halt(cost, Exit::End)),
                Op::Stop { site } => transfer!(self.halt(self.site(site).cost, Exit::Stop)),
                Op::Compile { site, command } => transfer!(self.compile(site, command, regs)),
                Op::Fail(failure) => check!(Err(self.function.failures[failure as usize]
                    .fault(self.code.names(self.function.id)))),
                Op::Probe { probe, statement, unpaid } => {
                    check!(self.probe(probe, statement, unpaid))
                }
                Op::Trace(statement) => self.trace(statement),
            }
            next!(1);
        }
    }
}

/// Adds 1 to an Integer, and says whether it is still within the limit.
#[inline(always)]
fn count_int_up(counter: Reg, limit: i32, regs: &mut Registers) -> bool {
    let next = counter.int(regs).wrapping_add(1);
    regs[counter] = next.into();
    next <= limit
}

/// Adds 1 to a Real, and says whether it is still within the limit.
#[inline(always)]
fn count_real_up(counter: Reg, limit: f64, regs: &mut Registers) -> bool {
    let next = counter.real(regs) + 1.0;
    regs[counter] = Value::computed(next);
    next <= limit
}

fn is_within(counter: Value, limit: Value, step: Value) -> crate::basic::Outcome<bool> {
    Ok(within(operators::real(counter)?, operators::real(limit)?, operators::real(step)?))
}

#[inline(always)]
fn step_real(item: &mut Value, by: f64, sign: Sign) {
    // Flipping the sign bit subtracts without a branch.
    *item = Value::computed(item.raw_real() + f64::from_bits(by.to_bits() ^ (sign as u64) << 63));
}
