//! Entering and leaving DEFs. BASIC's calls never use Rust's stack.

use super::cpu::{Cpu, Flow, Registers};
use super::{Exit, Frame, Host, Link};
use crate::basic::code::Signature;
use crate::basic::error::{ErrorKind, Fault, Outcome};
use crate::basic::function::{FEW_ARGUMENTS, Site};
use crate::basic::names::RoutineId;
use crate::basic::op::Reg;
use crate::basic::value::Value;

/// A 3DS manages about 16,384 nested GOSUBs, and fewer calls.
const MOST_FRAMES: usize = 20_000;
const MOST_SAVED_VALUES: u32 = 1 << 21;
/// A frame that saves no more than this many values is limited only by the count of frames.
const SMALL_FRAME: usize = 3;

#[cold]
fn stack_overflow() -> Fault {
    ErrorKind::StackOverflow.because("too many calls or GOSUBs are waiting to return")
}

impl<'a, H: Host> Cpu<'a, H> {
    #[inline(always)]
    pub(super) fn site(&self, site: u32) -> &'a Site {
        &self.function.sites[site as usize]
    }

    /// The site, once its cost has been paid.
    #[inline(always)]
    pub(super) fn pay_for(&mut self, site: u32) -> &'a Site {
        let site = self.site(site);
        self.charge(site.cost as usize);
        site
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, live: usize, link: Link, regs: &Registers) -> Outcome {
        if self.memory.frames.len() >= MOST_FRAMES
            || self.stack_top >= MOST_SAVED_VALUES && live > SMALL_FRAME
        {
            return Err(stack_overflow());
        }
        self.save(live, link, regs);
        Ok(())
    }

    /// Saves the caller, and puts the arguments in the first registers.
    #[inline(always)]
    pub(super) fn pass(&mut self, live: u16, arguments: &[Reg], regs: &mut Registers) -> Outcome {
        self.push_frame(live.into(), Link::Call, regs)?;
        match *arguments {
            [] => {}
            [a] => regs[0] = self.take(a, regs),
            // Every argument is read before any is written, since they may be in these registers.
            [a, b] => {
                let values = [self.take(a, regs), self.take(b, regs)];
                regs.0[..2].copy_from_slice(&values);
            }
            [a, b, c] => {
                let values = [self.take(a, regs), self.take(b, regs), self.take(c, regs)];
                regs.0[..3].copy_from_slice(&values);
            }
            _ => self.pass_many(arguments, regs),
        }
        Ok(())
    }

    #[inline(never)]
    fn pass_many(&mut self, arguments: &[Reg], regs: &mut Registers) {
        self.arguments.clear();
        for &argument in arguments {
            let value = self.take(argument, regs);
            self.arguments.push(value);
        }
        regs.0[..arguments.len()].copy_from_slice(&self.arguments);
    }

    /// Starts a variant whose arguments are in the first registers.
    #[inline(always)]
    pub(super) fn enter(&mut self, variant: u32, regs: &mut Registers) -> Flow {
        if variant != self.function.variant {
            let callee = &self.code.variants[variant as usize];
            let Some(function) = callee.function.as_deref() else {
                return Err(self.enter_uncompiled(callee.routine, callee.signature, 0, regs));
            };
            self.function = function;
        }
        let starts = &self.function.starts;
        if starts.count() > 0 {
            match &starts.few {
                Some(values) => regs.0[starts.first..][..values.len()].copy_from_slice(values),
                None => self.start_many_locals(regs),
            }
            self.charge(starts.cost);
        }
        self.pc = 0;
        self.check_fuel()
    }

    #[inline(never)]
    fn start_many_locals(&mut self, regs: &mut Registers) {
        let starts = &self.function.starts;
        starts.write(&mut regs.0[starts.first..][..starts.count()], &mut self.memory.heap);
    }

    #[cold]
    pub(super) fn enter_uncompiled(
        &mut self,
        routine: RoutineId,
        signature: Signature,
        statement: usize,
        regs: &Registers,
    ) -> Exit {
        let parameters = self.code.routine(routine).header.parameters;
        self.push_registers(parameters, regs);
        Exit::Enter { routine, signature, statement }
    }

    #[inline(always)]
    pub(super) fn call_quickly(
        &mut self,
        live: u8,
        cost: u16,
        arguments: &[Reg; FEW_ARGUMENTS],
        variant: u32,
        regs: &mut Registers,
    ) -> Flow {
        self.charge(cost.into());
        self.push_frame(live.into(), Link::Call, regs)?;
        let values = regs.gather(arguments);
        regs.0[..FEW_ARGUMENTS].copy_from_slice(&values);
        self.enter(variant, regs)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, site: u32, variant: u32, regs: &mut Registers) -> Flow {
        let site = self.pay_for(site);
        self.pass(site.live, &site.arguments, regs)?;
        self.enter(variant, regs)
    }

    #[inline(always)]
    pub(super) fn call_by_types(
        &mut self,
        routine: RoutineId,
        live: u16,
        arguments: &[Reg],
        regs: &mut Registers,
    ) -> Flow {
        let signature = Signature::of_registers(arguments, |reg| regs[reg].ty());
        self.pass(live, arguments, regs)?;
        match self.code.find_variant(routine, signature) {
            Some(variant) => self.enter(variant, regs),
            None => Err(self.enter_uncompiled(routine, signature, 0, regs)),
        }
    }

    #[inline(never)]
    pub(super) fn call_routine(
        &mut self,
        site: u32,
        slot: u8,
        routine: u32,
        regs: &mut Registers,
    ) -> Flow {
        let site = self.pay_for(site);
        let routine = RoutineId { slot: slot.into(), index: routine as usize };
        self.call_by_types(routine, site.live, &site.arguments, regs)
    }

    /// Releases the running routine's locals, and goes on with its caller. Returns the register in
    /// which the caller expects the results.
    #[inline(always)]
    fn return_to_caller(&mut self, regs: &mut Registers) -> Flow<usize> {
        let frame = match self.memory.frames.pop_if(|frame| frame.link == Link::Call) {
            Some(frame) => frame,
            None => self.pop_past_gosubs().ok_or(Exit::End)?,
        };
        if !self.function.holders.is_empty() {
            self.release_locals(regs);
        }
        self.restore(frame, regs);
        Ok(frame.saved as usize)
    }

    #[cold]
    fn pop_past_gosubs(&mut self) -> Option<Frame> {
        while self.memory.frames.pop_if(|frame| frame.link == Link::Gosub).is_some() {}
        self.memory.frames.pop_if(|frame| frame.link == Link::Call)
    }

    #[inline(never)]
    fn release_locals(&mut self, regs: &Registers) {
        self.memory.heap.release_all(self.function.holders.iter().map(|&local| regs[local]));
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, cost: u32, regs: &mut Registers) -> Flow {
        self.charge(cost as usize);
        self.return_to_caller(regs)?;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn return_value(&mut self, value: Reg, cost: u32, regs: &mut Registers) -> Flow {
        self.charge(cost as usize);
        let value = self.take(value, regs);
        match self.return_to_caller(regs) {
            Ok(live) => regs[live as Reg] = value,
            Err(_) if self.function.is_direct() => return Err(Exit::Done(value)),
            Err(exit) => return Err(exit),
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn leave(&mut self, cost: u32, regs: &mut Registers) -> Flow {
        self.charge(cost as usize);
        let routine = &self.function.routine;
        let Some(name) = &routine.name else {
            return Err(if self.function.is_direct() {
                Exit::Done(Value::EMPTY)
            } else {
                Exit::End
            });
        };
        let header = routine.header;
        if header.is_function {
            let cause = format!("the function {name} ended without returning a value");
            return Err(ErrorKind::TypeMismatch.because(cause).into());
        }

        self.arguments.clear();
        for &out in regs.0[header.parameters..][..header.outs].iter().rev() {
            self.arguments.push(self.memory.heap.retain(out));
        }
        let live = self.return_to_caller(regs)?;
        regs.0[live..][..header.outs].copy_from_slice(&self.arguments);
        Ok(())
    }
}
