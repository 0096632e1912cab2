//! One stretch of running: spreads the VM's state into registers, and gathers it up again.

use std::cell::Cell;

use super::{Budget, Exit, Frame, Host, Link, Memory, Wait};
use crate::basic::code::Code;
use crate::basic::function::{FEW_ARGUMENTS, Function};
use crate::basic::op::{FIRST_CONSTANT, GLOBALS_IN_REGISTERS, REGISTERS, Reg, first_global};
use crate::basic::table::Table;
use crate::basic::value::Value;

/// Every `Reg` is in range, so indexing needs no check.
pub(super) struct Registers(pub [Value; REGISTERS]);

impl Registers {
    /// The values of a call's first arguments. `array::map` would be a slow loop in the wasm, which is
    /// optimised for size.
    #[inline(always)]
    pub fn gather(&self, &[a, b, c, d]: &[Reg; FEW_ARGUMENTS]) -> [Value; FEW_ARGUMENTS] {
        [self[a], self[b], self[c], self[d]]
    }
}

impl std::ops::Index<Reg> for Registers {
    type Output = Value;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &Value {
        &self.0[usize::from(reg)]
    }
}

impl std::ops::IndexMut<Reg> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut Value {
        &mut self.0[usize::from(reg)]
    }
}

/// Up to this many registers are copied one by one: calling memcpy would be much of the cost of a call.
const FEW: usize = 4;

/// Copies the first `count` values, where that is from 1 to [`FEW`].
#[inline(always)]
fn copy_few(count: usize, from: &[Value], to: &mut [Value]) {
    for index in 0..FEW {
        to[index] = from[index];
        if index + 1 == count {
            break;
        }
    }
}

pub(super) type Flow<T = ()> = Result<T, Exit>;

pub(super) struct Cpu<'a, H: Host> {
    pub code: &'a Code,
    pub memory: Memory,
    /// How much of the stack is in use. While the CPU runs, the stack has spare room above that.
    pub stack_top: u32,
    pub host: &'a mut H,
    pub table: &'static Table<H>,
    pub budget: Budget,
    pub function: &'a Function,
    /// The instruction after the one that is running.
    pub pc: usize,
    /// Scratch space, in which a call's arguments are gathered side by side.
    pub arguments: Vec<Value>,
}

thread_local! {
    /// Scratch space: nothing in it outlives one call of `run`.
    static SPARE: Cell<Option<(Box<Registers>, Vec<Value>)>> = const { Cell::new(None) };
}

/// Runs the top frame until something needs the whole VM.
pub(super) fn run<H: Host>(code: &Code, memory: &mut Memory, host: &mut H, budget: Budget) -> Exit {
    let Some(frame) = memory.frames.pop() else { return Exit::End };
    let (mut regs, arguments) = SPARE
        .take()
        .unwrap_or_else(|| (Box::new(Registers([Value::default(); REGISTERS])), Vec::new()));
    regs.0[FIRST_CONSTANT..][..code.constants.len()].copy_from_slice(&code.constants);
    for_mirrored_globals(memory, &mut regs, |globals, regs| regs.copy_from_slice(globals));
    let mut cpu = Cpu {
        code,
        stack_top: memory.stack.len() as u32,
        memory: std::mem::take(memory),
        host,
        table: H::table(),
        budget,
        function: code.function(frame.variant),
        pc: frame.pc as usize,
        arguments,
    };
    cpu.restore(frame, &mut regs);
    let Err(exit) = cpu.retry_builtin(&mut regs).and_then(|()| cpu.dispatch(&mut regs));
    cpu.suspend(&exit, &regs);
    *memory = cpu.memory;
    memory.stack.truncate(cpu.stack_top as usize);
    for_mirrored_globals(memory, &mut regs, |globals, regs| globals.copy_from_slice(regs));
    SPARE.set(Some((regs, cpu.arguments)));
    exit
}

fn for_mirrored_globals(
    memory: &mut Memory,
    regs: &mut Registers,
    copy: impl Fn(&mut [Value], &mut [Value]),
) {
    for (slot, globals) in memory.globals.iter_mut().enumerate() {
        let len = globals.len().min(GLOBALS_IN_REGISTERS);
        copy(&mut globals[..len], &mut regs.0[first_global(slot)..][..len]);
    }
}

impl<H: Host> Cpu<'_, H> {
    fn suspend(&mut self, exit: &Exit, regs: &Registers) {
        let site = self.function.site_at(self.pc as u32);
        let live = match (exit, site) {
            (Exit::Enter { .. }, _) => return,
            (Exit::Fault(_) | Exit::End | Exit::Done(_), _) | (_, None) => {
                self.function.locals.len()
            }
            (_, Some(site)) if matches!(self.memory.wait, Wait::Builtin(..)) => site.live.into(),
            (_, Some(site)) => (site.live + site.results).into(),
        };
        self.save(live, Link::Paused, regs);
    }

    /// Pushes a frame for the running routine, with its first `live` registers.
    #[inline(always)]
    pub fn save(&mut self, live: usize, link: Link, regs: &Registers) {
        let frame =
            Frame { variant: self.function.variant, pc: self.pc as u32, saved: live as u32, link };
        self.memory.frames.push(frame);
        self.push_registers(live, regs);
    }

    #[inline(always)]
    pub fn push_registers(&mut self, count: usize, regs: &Registers) {
        let top = self.stack_top as usize;
        if count == 0 {
            return;
        }
        if count <= FEW && top + FEW <= self.memory.stack.len() {
            copy_few(count, &regs.0, &mut self.memory.stack[top..top + FEW]);
        } else {
            self.write_at_top(&regs.0[..count]);
        }
        self.stack_top += count as u32;
    }

    #[inline(never)]
    fn write_at_top(&mut self, values: &[Value]) {
        let stack = &mut self.memory.stack;
        let top = self.stack_top as usize;
        let end = top + values.len();
        if stack.len() < end + FEW {
            stack.resize(end + FEW, Value::EMPTY);
        }
        stack[top..end].copy_from_slice(values);
    }

    /// Goes on with a frame that has been popped.
    #[inline(always)]
    pub fn restore(&mut self, frame: Frame, regs: &mut Registers) {
        let saved = frame.saved as usize;
        if saved > 0 {
            self.stack_top -= frame.saved;
            let top = self.stack_top as usize;
            let stack = &self.memory.stack;
            if saved <= FEW && top + FEW <= stack.len() {
                copy_few(saved, &stack[top..top + FEW], &mut regs.0);
            } else {
                regs.0[..saved].copy_from_slice(&stack[top..top + saved]);
            }
        }
        self.switch_to(frame.variant, frame.pc as usize);
    }

    #[inline(always)]
    pub fn switch_to(&mut self, variant: u32, pc: usize) {
        if variant != self.function.variant {
            self.function = self.code.function(variant);
        }
        self.pc = pc;
    }

    /// Releases the string or array in an operand that has been read, if the operand is a temporary.
    #[inline(always)]
    pub fn consume(&mut self, reg: Reg, regs: &Registers) {
        if regs[reg].is_handle() && self.function.is_temporary(reg) {
            self.memory.heap.release(regs[reg]);
        }
    }

    /// An operand's value, which the caller must release. A temporary hands its own count over.
    #[inline(always)]
    pub fn take(&mut self, reg: Reg, regs: &Registers) -> Value {
        if regs[reg].is_handle() && !self.function.is_temporary(reg) {
            self.memory.heap.retain(regs[reg]);
        }
        regs[reg]
    }

    #[inline(always)]
    pub fn charge(&mut self, work: usize) {
        self.memory.fuel -= work as i64;
    }

    /// `black_box` keeps the test a branch. A computed result would have to be tested again.
    #[inline(always)]
    pub fn check_fuel(&self) -> Flow {
        if self.memory.fuel < 0 { Err(std::hint::black_box(Exit::OutOfWork)) } else { Ok(()) }
    }
}
