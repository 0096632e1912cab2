//! One stretch of running: spreads the VM's state into registers, and gathers it up again.

use std::cell::Cell;

use super::{Budget, Exit, Frame, Host, Link, Memory, Wait};
use crate::basic::code::Code;
use crate::basic::function::Function;
use crate::basic::op::{FIRST_CONSTANT, GLOBALS_IN_REGISTERS, Op, REGISTERS, Reg, first_global};
use crate::basic::table::Table;
use crate::basic::value::Value;

/// Every `Reg` is in range, so indexing needs no check.
pub(super) struct Registers(pub [Value; REGISTERS]);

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

/// Up to this many registers are saved one by one: calling memcpy would be much of the cost of a call.
pub(super) const FEW: usize = 3;

pub(super) type Flow<T = ()> = Result<T, Exit>;

pub(super) struct Cpu<'a, H: Host> {
    pub code: &'a Code,
    pub memory: Memory,
    pub host: &'a mut H,
    pub table: &'static Table<H>,
    pub budget: Budget,
    pub function: &'a Function,
    pub variant: u32,
    pub ops: &'a [Op],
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
        ops: &[],
        code,
        memory: std::mem::take(memory),
        host,
        table: H::table(),
        budget,
        function: code.function(frame.variant),
        variant: frame.variant,
        pc: frame.pc as usize,
        arguments,
    };
    cpu.restore(frame, &mut regs);
    let Err(exit) = cpu.retry_builtin(&mut regs).and_then(|()| cpu.dispatch(&mut regs));
    cpu.suspend(&exit, &regs);
    *memory = cpu.memory;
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
        let stack = &mut self.memory.stack;

        if live <= FEW {
            for &value in &regs.0[..live] {
                stack.push(value);
            }
        } else {
            stack.extend_from_slice(&regs.0[..live]);
        }
        let frame = Frame { variant: self.variant, pc: self.pc as u32, saved: live as u32, link };
        self.memory.frames.push(frame);
    }

    /// Goes on with a frame that has been popped.
    #[inline(always)]
    pub fn restore(&mut self, frame: Frame, regs: &mut Registers) {
        let stack = &mut self.memory.stack;
        let saved = frame.saved as usize;
        if saved <= FEW {
            for reg in regs.0[..saved].iter_mut().rev() {
                *reg = stack.pop().unwrap_or_default();
            }
        } else {
            regs.0[..saved].copy_from_slice(&stack[stack.len() - saved..]);
            stack.truncate(stack.len() - saved);
        }
        self.switch_to(frame.variant, frame.pc as usize);
    }

    #[inline(always)]
    pub fn switch_to(&mut self, variant: u32, pc: usize) {
        self.function = self.code.function(variant);
        self.ops = &self.code.variants[variant as usize].ops;
        self.variant = variant;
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

    #[inline(always)]
    pub fn check_fuel(&self) -> Flow {
        if self.memory.fuel < 0 { Err(Exit::OutOfWork) } else { Ok(()) }
    }
}
