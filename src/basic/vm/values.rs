//! The instructions that work on values of any type: strings, elements, assignment and DATA.

use super::cpu::{Cpu, Flow, Registers};
use super::{Exit, Host};
use crate::basic::error::{ErrorKind, Fault, Outcome};
use crate::basic::heap::Heap;
use crate::basic::names::Symbol;
use crate::basic::op::{Element, GLOBALS_IN_REGISTERS, Reg, first_global};
use crate::basic::operators::{self, convert, mismatch};
use crate::basic::tree::{Datum, Operator, Unary, VariableId};
use crate::basic::value::{Type, Value};
use crate::basic::work;

/// The flat place of an element of an array, or of a character of a string.
#[inline]
fn locate(
    heap: &Heap,
    base: Value,
    subscripts: impl ExactSizeIterator<Item = Value>,
) -> Outcome<usize> {
    let text_size;
    let (what, sizes) = if base.is_array() {
        ("array", heap.array(base).sizes())
    } else if base.is_text() {
        text_size = [heap.text(base).len() as u32];
        ("string", &text_size[..])
    } else if base.is_empty() {
        return Err(ErrorKind::Uninitialized.because("this array's DIM has not run"));
    } else {
        return Err(mismatch(base, "an array or a string"));
    };
    if subscripts.len() != sizes.len() {
        return Err(ErrorKind::Syntax.because(format!(
            "the number of subscripts is {}, but this {what} needs {}",
            subscripts.len(),
            sizes.len()
        )));
    }
    subscripts.zip(sizes).try_fold(0, |flat, (subscript, &size)| match operators::int(subscript)? {
        index if (index as u32) < size => Ok(flat * size as usize + index as usize),
        index => Err(ErrorKind::SubscriptOutOfRange.because(match size {
            0 => format!("the subscript is {index}, but the {what} is empty"),
            _ => format!("the subscript is {index}, but must be from 0 to {}", size - 1),
        })),
    })
}

/// Assigns to a variable, and says whether that broke the assumption that an array variable keeps its type.
#[inline(always)]
fn assign_to(variable: &mut Value, value: Value, assumed: Type, heap: &mut Heap) -> Outcome<bool> {
    let old = *variable;
    *variable = convert(value, old.ty())?;
    heap.release(old);
    let expected = if old.is_array() { old.ty() } else { assumed };
    Ok(expected.element().is_some() && expected != value.ty())
}

impl<H: Host> Cpu<'_, H> {
    #[inline(never)]
    pub(super) fn literal(&mut self, literal: u32) -> Outcome<Value> {
        self.memory.heap.new_text(&self.function.literals[literal as usize])
    }

    #[inline(never)]
    pub(super) fn assign(
        &mut self,
        to: Reg,
        from: Reg,
        assumed: Type,
        regs: &mut Registers,
    ) -> Flow {
        let value = self.take(from, regs);
        let changed_type = assign_to(&mut regs[to], value, assumed, &mut self.memory.heap)?;
        self.check_assumption(changed_type)
    }

    fn check_assumption(&self, changed_type: bool) -> Flow {
        if changed_type && self.code.arrays_keep_types {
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

    #[inline(never)]
    pub(super) fn increase(&mut self, a: Reg, b: Reg, regs: &Registers) -> Outcome<Value> {
        if !regs[a].is_text() {
            return self.binary(Operator::Add, a, b, regs);
        }
        self.extend(regs[a], b, regs)?;
        Ok(self.take(a, regs))
    }

    /// Adds an operand to the end of a string itself.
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
        let (left, right, heap) = (regs[a], regs[b], &mut self.memory.heap);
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
            // Programs tell a string from a number by this 3.
            _ if right.is_number() => (3.into(), 0),
            _ => {
                let right = heap.text(convert(right, Type::Text)?);
                let outcome = (
                    operators::holds(operator, Some(heap.text(left).cmp(right))).into(),
                    right.len(),
                );
                self.consume(b, regs);
                outcome
            }
        };
        self.charge(work::for_text(handled));
        self.consume(a, regs);
        Ok(result)
    }

    #[inline(never)]
    pub(super) fn text_is(&mut self, text: Reg, literal: u32, regs: &Registers) -> Outcome<bool> {
        let (literal, heap) = (&self.function.literals[literal as usize], &self.memory.heap);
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
        operators::unary(operator, regs[from]).inspect(|_| self.consume(from, regs))
    }

    #[inline]
    pub(super) fn is_true(&mut self, value: Reg, regs: &Registers) -> Outcome<bool> {
        operators::is_true(regs[value]).inspect(|_| self.consume(value, regs))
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

    #[inline]
    fn get_element(
        &mut self,
        base: Value,
        subscripts: impl ExactSizeIterator<Item = Value>,
    ) -> Outcome<Value> {
        let heap = &mut self.memory.heap;
        let index = locate(heap, base, subscripts)?;
        if base.is_array() {
            return Ok(heap.retain(heap.array(base).items()[index]));
        }
        self.memory.fuel -= work::for_text(1) as i64;
        heap.new_text(&[heap.text(base)[index]])
    }

    /// Takes over the hold on `value`.
    #[inline]
    fn set_element(
        &mut self,
        base: Value,
        subscripts: impl ExactSizeIterator<Item = Value>,
        value: Value,
    ) -> Outcome {
        let heap = &mut self.memory.heap;
        let value = if base.is_handle() {
            convert(value, base.ty().element().unwrap_or(Type::Text))?
        } else {
            value
        };
        let index = locate(heap, base, subscripts)?;
        if base.is_array() {
            heap.store(base, index, value);
            return Ok(());
        }
        let (moved, given) = (heap.text(base).len(), heap.text(value).len());
        self.memory.fuel -= work::for_text(if given == 1 { 1 } else { 64 + moved + given }) as i64;
        match *heap.text(value) {
            [unit] => heap.splice_text(base, index..index + 1, &[unit])?,
            ref units => {
                let units = units.to_vec();
                heap.splice_text(base, index..index + 1, &units)?;
            }
        }
        heap.release(value);
        Ok(())
    }

    /// The error for subscripts that a typed instruction found no element at.
    #[cold]
    pub(super) fn missing_element<const RANK: usize>(
        &self,
        array: Value,
        subscripts: [i32; RANK],
    ) -> Fault {
        let found = locate(&self.memory.heap, array, subscripts.into_iter().map(Value::int));
        found.err().unwrap_or_else(|| mismatch(array, "an array"))
    }

    /// An element that a typed instruction could not write at once, as a snapshot shares its array.
    #[cold]
    pub(super) fn unshare_element<const RANK: usize>(
        &mut self,
        array: Value,
        subscripts: [i32; RANK],
    ) -> Outcome<&mut Value> {
        let index = locate(&self.memory.heap, array, subscripts.into_iter().map(Value::int))?;
        Ok(&mut self.memory.heap.items_mut(array)[index])
    }

    #[inline(never)]
    pub(super) fn get(
        &mut self,
        element: &Element,
        rank: u8,
        keep: bool,
        regs: &Registers,
    ) -> Outcome<Value> {
        let value = self.get_element(
            regs[element.base],
            element.subscripts[..rank.into()].iter().map(|&reg| regs[reg]),
        )?;
        if !keep {
            self.consume(element.base, regs);
        }
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn set(
        &mut self,
        element: &Element,
        rank: u8,
        from: Reg,
        regs: &Registers,
    ) -> Outcome {
        let value = self.take(from, regs);
        self.set_element(
            regs[element.base],
            element.subscripts[..rank.into()].iter().map(|&reg| regs[reg]),
            value,
        )?;
        self.consume(element.base, regs);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn new_array(
        &mut self,
        ty: Type,
        size_regs: &[Reg; 4],
        rank: u8,
        regs: &Registers,
    ) -> Outcome<Value> {
        let mut sizes = [0; 4];
        for (size, &reg) in sizes.iter_mut().zip(&size_regs[..rank.into()]) {
            let wanted = operators::int(regs[reg])?;
            *size = u32::try_from(wanted).map_err(|_| {
                ErrorKind::OutOfRange.because(format!("an array cannot have the size {wanted}"))
            })?;
        }
        let array = self.memory.heap.new_array(ty, &sizes[..rank.into()])?;
        self.charge(64 + work::for_elements(ty, self.memory.heap.len(array)));
        Ok(array)
    }

    /// Reads an operand as a name, without consuming it.
    pub(super) fn symbol(&mut self, name: Value) -> Outcome<Symbol> {
        if !name.is_text() {
            return Err(ErrorKind::TypeMismatch.because(format!(
                "a name in a string is needed, but this is {}",
                name.describe()
            )));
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
        keep: bool,
        regs: &mut Registers,
    ) -> Outcome<Value> {
        let value = self.with_named(name, regs, |variable, _, heap| Ok(heap.retain(*variable)))?;
        if !keep {
            self.consume(name, regs);
        }
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn set_named(&mut self, name: Reg, from: Reg, regs: &mut Registers) -> Flow {
        let value = self.take(from, regs);
        let changed_type = self.with_named(name, regs, |variable, assumed, heap| {
            assign_to(variable, value, assumed, heap)
        })?;
        self.consume(name, regs);
        self.check_assumption(changed_type)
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
