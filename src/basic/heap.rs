//! Strings and arrays, addressed by counted handles so that the whole heap can be cloned.

use std::ops::Range;

use super::buffer::CowBuffer;
use super::error::{ErrorKind, Outcome};
use super::value::{Type, Value};
use crate::footprint::Footprint;
use crate::wording::capped_size;

/// The bytes that a 3DS has free for strings and arrays.
pub const MEMORY: usize = 8_327_164;
/// A freed string keeps a buffer up to this long for the next one.
const RECYCLED_UNITS: usize = 512;
/// With more strings than this, only short buffers are recycled. Otherwise every `""` might end up
/// holding a long one.
const MANY_TEXTS: usize = 1 << 14;
const RECYCLED_UNITS_AMONG_MANY: usize = 32;

#[derive(Clone, Default)]
struct Text {
    holders: u32,
    /// CALL's and CHKCALL's cache of the DEF that this string names. It is reset to 0 when the string changes.
    callee: u64,
    units: CowBuffer<u16>,
}

/// The alignment makes its size a power of two, so that one shift finds it in the heap's table.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Array {
    holders: u32,
    rank: u32,
    sizes: [u32; 4],
    /// The length if it has one dimension, and otherwise 0. So one test checks both a subscript and
    /// the number of subscripts.
    list_length: u32,
    /// In the same way, the size of the second dimension if it has two.
    row_length: u32,
    items: CowBuffer<Value>,
}

impl Array {
    #[inline(always)]
    fn set_sizes(&mut self, sizes: &[u32]) {
        self.rank = sizes.len() as u32;
        self.sizes[..sizes.len()].copy_from_slice(sizes);
        self.list_length = if let [length] = *sizes { length } else { 0 };
        self.row_length = if let [_, columns] = *sizes { columns } else { 0 };
    }

    /// The place of an element among the items, if it has one or two subscripts and they are right.
    #[inline(always)]
    fn flat_index<const RANK: usize>(&self, subscripts: [u32; RANK]) -> Option<u32> {
        match subscripts[..] {
            [index] if index < self.list_length => Some(index),
            [row, column] if row < self.sizes[0] && column < self.row_length => {
                Some(row * self.row_length + column)
            }
            _ => None,
        }
    }

    /// The size of each dimension, in DIM's order.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes[..self.rank as usize]
    }

    /// Every element, the last subscript varying fastest.
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    /// The elements of a numeric array as Reals, which hold every Integer exactly.
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = f64> + Clone + '_ {
        self.items.iter().map(|item| item.to_real().unwrap_or(0.0))
    }
}

/// Methods that take a string or an array expect a live handle of that kind.
#[derive(Clone, Default)]
pub struct Heap {
    texts: Vec<Text>,
    arrays: Vec<Array>,
    free_texts: Vec<u32>,
    free_arrays: Vec<u32>,
    used_bytes: usize,
}

fn element_bytes(array: Type) -> usize {
    if array == Type::RealArray { 8 } else { 4 }
}

impl Heap {
    pub fn free_bytes(&self) -> usize {
        MEMORY - self.used_bytes
    }

    /// Fails if `bytes` more would not fit. Ask before building anything large.
    #[inline]
    pub fn check_room(&self, bytes: usize) -> Outcome {
        if bytes <= self.free_bytes() { Ok(()) } else { Err(self.out_of_memory(bytes)) }
    }

    #[cold]
    fn out_of_memory(&self, bytes: usize) -> super::Fault {
        let bytes = capped_size(bytes);
        ErrorKind::OutOfMemory
            .because(format!("this needs {bytes} bytes, and {} are free", self.free_bytes()))
    }

    #[inline]
    fn recount(&mut self, old_bytes: usize, new_bytes: usize) -> Outcome {
        self.check_room(new_bytes.saturating_sub(old_bytes))?;
        self.used_bytes = self.used_bytes + new_bytes - old_bytes;
        Ok(())
    }

    /// Counts one more holder of `value`.
    #[inline(always)]
    pub fn retain(&mut self, value: Value) -> Value {
        if value.is_array() {
            self.arrays[value.index()].holders += 1;
        } else if value.is_handle() {
            self.retain_text(value);
        }
        value
    }

    #[inline(always)]
    pub(super) fn retain_text(&mut self, text: Value) -> Value {
        self.texts[text.index()].holders += 1;
        text
    }

    pub(super) fn text_holders(&self, text: Value) -> u32 {
        self.texts[text.index()].holders
    }

    /// Counts one holder fewer, and frees the string or array if that was the last.
    #[inline(always)]
    pub fn release(&mut self, value: Value) {
        if value.is_array() {
            let array = &mut self.arrays[value.index()];
            array.holders -= 1;
            if array.holders == 0 {
                self.free_array(value);
            }
        } else if value.is_handle() {
            self.release_text(value);
        }
    }

    #[inline]
    pub fn release_all(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.release(value);
        }
    }

    #[inline(always)]
    fn release_text(&mut self, value: Value) {
        let text = &mut self.texts[value.index()];
        text.holders -= 1;
        if text.holders == 0 {
            self.free_text(value.index());
        }
    }

    #[inline(never)]
    fn free_text(&mut self, index: usize) {
        let among_many = self.texts.len() > MANY_TEXTS;
        let text = &mut self.texts[index];
        self.used_bytes -= 2 * text.units.len();
        text.callee = 0;
        text.units.clear();
        if text.units.capacity() > RECYCLED_UNITS_AMONG_MANY {
            let most = if among_many { RECYCLED_UNITS_AMONG_MANY } else { RECYCLED_UNITS };
            text.units.free_beyond(most);
        }
        self.free_texts.push(index as u32);
    }

    #[inline(never)]
    fn free_array(&mut self, value: Value) {
        let array = std::mem::take(&mut self.arrays[value.index()]);
        self.used_bytes -= array.items.len() * element_bytes(value.ty());
        if value.ty() == Type::TextArray {
            for &item in array.items.iter() {
                self.release_text(item);
            }
        }
        self.free_arrays.push(value.index() as u32);
    }

    #[inline(always)]
    pub fn text(&self, text: Value) -> &[u16] {
        &self.texts[text.index()].units
    }

    /// A new `""`, which the caller holds.
    #[inline(always)]
    pub fn empty_text(&mut self) -> Value {
        let index = self.free_texts.pop().map_or(self.texts.len(), |index| index as usize);
        if index == self.texts.len() {
            self.texts.push(Text::default());
        }
        self.texts[index].holders = 1;
        Value::handle(Type::Text, index)
    }

    #[inline(always)]
    pub fn new_text(&mut self, units: &[u16]) -> Outcome<Value> {
        self.recount(0, 2 * units.len())?;
        let text = self.empty_text();
        self.texts[text.index()].units.extend(units);
        Ok(text)
    }

    /// A new string made of part of another.
    #[inline]
    pub fn new_text_from(&mut self, source: Value, range: Range<usize>) -> Outcome<Value> {
        self.check_room(2 * range.len())?;
        let text = self.empty_text();
        self.append_part(text, source, range)?;
        Ok(text)
    }

    /// Appends all of `source` to `text`, in place.
    pub fn append(&mut self, text: Value, source: Value) -> Outcome {
        self.append_part(text, source, 0..self.text(source).len())
    }

    #[inline]
    fn append_part(&mut self, text: Value, source: Value, range: Range<usize>) -> Outcome {
        self.recount(0, 2 * range.len())?;
        self.texts[text.index()].callee = 0;
        if let Ok([text, source]) = self.texts.get_disjoint_mut([text.index(), source.index()]) {
            text.units.extend(&source.units[range]);
        } else {
            let units = &mut self.texts[text.index()].units;
            units.extend(&units.clone()[range]);
        }
        Ok(())
    }

    /// Replaces part of a string in place, so that every holder sees the change.
    pub fn splice_text(&mut self, text: Value, range: Range<usize>, units: &[u16]) -> Outcome {
        self.recount(2 * range.len(), 2 * units.len())?;
        let text = &mut self.texts[text.index()];
        text.callee = 0;
        text.units.splice(range, units);
        Ok(())
    }

    pub(super) fn has_one_holder(&self, text: Value) -> bool {
        self.texts[text.index()].holders == 1
    }

    #[inline]
    pub(super) fn callee_memo(&mut self, text: Value) -> &mut u64 {
        &mut self.texts[text.index()].callee
    }

    #[inline]
    pub fn array(&self, array: Value) -> &Array {
        &self.arrays[array.index()]
    }

    /// An element of an array of one or two dimensions. There is none in Empty, or at wrong subscripts.
    #[inline(always)]
    pub(super) fn element<const RANK: usize>(
        &self,
        array: Value,
        subscripts: [u32; RANK],
    ) -> Option<Value> {
        let array = self.arrays.get(array.index())?;
        array.items.at(array.flat_index(subscripts)?)
    }

    /// As [`element`](Self::element), to be written. There is none while a snapshot shares the array.
    #[inline(always)]
    pub(super) fn unshared_element<const RANK: usize>(
        &mut self,
        array: Value,
        subscripts: [u32; RANK],
    ) -> Option<&mut Value> {
        let array = self.arrays.get_mut(array.index())?;
        array.items.at_unshared(array.flat_index(subscripts)?)
    }

    /// The length of a string, or the number of elements of an array.
    #[inline(always)]
    pub fn len(&self, value: Value) -> usize {
        if value.is_array() {
            self.array(value).items.len()
        } else {
            self.texts[value.index()].units.len()
        }
    }

    /// A new array of zeros or of separate `""`s, which the caller holds.
    pub fn new_array(&mut self, ty: Type, sizes: &[u32]) -> Outcome<Value> {
        // Array 0 stays without a rank, so that indexing Empty misses every fast path.
        self.arrays.resize_with(self.arrays.len().max(1), Array::default);
        let index = self.free_arrays.pop().map_or(self.arrays.len(), |index| index as usize);
        if index == self.arrays.len() {
            self.arrays.push(Array::default());
        }
        self.arrays[index].holders = 1;
        let array = Value::handle(ty, index);
        if let Err(fault) = self.reshape(array, sizes) {
            self.release(array);
            return Err(fault);
        }
        Ok(array)
    }

    /// Gives the array 1 to 4 new sizes. Elements keep their flat places; new ones are 0 or `""`.
    pub fn reshape(&mut self, array: Value, sizes: &[u32]) -> Outcome {
        let len = sizes.iter().fold(1usize, |len, &size| len.saturating_mul(size as usize));
        let old_len = self.array(array).items.len();
        let added = len.saturating_sub(old_len);
        self.check_room(added.saturating_mul(element_bytes(array.ty())))?;
        let mut blanks = CowBuffer::filled(Value::int(0), added);
        match array.ty() {
            Type::TextArray => blanks.items_mut().fill_with(|| self.empty_text()),
            Type::RealArray => blanks.items_mut().fill(0.0.into()),
            _ => {}
        }
        if old_len == 0 {
            self.used_bytes += added * element_bytes(array.ty());
            self.arrays[array.index()].items = blanks;
        } else {
            self.splice_items(array, len.min(old_len)..old_len, &blanks)?;
        }
        self.arrays[array.index()].set_sizes(sizes);
        Ok(())
    }

    /// Grows a one-dimensional array to at least `len` elements. Any other that is too short is error 31.
    pub fn grow_to(&mut self, array: Value, len: usize) -> Outcome {
        let has = self.array(array).items.len();
        let rank = self.array(array).rank;
        if has >= len {
            Ok(())
        } else if rank == 1 {
            self.reshape(array, &[u32::try_from(len).unwrap_or(u32::MAX)])
        } else {
            let len = capped_size(len);
            Err(ErrorKind::SubscriptOutOfRange
                .because(format!("the array has {has} elements, and {len} are needed")))
        }
    }

    /// Replaces elements of a one-dimensional array, taking over the hold on `items`, which are of its element type.
    #[inline]
    pub fn splice_items(&mut self, array: Value, range: Range<usize>, items: &[Value]) -> Outcome {
        let bytes = element_bytes(array.ty());
        self.recount(range.len() * bytes, items.len() * bytes)?;
        if array.ty() == Type::TextArray {
            for index in range.clone() {
                self.release_text(self.array(array).items[index]);
            }
        }
        let array = &mut self.arrays[array.index()];
        array.items.splice(range, items);
        array.set_sizes(&[array.items.len() as u32]);
        Ok(())
    }

    /// The elements, to be reordered, or overwritten with numbers of the element type.
    pub fn items_mut(&mut self, array: Value) -> &mut [Value] {
        self.arrays[array.index()].items.items_mut()
    }

    /// Overwrites a numeric array from `start` on, as far as it goes. Integers saturate.
    pub fn store_numbers(
        &mut self,
        array: Value,
        start: usize,
        numbers: impl IntoIterator<Item = f64>,
    ) {
        let ty = array.ty().element().unwrap_or(Type::Real);
        for (item, number) in self.items_mut(array).iter_mut().skip(start).zip(numbers) {
            *item = Value::number_as(ty, number);
        }
    }

    /// Overwrites one element, taking over the hold on `item`, which is of its type.
    pub fn store(&mut self, array: Value, index: usize, item: Value) {
        let old = std::mem::replace(&mut self.items_mut(array)[index], item);
        self.release(old);
    }

    pub(super) fn measure(&self, footprint: &mut Footprint) {
        let tables = size_of_val(&self.texts[..]) + size_of_val(&self.arrays[..]);
        footprint.own(tables + 4 * self.free_texts.len());
        for text in &self.texts {
            text.units.measure(footprint);
        }
        for array in &self.arrays {
            array.items.measure(footprint);
        }
    }
}
