//! The instructions that assign to variables, find them by name, and read DATA.

use super::cpu::{Cpu, Flow, Registers};
use super::{Exit, Host};
use crate::basic::error::{ErrorKind, Outcome};
use crate::basic::heap::Heap;
use crate::basic::names::Symbol;
use crate::basic::op::{AfterRead, GLOBALS_IN_REGISTERS, Reg, first_global};
use crate::basic::operators::convert;
use crate::basic::tree::{Datum, Operator, VariableId};
use crate::basic::value::{Type, Value};
use crate::basic::work;

/// Whether an assignment upheld the assumption that an array variable keeps its type.
#[derive(PartialEq)]
enum ArrayType {
    Kept,
    Changed,
}

#[inline(always)]
fn assign_to(
    variable: &mut Value,
    value: Value,
    assumed: Type,
    heap: &mut Heap,
) -> Outcome<ArrayType> {
    let old = *variable;
    *variable = convert(value, old.ty())?;
    heap.release(old);
    let expected = if old.is_array() { old.ty() } else { assumed };
    let has_changed = expected.element().is_some() && expected != value.ty();
    Ok(if has_changed { ArrayType::Changed } else { ArrayType::Kept })
}

impl<H: Host> Cpu<'_, H> {
    #[inline(never)]
    pub(super) fn assign(
        &mut self,
        to: Reg,
        from: Reg,
        assumed: Type,
        regs: &mut Registers,
    ) -> Flow {
        let value = self.take(from, regs);
        let array_type = assign_to(&mut regs[to], value, assumed, &mut self.memory.heap)?;
        self.check_assumption(array_type)
    }

    fn check_assumption(&self, array_type: ArrayType) -> Flow {
        if array_type == ArrayType::Changed && self.code.arrays_keep_types {
            Err(Exit::ArrayChangedType)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    pub(super) fn append(&mut self, to: Reg, from: Reg, regs: &mut Registers) -> Flow {
        let result = if regs[to].is_text() && self.memory.heap.has_one_holder(regs[to]) {
            self.increase(to, from, regs)?
        } else {
            self.binary(Operator::Add, to, from, regs)?
        };
        assign_to(&mut regs[to], result, Type::Unknown, &mut self.memory.heap)?;
        Ok(())
    }

    /// Reads an operand as a name, without consuming it.
    pub(super) fn symbol(&mut self, name: Value) -> Outcome<Symbol> {
        if !name.is_text() {
            let cause = format!("a name in a string is needed, but this is {}", name.describe());
            return Err(ErrorKind::TypeMismatch.because(cause));
        }
        self.charge(work::for_name(self.memory.heap.text(name).len()));
        Ok(Symbol::new(self.memory.heap.text(name)))
    }

    /// Gives `action` the variable that a string names, and the type that code assumes of it.
    fn with_named<T>(
        &mut self,
        name: Reg,
        regs: &mut Registers,
        action: impl FnOnce(&mut Value, Type, &mut Heap) -> Outcome<T>,
    ) -> Outcome<T> {
        let symbol = self.symbol(regs[name])?;
        let found = self.code.names(self.function.id).variable(&symbol);
        let (slot, id) = found.ok_or_else(|| {
            ErrorKind::UndefinedVariable
                .because(format!("there is no variable named \"{:.40}\"", symbol.name))
        })?;
        let (variable, assumed) = match id {
            VariableId::Local(index) => (&mut regs.0[index], self.function.locals[index]),
            VariableId::Global(index) => {
                let variable = if index < GLOBALS_IN_REGISTERS {
                    &mut regs.0[first_global(slot) + index]
                } else {
                    &mut self.memory.globals[slot][index]
                };
                (variable, self.code.program(slot).globals.variables[index].ty)
            }
        };
        action(variable, assumed, &mut self.memory.heap)
    }

    #[inline(never)]
    pub(super) fn get_named(
        &mut self,
        name: Reg,
        after: AfterRead,
        regs: &mut Registers,
    ) -> Outcome<Value> {
        let value = self.with_named(name, regs, |variable, _, heap| Ok(heap.retain(*variable)))?;
        if after == AfterRead::Consume {
            self.consume(name, regs);
        }
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn set_named(&mut self, name: Reg, from: Reg, regs: &mut Registers) -> Flow {
        let value = self.take(from, regs);
        let array_type = self.with_named(name, regs, |variable, assumed, heap| {
            assign_to(variable, value, assumed, heap)
        })?;
        self.consume(name, regs);
        self.check_assumption(array_type)
    }

    #[inline(never)]
    pub(super) fn read(&mut self) -> Outcome<Value> {
        match self.code.names(self.function.id).read(&mut self.memory.read_position)? {
            Datum::Number(number) => Ok(*number),
            Datum::Text(text) => {
                self.charge(work::for_text(text.len()));
                self.memory.heap.new_text(text)
            }
        }
    }

    #[inline(never)]
    pub(super) fn restore_data(&mut self, label: Reg, regs: &Registers) -> Outcome {
        let symbol = self.symbol(regs[label])?;
        self.memory.read_position = self.code.names(self.function.id).data_at(&symbol)?;
        self.consume(label, regs);
        Ok(())
    }
}
