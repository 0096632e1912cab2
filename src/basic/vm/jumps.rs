//! GOSUB and its RETURN, jumps to computed labels, and the instructions that leave the running code.

use super::cpu::{Cpu, Flow, Registers};
use super::{Exit, Host, Link};
use crate::basic::code::Signature;
use crate::basic::error::ErrorKind;
use crate::basic::names::{LabelScope, RoutineId, SLOTS};
use crate::basic::op::{Jump, JumpKind, SlotCommand};
use crate::basic::operators;

impl<H: Host> Cpu<'_, H> {
    #[inline(always)]
    pub(super) fn gosub(&mut self, jump: Jump, regs: &Registers) -> Flow {
        self.push_frame(0, Link::Gosub, regs)?;
        self.pc = jump.to as usize;
        self.memory.fuel -= i64::from(jump.cost);
        self.check_fuel()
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

    #[inline(never)]
    pub(super) fn go_to_named(&mut self, site: u32, kind: JumpKind, regs: &mut Registers) -> Flow {
        let name = self.pay_for(site).arguments[0];
        let symbol = self.symbol(regs[name])?;
        let scope = self.function.label_scope(kind);
        let (routine, label) = self.code.names(self.function.id).label(&symbol, scope)?;
        let stays = routine == self.function.id;
        if !stays && scope == LabelScope::OwnRoutine {
            return Err(ErrorKind::UndefinedLabel.because("GOTO cannot leave a DEF").into());
        }
        self.consume(name, regs);
        match kind {
            JumpKind::Goto => {}
            JumpKind::Gosub if stays => self.push_frame(0, Link::Gosub, regs)?,
            JumpKind::Gosub => self.push_frame(self.function.locals.len(), Link::FarGosub, regs)?,
        }
        self.go_to(routine, label.statement, regs)
    }

    /// Goes to a statement of the running routine, or of a slot's main code.
    pub(super) fn go_to(&mut self, routine: RoutineId, statement: usize, regs: &Registers) -> Flow {
        if routine != self.function.id {
            let variant = self.code.find_variant(routine, Signature::default());
            let Some(variant) =
                variant.filter(|&variant| self.code.variants[variant as usize].function.is_some())
            else {
                return Err(self.enter_uncompiled(routine, Signature::default(), statement, regs));
            };
            self.switch_to(variant, 0);
        }
        self.pc = self.function.statements[statement] as usize;
        self.check_fuel()
    }

    pub(super) fn halt(&mut self, cost: u32, exit: Exit) -> Flow {
        self.charge(cost as usize);
        Err(exit)
    }

    #[inline(never)]
    pub(super) fn compile(&mut self, site: u32, command: SlotCommand, regs: &Registers) -> Flow {
        let what = self.pay_for(site).arguments[0];
        let running = self.function.id.slot;
        let statement = if command == SlotCommand::Exec { "EXEC" } else { "USE" };
        let slot = if regs[what].is_text() {
            self.host.load(self.memory.heap.text(regs[what]), running, command)
        } else {
            match operators::int(regs[what])? {
                slot if !(0..SLOTS as i32).contains(&slot) => {
                    Err(ErrorKind::OutOfRange.because(format!("there is no slot {slot}")))
                }
                slot if slot as usize == running && command == SlotCommand::Use => {
                    Err(ErrorKind::IllegalFunctionCall.because("that slot is running"))
                }
                slot => Ok(slot as usize),
            }
        };
        let slot = slot.map_err(|fault| fault.of(statement))?;
        self.consume(what, regs);
        Err(Exit::Compile { slot, command })
    }
}
