//! The instructions that make arrays, and that index an array or a string of any type.

use super::Host;
use super::cpu::{Cpu, Registers};
use crate::basic::error::{ErrorKind, Fault, Outcome};
use crate::basic::heap::Heap;
use crate::basic::op::{AfterRead, Reg, Subscripted};
use crate::basic::operators::{self, convert, mismatch};
use crate::basic::value::{Type, Value};
use crate::basic::work;

/// The flat index of an element of an array, or of a character of a string.
#[inline(always)]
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
    } else {
        return Err(cannot_index(base));
    };
    if subscripts.len() != sizes.len() {
        return Err(wrong_rank(what, subscripts.len(), sizes.len()));
    }
    let mut flat = 0;
    for (subscript, &size) in subscripts.zip(sizes) {
        let index = operators::int(subscript)?;
        if index as u32 >= size {
            return Err(out_of_range(what, index, size));
        }
        flat = flat * size as usize + index as usize;
    }
    Ok(flat)
}

#[cold]
fn cannot_index(base: Value) -> Fault {
    if base.is_empty() {
        ErrorKind::Uninitialized.because("this array's DIM has not run")
    } else {
        mismatch(base, "an array or a string")
    }
}

#[cold]
fn wrong_rank(what: &str, given: usize, needed: usize) -> Fault {
    let cause = format!("the number of subscripts is {given}, but this {what} needs {needed}");
    ErrorKind::Syntax.because(cause)
}

#[cold]
fn out_of_range(what: &str, index: i32, size: u32) -> Fault {
    ErrorKind::SubscriptOutOfRange.because(match size {
        0 => format!("the subscript is {index}, but the {what} is empty"),
        _ => format!("the subscript is {index}, but must be from 0 to {}", size - 1),
    })
}

impl<H: Host> Cpu<'_, H> {
    #[inline(always)]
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

    /// The element takes over the caller's count on `value`.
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
        let moved = heap.text(base).len();
        let given = heap.text(value).len();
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
        subscripts: [impl Into<Value>; RANK],
    ) -> Fault {
        let found = locate(&self.memory.heap, array, subscripts.into_iter().map(Into::into));
        found.err().unwrap_or_else(|| mismatch(array, "an array"))
    }

    /// Finds an element to write, first copying its array if a snapshot shares it.
    #[cold]
    pub(super) fn unshare_element<const RANK: usize>(
        &mut self,
        array: Value,
        subscripts: [impl Into<Value>; RANK],
    ) -> Outcome<&mut Value> {
        let index = locate(&self.memory.heap, array, subscripts.into_iter().map(Into::into))?;
        Ok(&mut self.memory.heap.items_mut(array)[index])
    }

    #[inline(never)]
    pub(super) fn get(
        &mut self,
        element: &Subscripted,
        rank: u8,
        after: AfterRead,
        regs: &Registers,
    ) -> Outcome<Value> {
        let base = regs[element.base];
        let value = match element.subscripts[..rank.into()] {
            // The usual case, such as a character of a string, is compiled without the loop.
            [only] => self.get_element(base, [regs[only]].into_iter())?,
            ref several => self.get_element(base, several.iter().map(|&reg| regs[reg]))?,
        };
        if after == AfterRead::Consume {
            self.consume(element.base, regs);
        }
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn set(
        &mut self,
        element: &Subscripted,
        rank: u8,
        from: Reg,
        regs: &Registers,
    ) -> Outcome {
        let value = self.take(from, regs);
        let subscripts = element.subscripts[..rank.into()].iter().map(|&reg| regs[reg]);
        self.set_element(regs[element.base], subscripts, value)?;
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
}
