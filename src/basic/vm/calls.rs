//! Entering and leaving DEFs and subroutines. BASIC's calls never use Rust's stack.

use super::cpu::{Cpu, Flow, Registers};
use super::{Exit, Frame, Host, Link};
use crate::basic::code::Signature;
use crate::basic::error::{ErrorKind, Fault, Outcome};
use crate::basic::function::{Function, Site};
use crate::basic::names::{Found, RoutineId, SLOTS, Symbol};
use crate::basic::op::{Jump, Op, Reg};
use crate::basic::operators;
use crate::basic::tree::CallbackGroup;
use crate::basic::value::Value;
use crate::basic::work;

/// A 3DS manages about 16,384 nested GOSUBs, and fewer calls.
const MOST_FRAMES: usize = 20_000;
const MOST_SAVED_VALUES: usize = 1 << 21;

#[cold]
fn stack_overflow() -> Fault {
    ErrorKind::StackOverflow.because("too many calls or GOSUBs are waiting to return")
}

/// What a string remembers of the DEF that it named: the code's generation, the calling slot, and the variant.
#[inline(always)]
fn memo(generation: u32, from: usize, variant: u32) -> u64 {
    u64::from(generation) << 32 | (from as u64) << 30 | u64::from(variant)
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
    fn push_frame(&mut self, live: usize, link: Link, regs: &Registers) -> Outcome {
        if self.memory.frames.len() >= MOST_FRAMES || self.memory.stack.len() >= MOST_SAVED_VALUES {
            return Err(stack_overflow());
        }
        self.save(live, link, regs);
        Ok(())
    }

    /// Saves the caller, and puts the arguments in the first registers.
    #[inline(always)]
    fn pass(&mut self, live: u16, arguments: &[Reg], regs: &mut Registers) -> Outcome {
        self.push_frame(live.into(), Link::Call, regs)?;
        match *arguments {
            [] => {}
            [a] => regs[0] = self.take(a, regs),
            [a, b] => (regs[0], regs[1]) = (self.take(a, regs), self.take(b, regs)),
            [a, b, c] => {
                (regs[0], regs[1], regs[2]) =
                    (self.take(a, regs), self.take(b, regs), self.take(c, regs))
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
    fn enter(&mut self, variant: u32, regs: &mut Registers) -> Flow {
        let entry = &self.code.variants[variant as usize];
        let Some(function) = entry.function.as_deref() else {
            return Err(self.enter_uncompiled(entry.routine, entry.signature, 0, regs));
        };
        if !function.starts.is_empty() {
            self.start_locals(function, regs);
        }
        (self.function, self.variant, self.pc) = (function, variant, 0);
        self.check_fuel()
    }

    #[inline(never)]
    fn start_locals(&mut self, function: &Function, regs: &mut Registers) {
        let locals = &mut regs.0[function.locals.len() - function.starts.len()..];
        for (local, &ty) in locals.iter_mut().zip(&function.starts) {
            *local = self.memory.start_local(ty);
        }
    }

    #[cold]
    fn enter_uncompiled(
        &mut self,
        routine: RoutineId,
        signature: Signature,
        statement: usize,
        regs: &Registers,
    ) -> Exit {
        self.memory
            .stack
            .extend_from_slice(&regs.0[..self.code.routine(routine).header.parameters]);
        Exit::Enter { routine, signature, statement }
    }

    #[inline(always)]
    pub(super) fn call_quickly(
        &mut self,
        live: u16,
        cost: u16,
        arguments: &[Reg; 3],
        variant: u32,
        regs: &mut Registers,
    ) -> Flow {
        self.charge(cost.into());
        self.push_frame(live.into(), Link::Call, regs)?;
        (regs[0], regs[1], regs[2]) = (regs[arguments[0]], regs[arguments[1]], regs[arguments[2]]);
        self.enter(variant, regs)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, site: u32, variant: u32, regs: &mut Registers) -> Flow {
        let site = self.pay_for(site);
        self.pass(site.live, &site.arguments, regs)?;
        self.enter(variant, regs)
    }

    #[inline(always)]
    fn call_by_types(
        &mut self,
        routine: RoutineId,
        live: u16,
        arguments: &[Reg],
        regs: &mut Registers,
    ) -> Flow {
        let signature = Signature::of(arguments.iter().map(|&reg| regs[reg].ty()));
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
        self.call_by_types(
            RoutineId { slot: slot.into(), index: routine as usize },
            site.live,
            &site.arguments,
            regs,
        )
    }

    #[inline(never)]
    pub(super) fn call_named(&mut self, site: u32, regs: &mut Registers) -> Flow {
        let site = self.pay_for(site);
        let Some((&name, arguments)) = site.arguments.split_first() else {
            return Err(ErrorKind::TypeMismatch
                .because("CALL needs the name of what to call")
                .into());
        };
        let signature = Signature::of(arguments.iter().map(|&reg| regs[reg].ty()));
        let Some(variant) =
            self.remembered_callee(regs[name], signature, (arguments.len(), site.results.into()))
        else {
            return self.look_up_and_call(site, name, arguments, signature, regs);
        };
        self.charge(work::for_name(self.memory.heap.len(regs[name])));
        self.consume(name, regs);
        self.pass(site.live, arguments, regs)?;
        self.enter(variant, regs)
    }

    #[inline(always)]
    fn remembered_callee(
        &mut self,
        name: Value,
        signature: Signature,
        counts: (usize, usize),
    ) -> Option<u32> {
        let remembered = *name.is_text().then(|| self.memory.heap.callee_memo(name))?;
        let variant = remembered as u32 % (1 << 30);
        let callee = self.code.variants.get(variant as usize)?;
        let is_current = remembered == memo(self.code.generation, self.function.id.slot, variant);
        (is_current && callee.signature == signature && callee.counts == counts).then_some(variant)
    }

    #[inline(never)]
    fn look_up_and_call(
        &mut self,
        site: &Site,
        name: Reg,
        arguments: &[Reg],
        signature: Signature,
        regs: &mut Registers,
    ) -> Flow {
        let symbol = self.symbol(regs[name])?;
        let found = self.find_routine(&symbol)?;
        self.code.names(self.function.id).check_counts(
            found,
            arguments.len(),
            site.results.into(),
        )?;
        if let Found::Def(routine) = found
            && let Some(variant) = self.code.find_variant(routine, signature)
        {
            *self.memory.heap.callee_memo(regs[name]) =
                memo(self.code.generation, self.function.id.slot, variant);
        }
        self.consume(name, regs);
        match found {
            Found::Def(routine) => self.call_by_types(routine, site.live, arguments, regs),
            Found::Builtin(builtin) => self.call_builtin_with(site, arguments, builtin, regs),
        }
    }

    fn find_routine(&self, symbol: &Symbol) -> Outcome<Found> {
        let found = self.code.names(self.function.id).routine(symbol.slot, &symbol.name);
        found.ok_or_else(|| {
            ErrorKind::UndefinedFunction
                .because(format!("there is no DEF or builtin named \"{:.40}\"", symbol.name))
        })
    }

    /// Gives up the running routine's locals, and goes on with its caller. Gives the register for results.
    #[inline(always)]
    fn return_to_caller(&mut self, regs: &mut Registers) -> Flow<usize> {
        let frame = match self.memory.frames.pop_if(|frame| frame.link == Link::Call) {
            Some(frame) => frame,
            None => self.pop_past_gosubs().ok_or(Exit::End)?,
        };
        if self.function.holds_handles {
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
        regs.0[..self.function.locals.len()]
            .iter()
            .for_each(|&local| self.memory.heap.release(local));
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, cost: u32, regs: &mut Registers) -> Flow {
        self.charge(cost as usize);
        self.return_to_caller(regs).map(drop)
    }

    #[inline(always)]
    pub(super) fn return_value(&mut self, value: Reg, cost: u32, regs: &mut Registers) -> Flow {
        self.charge(cost as usize);
        let value = self.take(value, regs);
        match self.return_to_caller(regs) {
            Ok(live) => regs[live as Reg] = value,
            Err(_) if self.is_direct() => return Err(Exit::Done(value)),
            Err(exit) => return Err(exit),
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn leave(&mut self, cost: u32, regs: &mut Registers) -> Flow {
        self.charge(cost as usize);
        let routine = &self.function.routine;
        let Some(name) = &routine.name else {
            return Err(if self.is_direct() { Exit::Done(Value::EMPTY) } else { Exit::End });
        };
        let header = routine.header;
        if header.is_function {
            return Err(ErrorKind::TypeMismatch
                .because(format!("the function {name} ended without returning a value"))
                .into());
        }

        self.arguments.clear();
        let outs = regs.0[header.parameters..][..header.outs].iter().rev();
        self.arguments.extend(outs.map(|&out| self.memory.heap.retain(out)));
        let live = self.return_to_caller(regs)?;
        regs.0[live..][..header.outs].copy_from_slice(&self.arguments);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn go_back(&mut self, cost: u32, regs: &mut Registers) -> Flow {
        match self.memory.frames.pop_if(|frame| matches!(frame.link, Link::Gosub | Link::FarGosub))
        {
            Some(frame) => {
                self.charge(cost as usize);
                self.restore(frame, regs);
                Ok(())
            }
            None if self.function.routine.name.is_some() => self.leave(cost, regs),
            None => Err(ErrorKind::ReturnWithoutGosub
                .because("no GOSUB is waiting to be returned to")
                .into()),
        }
    }

    fn is_direct(&self) -> bool {
        self.function.is_direct()
    }

    #[inline(always)]
    pub(super) fn gosub(&mut self, jump: Jump, regs: &Registers) -> Flow {
        self.push_frame(0, Link::Gosub, regs)?;
        self.pc = jump.to as usize;
        self.memory.fuel -= i64::from(jump.cost);
        self.check_fuel()
    }

    #[inline(never)]
    pub(super) fn go_to_named(&mut self, site: u32, is_gosub: bool, regs: &mut Registers) -> Flow {
        let name = self.pay_for(site).arguments[0];
        let symbol = self.symbol(regs[name])?;
        let may_leave = is_gosub || self.function.routine.name.is_none();
        let (routine, label) = self.code.names(self.function.id).label(&symbol, may_leave)?;
        let stays = routine == self.function.id;
        if !stays && !may_leave {
            return Err(ErrorKind::UndefinedLabel.because("GOTO cannot leave a DEF").into());
        }
        self.consume(name, regs);
        if is_gosub {
            let (live, link) =
                if stays { (0, Link::Gosub) } else { (self.function.locals.len(), Link::FarGosub) };
            self.push_frame(live, link, regs)?;
        }
        self.go_to(routine, label.statement, regs)
    }

    /// Goes to a statement of the running routine, or of a slot's main code.
    fn go_to(&mut self, routine: RoutineId, statement: usize, regs: &Registers) -> Flow {
        if routine != self.function.id {
            let variant = self.code.find_variant(routine, Signature::default());
            let Some(variant) =
                variant.filter(|&variant| self.code.variants[variant as usize].function.is_some())
            else {
                return Err(self.enter_uncompiled(routine, Signature::default(), statement, regs));
            };
            (self.function, self.variant) = (self.code.function(variant), variant);
        }
        self.pc = self.function.statements[statement] as usize;
        self.check_fuel()
    }

    #[inline(never)]
    pub(super) fn next_callback(
        &mut self,
        next: Reg,
        group: CallbackGroup,
        regs: &mut Registers,
    ) -> Flow {
        let first = regs[next].raw_int() as usize;
        let (index, name) = match self.host.next_callback(group, first) {
            Ok(found) => found,
            Err(count) => {
                self.charge(count.saturating_sub(first));
                self.host.set_callback_index(self.enclosing_callback().unwrap_or(count));
                return Ok(());
            }
        };
        self.host.set_callback_index(index);
        self.charge(index - first + work::CALL as usize + work::for_name(name.len()));
        let (symbol, names) = (Symbol::from(name.to_string()), self.code.names(self.function.id));
        let label = symbol.name.starts_with('@').then(|| names.label(&symbol, true)).transpose()?;
        let def = if label.is_some() { None } else { Some(self.find_routine(&symbol)?) };
        def.map_or(Ok(()), |def| names.check_counts(def, 0, 0))?;
        regs[next] = (index as i32 + 1).into();
        // The frame comes back to this very instruction.
        self.pc -= 1;
        match (label, def) {
            (Some((routine, label)), _) => {
                self.push_frame(usize::from(next) + 1, Link::FarGosub, regs)?;
                self.go_to(routine, label.statement, regs)
            }
            (_, Some(Found::Def(routine))) => self.call_by_types(routine, next + 1, &[], regs),
            _ => Ok(()),
        }
    }

    /// The number of the callback that is running, if one is.
    fn enclosing_callback(&self) -> Option<usize> {
        let mut top = self.memory.stack.len();
        self.memory.frames.iter().rev().find_map(|&Frame { variant, pc, saved, .. }| {
            let is_callback =
                matches!(self.code.function(variant).ops.get(pc as usize), Some(Op::Callbacks(..)));
            let end = top;
            top = end - saved as usize;
            is_callback.then(|| (self.memory.stack[end - 1].raw_int() - 1).max(0) as usize)
        })
    }

    pub(super) fn halt(&mut self, cost: u32, exit: Exit) -> Flow {
        self.charge(cost as usize);
        Err(exit)
    }

    #[inline(never)]
    pub(super) fn compile(&mut self, site: u32, runs: bool, regs: &Registers) -> Flow {
        let (what, running) = (self.pay_for(site).arguments[0], self.function.id.slot);
        let statement = if runs { "EXEC" } else { "USE" };
        let slot = if regs[what].is_text() {
            self.host.load(self.memory.heap.text(regs[what]), running, runs)
        } else {
            match operators::int(regs[what])? {
                slot if !(0..SLOTS as i32).contains(&slot) => {
                    Err(ErrorKind::OutOfRange.because(format!("there is no slot {slot}")))
                }
                slot if slot as usize == running && !runs => {
                    Err(ErrorKind::IllegalFunctionCall.because("that slot is running"))
                }
                slot => Ok(slot as usize),
            }
        };
        let slot = slot.map_err(|fault| fault.of(statement))?;
        self.consume(what, regs);
        Err(Exit::Compile { slot, runs })
    }
}
