//! BIQUAD, and BQPARAM's filters from Robert Bristow-Johnson's Audio EQ Cookbook.

use std::f64::consts::{LN_2, TAU};

use super::{Samples, illegal, real};
use crate::basic::{Call, Outcome, Value};

const COEFFICIENTS: usize = 5;
/// Each channel's last two inputs and outputs.
const STATE: usize = 4;
const FILTER_LENGTH: usize = COEFFICIENTS + 2 * STATE;

fn filter_array(call: &Call, index: usize) -> Outcome<(Value, [f64; FILTER_LENGTH])> {
    let array = call.numeric_array(index)?;
    let items = call.heap.array(array).items().first_chunk();
    let items = items.ok_or_else(|| illegal("filter must have at least 13 elements"))?;
    Ok((array, items.each_ref().map(real)))
}

pub fn filter(call: &mut Call) -> Outcome {
    let (result, source) = Samples::read_pair(call, 0, 1)?;
    let (filter, elements) = filter_array(call, 2)?;
    if result.length < source.length {
        return Err(illegal("result is shorter than source"));
    }
    let [b0, b1, b2, a1, a2, ..] = elements;
    for channel in 0..source.channels {
        let state = COEFFICIENTS + channel * STATE;
        let [mut x1, mut x2, mut y1, mut y2] = std::array::from_fn(|at| elements[state + at]);
        let mut samples = source.take(call, channel, 0, source.length);
        for sample in &mut samples {
            let y = b0 * *sample + b1 * x1 + b2 * x2 - a1 * y1 - a2 * y2;
            x2 = x1;
            x1 = *sample;
            y2 = y1;
            // A dying tail would reach subnormal numbers, which processors handle very slowly.
            y1 = if y.abs() < 1e-200 { 0.0 } else { y };
            *sample = y1;
        }
        call.heap.store_numbers(result.array, channel * result.length, samples);
        call.heap.store_numbers(filter, state, [x1, x2, y1, y2]);
        call.charge(60 + 6 * source.length);
    }
    Ok(())
}

pub fn design(call: &mut Call) -> Outcome {
    let (filter, _) = filter_array(call, 0)?;
    let (rate, frequency, q) = (call.real(2)?, call.real(3)?, call.real(4)?);
    let gain = call.optional(5, Call::real)?.unwrap_or(0.0);
    let kind = call.int_in(1, 0..=7)?;
    if rate == 0.0 || q == 0.0 {
        return Err(illegal("neither rate nor q may be 0"));
    }
    let omega = TAU * frequency / rate;
    let (sin, cos) = libm::sincos(omega);
    let is_in_octaves = matches!(kind, 3 | 4 | 7);
    let alpha = if is_in_octaves {
        sin * libm::sinh(LN_2 / 2.0 * q * omega / sin)
    } else {
        sin / (2.0 * q)
    };
    let level = libm::pow(10.0, gain / 40.0);
    let poles = [1.0 + alpha, -2.0 * cos, 1.0 - alpha];
    let ([b0, b1, b2], [a0, a1, a2]) = match kind {
        0 => ([1.0 - alpha, -2.0 * cos, 1.0 + alpha], poles),
        1 => ([(1.0 - cos) / 2.0, 1.0 - cos, (1.0 - cos) / 2.0], poles),
        2 => ([(1.0 + cos) / 2.0, -(1.0 + cos), (1.0 + cos) / 2.0], poles),
        3 => ([alpha, 0.0, -alpha], poles),
        4 => ([1.0, -2.0 * cos, 1.0], poles),
        5 => shelf(level, cos, alpha, 1.0),
        6 => shelf(level, cos, alpha, -1.0),
        _ => (
            [1.0 + alpha * level, -2.0 * cos, 1.0 - alpha * level],
            [1.0 + alpha / level, -2.0 * cos, 1.0 - alpha / level],
        ),
    };
    call.heap.store_numbers(filter, 0, [b0, b1, b2, a1, a2].map(|term| term / a0));
    call.charge(150);
    Ok(())
}

/// A low shelf if `side` is 1. The high shelf, -1, is its mirror image in frequency.
fn shelf(level: f64, cos: f64, alpha: f64, side: f64) -> ([f64; 3], [f64; 3]) {
    let (more, less, cos, edge) =
        (level + 1.0, level - 1.0, side * cos, 2.0 * level.sqrt() * alpha);
    let zeros =
        [more - less * cos + edge, 2.0 * side * (less - more * cos), more - less * cos - edge];
    let poles =
        [more + less * cos + edge, -2.0 * side * (less + more * cos), more + less * cos - edge];
    (zeros.map(|term| level * term), poles)
}
