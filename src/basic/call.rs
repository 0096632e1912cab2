//! What a builtin sees of the program that calls it.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::error::{ErrorKind, Fault, Outcome};
use super::heap::Heap;
use super::names::{Callable, DataCursor, LabelScope, Names, Symbol};
use super::source::{Location, units};
use super::table::{Entry, QuickBehaviour};
use super::tree::Datum;
use super::value::{Type, Value};

/// The parts of the VM that a builtin may ask about.
pub(super) trait Caller {
    fn names(&self) -> Names<'_>;
    fn call_stack(&self) -> Vec<Location>;
    fn is_direct(&self) -> bool;
    /// Whether the string `name` names a DEF or a builtin.
    fn routine_exists(&self, heap: &mut Heap, name: Value) -> bool;
}

/// What the VM does once a builtin returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AfterCall {
    Continue,
    Sleep(u32),
    Retry,
}

/// A builtin that waits for the player is called again in each frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempt {
    First,
    Retry,
}

/// One call of a builtin. Arguments are numbered from 0, and reading one checks its kind.
pub struct Call<'a> {
    pub heap: &'a mut Heap,
    /// The place of the next READ.
    pub read_position: &'a mut DataCursor,
    pub(super) entry: &'a Entry,
    pub(super) caller: &'a dyn Caller,
    pub(super) arguments: &'a [Value],
    /// The first result goes last, as in the VM's registers.
    pub(super) results: &'a mut [Value],
    /// How many of the results have not been given yet.
    pub(super) owed: usize,
    pub(super) fuel: i64,
    pub(super) flow: AfterCall,
    pub(super) attempt: Attempt,
}

impl<'a> Call<'a> {
    /// How many arguments there are, empty ones included.
    #[inline]
    pub fn count(&self) -> usize {
        self.arguments.len()
    }

    /// How many results are asked for: 1 for a function, or one for each place after OUT.
    #[inline]
    pub fn results(&self) -> usize {
        self.results.len()
    }

    /// Fails with error 4 unless a form has these counts. For a builtin declared with `any_counts`.
    pub fn check_counts(&self) -> Outcome {
        if self.entry.shape(self.count(), self.results()).is_some() {
            return Ok(());
        }
        Err(self.entry.count_fault(ErrorKind::IllegalFunctionCall, self.count(), self.results()))
    }

    pub fn arguments(&self) -> &'a [Value] {
        self.arguments
    }

    /// The argument as it is; Empty if it is absent.
    #[inline]
    pub fn value(&self, index: usize) -> Value {
        self.arguments.get(index).copied().unwrap_or(Value::EMPTY)
    }

    /// Whether the argument is present and not empty.
    #[inline]
    pub fn has(&self, index: usize) -> bool {
        !self.value(index).is_empty()
    }

    /// Reads an argument that may be absent or empty: `call.optional(1, Call::real)?`.
    #[inline]
    pub fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce(&Self, usize) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        self.has(index).then(|| read(self, index)).transpose()
    }

    #[inline]
    pub fn real(&self, index: usize) -> Outcome<f64> {
        self.value(index).to_real().ok_or_else(|| self.mismatch(index, "a number"))
    }

    /// A Real is truncated, and saturates.
    #[inline]
    pub fn int(&self, index: usize) -> Outcome<i32> {
        self.value(index).to_int().ok_or_else(|| self.mismatch(index, "a number"))
    }

    #[inline]
    pub fn int_or(&self, index: usize, default: i32) -> Outcome<i32> {
        if self.has(index) { self.int(index) } else { Ok(default) }
    }

    /// Outside `range`: error 10.
    #[inline]
    pub fn int_in(&self, index: usize, range: RangeInclusive<i32>) -> Outcome<i32> {
        let value = self.int(index)?;
        if range.contains(&value) { Ok(value) } else { Err(self.outside(index, range)) }
    }

    #[inline]
    pub fn int_in_or(
        &self,
        index: usize,
        range: RangeInclusive<i32>,
        default: i32,
    ) -> Outcome<i32> {
        if self.has(index) { self.int_in(index, range) } else { Ok(default) }
    }

    /// A number from 0 up to `limit - 1`; otherwise error 10.
    #[inline]
    pub fn index_below(&self, index: usize, limit: usize) -> Outcome<usize> {
        Ok(self.int_in(index, 0..=i32::try_from(limit).map_or(i32::MAX, |limit| limit - 1))?
            as usize)
    }

    /// A number that is not negative; otherwise error 10.
    #[inline]
    pub fn size(&self, index: usize) -> Outcome<usize> {
        self.index_below(index, usize::MAX)
    }

    #[inline]
    pub fn text(&self, index: usize) -> Outcome<&[u16]> {
        let value = self.value(index);
        if value.is_text() {
            Ok(self.heap.text(value))
        } else {
            Err(self.mismatch(index, "a string"))
        }
    }

    /// A string as Rust text, in which a lone surrogate becomes U+FFFD.
    pub fn string(&self, index: usize) -> Outcome<String> {
        self.text(index).map(String::from_utf16_lossy)
    }

    /// The handle of an array of any type, for use with [`heap`](Self::heap).
    pub fn array(&self, index: usize) -> Outcome<Value> {
        let value = self.value(index);
        if value.is_array() { Ok(value) } else { Err(self.mismatch(index, "an array")) }
    }

    pub fn numeric_array(&self, index: usize) -> Outcome<Value> {
        let value = self.value(index);
        let is_numeric = matches!(value.ty(), Type::IntArray | Type::RealArray);
        if is_numeric { Ok(value) } else { Err(self.mismatch(index, "a numeric array")) }
    }

    /// The argument's name in the form that is being called.
    pub fn argument_name(&self, index: usize) -> String {
        let shape = self.entry.shape(self.count(), self.results());
        let name = shape.and_then(|shape| shape.arguments.get(index));
        name.map_or_else(|| format!("argument {}", index + 1), |name| name.to_string())
    }

    /// Error 8, for an argument that is not `wanted` ("a number").
    #[cold]
    pub fn mismatch(&self, index: usize, wanted: &str) -> Fault {
        let name = self.argument_name(index);
        let got = self.value(index).describe();
        ErrorKind::TypeMismatch.because(format!("{name} must be {wanted}, but is {got}"))
    }

    /// An error for a numeric argument that is not `wanted` ("8 or 16").
    #[cold]
    pub fn bad_number(&self, kind: ErrorKind, index: usize, wanted: &str) -> Fault {
        let got = super::number::general(self.value(index));
        kind.because(format!("{} must be {wanted}, but is {got}", self.argument_name(index)))
    }

    #[cold]
    fn outside(&self, index: usize, range: RangeInclusive<i32>) -> Fault {
        let wanted = match range.into_inner() {
            (low, high) if low > high => "in a range that is empty here".into(),
            (low, i32::MAX) => format!("at least {low}"),
            (low, high) => format!("from {low} to {high}"),
        };
        self.bad_number(ErrorKind::OutOfRange, index, &wanted)
    }

    /// Gives the next result. For a string or array, the result takes over the caller's count on it.
    /// Results beyond those asked for are dropped.
    #[inline]
    pub fn give(&mut self, value: impl Into<Value>) -> Outcome {
        match self.results.get_mut(self.owed.wrapping_sub(1)) {
            Some(result) => {
                *result = value.into();
                self.owed -= 1;
            }
            None => self.heap.release(value.into()),
        }
        Ok(())
    }

    pub fn give_all(&mut self, values: impl IntoIterator<Item = impl Into<Value>>) -> Outcome {
        values.into_iter().try_for_each(|value| self.give(value))
    }

    /// Gives a new string, and charges for its length.
    #[inline]
    pub fn give_text(&mut self, text: &[u16]) -> Outcome {
        self.charge(super::work::for_text(text.len()));
        let text = self.heap.new_text(text)?;
        self.give(text)
    }

    pub fn give_str(&mut self, text: &str) -> Outcome {
        self.give_text(&units(text))
    }

    /// Has a builtin's quick behaviour do the work and give the results, once the arguments have been checked.
    pub fn finish_with<H>(&mut self, host: &mut H, behaviour: QuickBehaviour<H>) -> Outcome {
        behaviour(host, self.arguments, self.results)
            .ok_or_else(|| ErrorKind::IllegalFunctionCall.because("an argument is wrong"))?;
        self.owed = 0;
        Ok(())
    }

    /// Charges work beyond what every call costs. One unit is about a nanosecond on a desktop PC.
    #[inline]
    pub fn charge(&mut self, work: usize) {
        self.fuel -= work.min(u32::MAX as usize) as i64;
    }

    /// How much of this frame's budget is left; negative once it is overrun.
    pub fn work_left(&self) -> i64 {
        self.fuel
    }

    /// Ends the frame. The program goes on `frames` frames later.
    pub fn sleep(&mut self, frames: u32) {
        self.flow = if frames == 0 { AfterCall::Continue } else { AfterCall::Sleep(frames) };
    }

    /// Gives nothing, ends the frame, and has this call made again in the next one.
    pub fn retry_next_frame(&mut self) -> Outcome {
        self.flow = AfterCall::Retry;
        Ok(())
    }

    /// Whether this call is being made again after [`retry_next_frame`](Self::retry_next_frame).
    pub fn is_retry(&self) -> bool {
        self.attempt == Attempt::Retry
    }

    /// The slot whose code is running.
    pub fn slot(&self) -> usize {
        self.caller.names().from.slot
    }

    /// Whether the call was typed at the prompt.
    pub fn is_direct(&self) -> bool {
        self.caller.is_direct()
    }

    /// This call's place, then that of each pending call, innermost first.
    pub fn call_stack(&self) -> Vec<Location> {
        self.caller.call_stack()
    }

    fn symbol(&mut self, index: usize) -> Outcome<Symbol> {
        self.charge(super::work::for_name(self.text(index)?.len()));
        self.text(index).map(Symbol::new)
    }

    /// The DATA after the label that an argument names, found as RESTORE does (errors 8, 34 and 14).
    pub fn data_at(&mut self, index: usize) -> Outcome<DataCursor> {
        let symbol = self.symbol(index)?;
        self.caller.names().data_at(&symbol)
    }

    /// The item at `cursor`, which moves on. Past the end: error 13.
    pub fn read_datum(&mut self, cursor: &mut DataCursor) -> Outcome<Datum> {
        self.charge(4);
        self.caller.names().read(cursor).cloned()
    }

    /// As [`read_datum`](Self::read_datum); a string is error 8.
    pub fn read_number(&mut self, cursor: &mut DataCursor) -> Outcome<f64> {
        match self.read_datum(cursor)? {
            Datum::Number(value) => Ok(value.to_real().unwrap_or(0.0)),
            Datum::Text(_) => {
                let cause = "the DATA holds a string where a number is needed";
                Err(ErrorKind::TypeMismatch.because(cause))
            }
        }
    }

    /// The full name of the label or DEF that an argument names, to be kept as a callback. Not found: error 4.
    pub fn callback(&mut self, index: usize) -> Outcome<Rc<str>> {
        let mut symbol = self.symbol(index)?;
        let names = self.caller.names();
        let slot = *symbol.slot.get_or_insert(names.from.slot);
        if names.label(&symbol, LabelScope::OwnRoutineOrMain).is_ok()
            || matches!(names.routine(Some(slot), &symbol.name), Some(Callable::Def(_)))
        {
            Ok(format!("{slot}:{}", symbol.name).into())
        } else {
            Err(ErrorKind::IllegalFunctionCall
                .because(format!("there is no label or DEF \"{:.40}\"", symbol.name)))
        }
    }

    pub fn label_exists(&mut self, index: usize, scope: LabelScope) -> Outcome<bool> {
        let symbol = self.symbol(index)?;
        Ok(self.caller.names().label(&symbol, scope).is_ok())
    }

    pub fn routine_exists(&mut self, index: usize) -> Outcome<bool> {
        self.charge(super::work::for_name(self.text(index)?.len()));
        let name = self.value(index);
        Ok(self.caller.routine_exists(self.heap, name))
    }

    pub fn variable_exists(&mut self, index: usize) -> Outcome<bool> {
        let symbol = self.symbol(index)?;
        Ok(self.caller.names().variable(&symbol).is_some())
    }
}
