//! Compares and copies values between the heaps of three machines.

use std::ops::Range;

use foldhash::HashMap;

use crate::basic::heap::Heap;
use crate::basic::value::{Type, Value};
use crate::merge::{Change, Clash, Effect};

/// What a variable or an element holds in each machine.
#[derive(Clone, Copy)]
pub(super) struct Versions {
    /// `None` if the old text had no such variable or element.
    pub base: Option<Value>,
    pub theirs: Value,
    pub ours: Value,
}

impl Versions {
    pub fn has_array(self) -> bool {
        self.theirs.is_array() || self.base.is_some_and(Value::is_array)
    }
}

/// A value with the heap that it lives in. Strings and arrays are equal if their contents are.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub heap: &'a Heap,
    pub value: Value,
}

impl<'a> Held<'a> {
    /// Whether it is what a variable holds before it is assigned.
    pub fn is_blank(self) -> bool {
        let Held { heap, value } = self;
        value.is_empty() || value.to_real() == Some(0.0) || value.is_text() && heap.len(value) == 0
    }

    /// Whether it is a string with characters, and has more than one holder.
    pub fn is_shared_text(self) -> bool {
        self.value.is_text() && !self.is_blank() && self.heap.text_holders(self.value) > 1
    }

    pub fn sizes(self) -> &'a [u32] {
        self.heap.array(self.value).sizes()
    }

    pub fn row_count(self) -> usize {
        self.sizes()[0] as usize
    }

    pub fn row_length(self) -> usize {
        self.sizes()[1..].iter().map(|&size| size as usize).product()
    }

    /// The indices of a row's elements.
    pub fn indices(self, row: usize) -> Range<usize> {
        let length = self.row_length();
        row * length..(row + 1) * length
    }

    /// It is empty beyond the array's end.
    pub fn row(self, row: usize) -> impl Iterator<Item = Held<'a>> {
        self.indices(row).filter_map(move |index| self.element(index))
    }

    pub fn has_same_row(self, other: Held, row: usize) -> bool {
        self.row(row).eq(other.row(row))
    }

    /// Whether it is a list that `earlier` has become by PUSH alone.
    pub fn has_grown_from(self, earlier: Held) -> bool {
        [self, earlier].iter().all(|list| list.sizes().len() == 1)
            && self.row_count() > earlier.row_count()
            && self.elements().zip(earlier.elements()).all(|(a, b)| a == b)
    }

    pub fn element(self, index: usize) -> Option<Held<'a>> {
        Some(Held { value: *self.heap.array(self.value).items().get(index)?, ..self })
    }

    pub fn elements(self) -> impl ExactSizeIterator<Item = Held<'a>> + DoubleEndedIterator {
        self.heap.array(self.value).items().iter().map(move |&value| Held { value, ..self })
    }
}

impl PartialEq for Held<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (self.value, other.value);
        if a.ty() != b.ty() {
            a.is_number() && a.to_real() == b.to_real()
        } else if a.is_text() {
            is_same(self.heap.text(a), other.heap.text(b))
        } else if a.ty() == Type::TextArray {
            self.sizes() == other.sizes() && self.elements().eq(other.elements())
        } else if a.is_array() {
            let (a, b) = (self.heap.array(a).items(), other.heap.array(b).items());
            self.sizes() == other.sizes() && is_same(a, b)
        } else {
            a == b
        }
    }
}

/// Copies of a machine share the strings and arrays that neither has changed.
fn is_same<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    std::ptr::eq(a, b) || a == b
}

pub(super) struct Heaps<'a> {
    pub ours: &'a mut Heap,
    change: Change<'a, Heap>,
    /// Our copy of each of their strings and arrays, so that what they share, we share.
    copies: HashMap<Value, Value>,
}

impl<'a> Heaps<'a> {
    pub fn new(ours: &'a mut Heap, change: Change<'a, Heap>) -> Heaps<'a> {
        Heaps { ours, change, copies: HashMap::default() }
    }

    pub fn in_base(&self, value: Value) -> Held<'a> {
        Held { heap: self.change.base, value }
    }

    pub fn in_theirs(&self, value: Value) -> Held<'a> {
        Held { heap: self.change.theirs, value }
    }

    pub fn in_ours(&self, value: Value) -> Held<'_> {
        Held { heap: self.ours, value }
    }

    pub fn is_as_in_base(&self, held: Held, base: Option<Value>) -> bool {
        base.map_or_else(|| held.is_blank(), |base| held == self.in_base(base))
    }

    /// Merges a value as a whole. Gives the value to put in place of ours, which the caller holds.
    pub fn merge(
        &mut self,
        versions: Versions,
        overrides_game: impl FnOnce() -> bool,
        effect: &mut Effect,
    ) -> Result<Option<Value>, Clash> {
        let theirs = self.in_theirs(versions.theirs);
        let ours = self.in_ours(versions.ours);
        // A new parameter has no value at all, so it needs even a 0.
        let is_new_parameter = versions.base.is_none() && ours.value.is_empty();
        if self.is_as_in_base(theirs, versions.base) && !is_new_parameter {
            return Ok(None);
        }
        let is_untouched = self.is_as_in_base(ours, versions.base);
        if ours != theirs && effect.take_if(is_untouched || overrides_game()) {
            self.copy(versions.theirs).map(Some)
        } else {
            Ok(None)
        }
    }

    /// One of their values as one of ours, which the caller holds.
    pub fn copy(&mut self, value: Value) -> Result<Value, Clash> {
        if !value.is_handle() {
            return Ok(value);
        }
        if let Some(&copy) = self.copies.get(&value) {
            return Ok(self.ours.retain(copy));
        }
        let copy = if value.is_text() {
            self.ours.new_text(self.change.theirs.text(value)).map_err(|_| Clash::OutOfMemory)?
        } else {
            self.copy_array(value)?
        };
        self.copies.insert(value, copy);
        Ok(copy)
    }

    /// Gives one of our arrays these sizes, and these items, which the caller held.
    pub fn refill(&mut self, array: Value, sizes: &[u32], items: Vec<Value>) -> Result<(), Clash> {
        self.ours.reshape(array, sizes).map_err(|_| Clash::OutOfMemory)?;
        for (index, item) in items.into_iter().enumerate() {
            self.ours.store(array, index, item);
        }
        Ok(())
    }

    fn copy_array(&mut self, value: Value) -> Result<Value, Clash> {
        let array = self.change.theirs.array(value);
        let copy =
            self.ours.new_array(value.ty(), array.sizes()).map_err(|_| Clash::OutOfMemory)?;
        for (index, &item) in array.items().iter().enumerate() {
            let item = self.copy(item)?;
            self.ours.store(copy, index, item);
        }
        Ok(copy)
    }
}
