//! ARYOP and RINGCOPY.

use super::{Samples, illegal, real};
use crate::basic::{Call, Heap, Outcome, Value};

/// Elements are handled this many at a time, so that each loop is a simple one.
const BATCH: usize = 64;

pub fn operate(call: &mut Call) -> Outcome {
    let result = call.numeric_array(1)?;
    let length = call.heap.array(result).items().len();
    let operands = &call.arguments()[2..];
    for (index, operand) in (2..).zip(operands) {
        if !operand.is_number()
            && call.heap.array(call.numeric_array(index)?).items().is_empty()
            && length > 0
        {
            return Err(illegal(format!("{} is an empty array", call.argument_name(index))));
        }
    }
    let operation = call.int_in(0, 0..=6)?;
    if (operation >= 4) != (operands.len() == 3) {
        return Err(illegal("p3 is needed by operations 4 to 6, and by no other"));
    }
    call.charge(60 + length * operands.len());

    let mut batches = [[0.0; BATCH]; 3];
    for start in (0..length).step_by(BATCH) {
        let count = BATCH.min(length - start);
        for (batch, &operand) in batches.iter_mut().zip(operands) {
            gather(call.heap, operand, start, &mut batch[..count]);
        }
        match operation {
            0 => combine(&mut batches, count, |a, b, _| a + b),
            1 => combine(&mut batches, count, |a, b, _| a - b),
            2 => combine(&mut batches, count, |a, b, _| a * b),
            3 => combine(&mut batches, count, |a, b, _| a / b),
            4 => combine(&mut batches, count, |a, b, c| a * b + c),
            5 => combine(&mut batches, count, |a, b, c| a * c + b * (1.0 - c)),
            _ => combine(&mut batches, count, |a, low, high| match a {
                a if a < low => low,
                a if a > high => high,
                a => a,
            }),
        }
        call.heap.store_numbers(result, start, batches[0][..count].iter().copied());
    }
    Ok(())
}

/// Fills `batch` with a number, or from element `start` of an array that repeats.
fn gather(heap: &Heap, operand: Value, start: usize, batch: &mut [f64]) {
    if let Some(number) = operand.to_real() {
        return batch.fill(number);
    }
    let items = heap.array(operand).items();
    match items.get(start..start + batch.len()) {
        Some(items) => copy_reals(items.iter(), batch),
        None => copy_reals(items[start % items.len()..].iter().chain(items.iter().cycle()), batch),
    }
}

#[inline]
fn copy_reals<'a>(items: impl Iterator<Item = &'a Value>, batch: &mut [f64]) {
    for (slot, item) in batch.iter_mut().zip(items) {
        *slot = real(item);
    }
}

/// Leaves the results in the first batch.
#[inline]
fn combine(
    [a, b, c]: &mut [[f64; BATCH]; 3],
    count: usize,
    operation: impl Fn(f64, f64, f64) -> f64,
) {
    for index in 0..count.min(BATCH) {
        a[index] = operation(a[index], b[index], c[index]);
    }
}

pub fn copy_to_ring(call: &mut Call) -> Outcome {
    let (ring, source) = Samples::read_pair(call, 0, 2)?;
    let position = call.size(1)?;
    let from = if call.count() == 5 { call.size(3)?.min(source.length) } else { 0 };
    let wanted = if call.count() > 3 { call.size(call.count() - 1)? } else { usize::MAX };
    let count = wanted.min(source.length - from);
    if ring.length == 0 {
        return Err(illegal("ring is an empty array"));
    }
    // Whatever a later lap would overwrite is skipped.
    let skipped = count.saturating_sub(ring.length);
    let start = (position + skipped) % ring.length;
    for channel in 0..ring.channels {
        let samples = source.take(call, channel, from + skipped, count - skipped);
        let (to_end, wrapped) = samples.split_at(samples.len().min(ring.length - start));
        call.heap.store_numbers(ring.array, channel * ring.length + start, to_end.iter().copied());
        call.heap.store_numbers(ring.array, channel * ring.length, wrapped.iter().copied());
        call.charge(60 + 2 * samples.len());
    }
    call.give(((position + count) % ring.length) as i32)
}
