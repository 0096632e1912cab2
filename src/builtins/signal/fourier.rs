//! FFT, IFFT and their windows. Library transforms pick their instructions by processor, and so
//! would not give the same bits on each.

use std::f64::consts::TAU;

use super::{illegal, real};
use crate::basic::{Call, Outcome};

type Complex = (f64, f64);

/// The terms of each window: a constant, less one times cos θ, plus one times cos 2θ.
const WINDOWS: [[f64; 3]; 4] =
    [[1.0, 0.0, 0.0], [0.54, 0.46, 0.0], [0.5, 0.5, 0.0], [0.42, 0.5, 0.08]];

pub enum Direction {
    Forward,
    Inverse,
}

pub fn transform(call: &mut Call, direction: Direction) -> Outcome {
    let arrays =
        (0..call.count()).map(|index| call.numeric_array(index)).collect::<Outcome<Vec<_>>>()?;
    let items = |index: usize| call.heap.array(arrays[index]).items();
    let length = items(0).len();
    if !length.is_power_of_two() || (1..arrays.len()).any(|index| items(index).len() != length) {
        return Err(illegal("the arrays must all have the same length, a power of two"));
    }
    let sample = |at: usize| {
        let weight = if arrays.len() == 5 { real(&items(4)[at]) } else { 1.0 };
        (real(&items(2)[at]) * weight, real(&items(3)[at]) * weight)
    };
    let reversed = |at: usize| at.reverse_bits().unbounded_shr(usize::BITS - length.ilog2());
    let mut points: Vec<Complex> = (0..length).map(|at| sample(reversed(at))).collect();
    let (sign, scale) = match direction {
        Direction::Forward => (-1.0, 1.0),
        Direction::Inverse => (1.0, 1.0 / length as f64),
    };
    butterflies(&mut points, sign);
    call.heap.store_numbers(arrays[0], 0, points.iter().map(|point| point.0 * scale));
    call.heap.store_numbers(arrays[1], 0, points.iter().map(|point| point.1 * scale));
    call.charge(150 + length * (8 + 2 * length.ilog2() as usize));
    Ok(())
}

/// The radix-2 transform of points in bit-reversed order.
fn butterflies(points: &mut [Complex], sign: f64) {
    let length = points.len();
    let angle = |step: usize| libm::sincos(TAU * step as f64 / length as f64);
    let mut turns: Vec<Complex> =
        (0..length.div_ceil(4)).map(angle).map(|(sin, cos)| (cos, sign * sin)).collect();
    // The second quarter is the first turned by a right angle, which keeps that angle exact.
    for step in 0..length / 4 {
        turns.push((-sign * turns[step].1, sign * turns[step].0));
    }
    for half in (0..length.ilog2()).map(|stage| 1 << stage) {
        let stride = length / (2 * half);
        for block in points.chunks_exact_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            for (step, (even, odd)) in evens.iter_mut().zip(odds).enumerate() {
                let turn = turns[step * stride];
                let turned = (odd.0 * turn.0 - odd.1 * turn.1, odd.0 * turn.1 + odd.1 * turn.0);
                *odd = (even.0 - turned.0, even.1 - turned.1);
                *even = (even.0 + turned.0, even.1 + turned.1);
            }
        }
    }
}

pub fn fill_window(call: &mut Call) -> Outcome {
    let window = call.numeric_array(0)?;
    let [constant, first, second] = WINDOWS[call.index_below(1, WINDOWS.len())?];
    let length = call.heap.array(window).items().len();
    let weight = |at: usize| {
        let angle = TAU * at as f64 / length as f64;
        constant - first * libm::cos(angle) + second * libm::cos(2.0 * angle)
    };
    call.heap.store_numbers(window, 0, (0..length).map(weight));
    call.charge(24 * length);
    Ok(())
}
