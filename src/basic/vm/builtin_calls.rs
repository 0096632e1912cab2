//! Calling builtins.

use super::cpu::{Cpu, Flow, Registers};
use super::{Exit, Frame, Host, Wait, named_calls};
use crate::basic::call::{AfterCall, Attempt, Call, Caller};
use crate::basic::code::Code;
use crate::basic::error::Outcome;
use crate::basic::function::{FEW_ARGUMENTS, Function, Site};
use crate::basic::heap::Heap;
use crate::basic::names::Names;
use crate::basic::op::Reg;
use crate::basic::operators::convert;
use crate::basic::source::Location;
use crate::basic::table::Entry;
use crate::basic::value::{Type, Value};
use crate::basic::work;

/// The longest result of MID$ that its shortcut handles. A longer one is charged as bulk work.
const LONGEST_SHORT_PART: i32 = 256;

struct Context<'a> {
    code: &'a Code,
    frames: &'a Vec<Frame>,
    function: &'a Function,
    pc: u32,
}

impl Caller for Context<'_> {
    fn names(&self) -> Names<'_> {
        self.code.names(self.function.id)
    }

    fn call_stack(&self) -> Vec<Location> {
        let callers =
            self.frames.iter().rev().map(|frame| (self.code.function(frame.variant), frame.pc));
        let places = std::iter::once((self.function, self.pc)).chain(callers);
        // At the prompt, it is the stopped program that is asked about.
        let places = places.filter(|(function, _)| !function.is_direct());
        places.map(|(function, pc)| function.location(pc.saturating_sub(1))).collect()
    }

    fn is_direct(&self) -> bool {
        self.function.is_direct()
    }

    fn routine_exists(&self, heap: &mut Heap, name: Value) -> bool {
        named_calls::routine_exists(self.code, self.function.id, heap, name)
    }
}

/// Empties the results that a builtin still owes. A single result is converted to its declared type,
/// on which typed code relies.
#[inline(never)]
fn complete(results: &mut [Value], owed: usize, entry: &Entry) -> Outcome {
    results[..owed].fill(Value::EMPTY);
    let ty = entry.declaration.result;
    if let [result] = results
        && ty != Type::Unknown
    {
        *result = convert(*result, ty).map_err(|fault| fault.of(entry.name))?;
    }
    Ok(())
}

impl<H: Host> Cpu<'_, H> {
    #[inline(always)]
    fn invoke(
        &mut self,
        builtin: usize,
        arguments: &[Value],
        results: &mut [Value],
        attempt: Attempt,
    ) -> Outcome<AfterCall> {
        let memory = &mut self.memory;
        let entry = &self.table.catalog.entries()[builtin];
        let mut call = Call {
            heap: &mut memory.heap,
            read_position: &mut memory.read_position,
            entry,
            caller: &Context {
                code: self.code,
                frames: &memory.frames,
                function: self.function,
                pc: self.pc as u32,
            },
            arguments,
            owed: results.len(),
            results,
            fuel: memory.fuel,
            flow: AfterCall::Continue,
            attempt,
        };
        let (behaviour, _) = self.table.behaviours[builtin];
        behaviour(self.host, &mut call).map_err(|fault| fault.of(entry.name))?;
        let Call { fuel, flow, owed, .. } = call;
        self.settle(self.memory.fuel - fuel, results.len());
        let is_as_declared = match results {
            [result] => [Type::Unknown, result.ty()].contains(&entry.declaration.result),
            _ => true,
        };
        if (owed > 0 || !is_as_declared) && flow != AfterCall::Retry {
            complete(results, owed, entry)?;
        }
        Ok(flow)
    }

    /// Pays for the work that a builtin has charged, and for its being a command, at this speed's rates.
    #[inline(always)]
    fn settle(&mut self, charged: i64, results: usize) {
        self.memory.fuel -= if charged <= work::BULK {
            charged
        } else {
            work::BULK + (charged - work::BULK) / self.budget.bulk_divisor
        };
        if results == 0 {
            self.memory.fuel -= self.budget.command_cost;
        }
    }

    #[inline(never)]
    pub(super) fn call_builtin(&mut self, site: u32, builtin: u32, regs: &mut Registers) -> Flow {
        let site = self.pay_for(site);
        let builtin = builtin as usize;
        match site.arguments.len() {
            count @ ..=FEW_ARGUMENTS => {
                let values = regs.gather(&site.first_arguments);
                self.call_builtin_on(site, &site.arguments, &values[..count], builtin, regs)
            }
            _ => self.call_builtin_with(site, &site.arguments, builtin, regs),
        }
    }

    #[inline(never)]
    pub(super) fn call_builtin_with(
        &mut self,
        site: &Site,
        arguments: &[Reg],
        builtin: usize,
        regs: &mut Registers,
    ) -> Flow {
        let mut values = std::mem::take(&mut self.arguments);
        values.clear();
        values.extend(arguments.iter().map(|&reg| regs[reg]));
        let flow = self.call_builtin_on(site, arguments, &values, builtin, regs);
        self.arguments = values;
        flow
    }

    #[inline(always)]
    fn call_builtin_on(
        &mut self,
        site: &Site,
        arguments: &[Reg],
        values: &[Value],
        builtin: usize,
        regs: &mut Registers,
    ) -> Flow {
        let results = &mut regs.0[site.live.into()..][..site.results.into()];
        let flow = self.invoke(builtin, values, results, Attempt::First)?;
        if flow == AfterCall::Retry {
            let held = values.iter().map(|&argument| self.memory.heap.retain(argument));
            self.memory.wait = Wait::Builtin(builtin, held.collect());
        }
        if site.consumes {
            for (&reg, &argument) in arguments.iter().zip(values) {
                if argument.is_handle() && self.function.is_temporary(reg) {
                    self.memory.heap.release(argument);
                }
            }
        }
        self.follow(flow)
    }

    #[inline(always)]
    fn follow(&mut self, flow: AfterCall) -> Flow {
        match flow {
            AfterCall::Continue => return self.check_fuel(),
            AfterCall::Sleep(frames) => self.memory.wait = Wait::Frames(frames),
            AfterCall::Retry => {}
        }
        Err(Exit::Wait)
    }

    #[inline(never)]
    pub(super) fn try_quick_behaviour(
        &mut self,
        index: u32,
        builtin: u32,
        regs: &mut Registers,
    ) -> Flow {
        let site = self.site(index);
        let values = regs.gather(&site.first_arguments);
        let results = &mut regs.0[site.live.into()..][..site.results.into()];
        let (_, quick) = self.table.behaviours[builtin as usize];
        if quick(self.host, &values[..site.arguments.len()], results).is_none() {
            return self.call_builtin(index, builtin, regs);
        }
        self.settle(0, site.results.into());
        self.pay_for_shortcut(site.cost)
    }

    #[inline(never)]
    pub(super) fn part(&mut self, site: u32, builtin: u32, regs: &mut Registers) -> Flow {
        let [text, start, count, _] = self.site(site).first_arguments;
        let units = self.memory.heap.text(regs[text]);
        let part = match (regs[start].to_int(), regs[count].to_int()) {
            (Some(at), Some(1)) if let Some(&unit) = units.get(at as usize) => {
                self.memory.heap.new_text(&[unit])
            }
            (Some(start @ 0..), Some(count @ 0..=LONGEST_SHORT_PART))
                if start as usize + count as usize <= units.len() =>
            {
                let range = start as usize..start as usize + count as usize;
                self.memory.heap.new_text_from(regs[text], range)
            }
            _ => return self.call_builtin(site, builtin, regs),
        }?;
        self.consume(text, regs);
        self.give_text(site, part, regs)
    }

    #[inline(never)]
    pub(super) fn character(&mut self, site: u32, regs: &mut Registers) -> Flow {
        let code = regs[self.site(site).first_arguments[0]].to_int().unwrap_or(0);
        let character = self.memory.heap.new_text(&[code as u16])?;
        self.give_text(site, character, regs)
    }

    /// Ends a shortcut as the builtin's call would end.
    #[inline(always)]
    fn give_text(&mut self, site: u32, text: Value, regs: &mut Registers) -> Flow {
        regs[self.pay_for(site).live] = text;
        self.charge(work::for_text(self.memory.heap.len(text)));
        self.check_fuel()
    }

    /// Ends a shortcut that holds its site's cost, as the builtin's call would end.
    #[inline(always)]
    pub(super) fn pay_for_shortcut(&mut self, cost: u32) -> Flow {
        self.charge(cost as usize);
        self.check_fuel()
    }

    /// Calls the builtin that the program is waiting on, if there is one.
    pub(super) fn retry_builtin(&mut self, regs: &mut Registers) -> Flow {
        let Wait::Builtin(builtin, arguments) = &self.memory.wait else { return Ok(()) };
        let builtin = *builtin;
        let arguments = arguments.clone();
        let site = self.function.site_at(self.pc as u32);
        let results = site.map_or(0..0, |site| site.live.into()..(site.live + site.results).into());
        let flow = self.invoke(builtin, &arguments, &mut regs.0[results], Attempt::Retry);
        if !matches!(flow, Ok(AfterCall::Retry)) {
            std::mem::take(&mut self.memory.wait).release(&mut self.memory.heap);
        }
        self.follow(flow?)
    }

    /// Calls a builtin for an argument that its own instruction does not handle. There is no site.
    /// The builtin must charge nothing for arguments that the instruction does handle.
    #[inline(never)]
    pub(super) fn call_instantly(
        &mut self,
        builtin: u16,
        argument: Reg,
        regs: &Registers,
    ) -> Outcome<Value> {
        let mut result = [Value::EMPTY];
        self.invoke(builtin.into(), &[regs[argument]], &mut result, Attempt::First)?;
        self.consume(argument, regs);
        Ok(result[0])
    }
}
