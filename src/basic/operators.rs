//! What operators and assignment do to values of any type. Typed instructions are shortcuts to this.

use std::cmp::Ordering;

use super::error::{ErrorKind, Fault, Outcome};
use super::number;
use super::tree::{Operator, Unary};
use super::value::{Type, Value};

/// The error for `value` standing where `wanted` ("a number") is needed.
#[cold]
pub(super) fn mismatch(value: Value, wanted: &str) -> Fault {
    if value.is_empty() {
        ErrorKind::Uninitialized.because(format!("{wanted} is needed, but this has no value yet"))
    } else {
        ErrorKind::TypeMismatch
            .because(format!("{wanted} is needed, but this is {}", value.describe()))
    }
}

#[cold]
pub(super) fn divide_by_zero() -> Fault {
    ErrorKind::DivideByZero.because("the divisor is 0")
}

#[inline(always)]
pub(super) fn real(value: Value) -> Outcome<f64> {
    value.to_real().ok_or_else(|| mismatch(value, "a number"))
}

#[inline(always)]
pub(super) fn int(value: Value) -> Outcome<i32> {
    value.to_int().ok_or_else(|| mismatch(value, "a number"))
}

/// A Real as an Integer variable stores it.
#[inline(always)]
pub(super) fn narrow(real: f64) -> Outcome<i32> {
    #[cold]
    fn overflow(real: f64) -> Fault {
        ErrorKind::Overflow
            .because(format!("{} does not fit in an Integer", number::general(real.into())))
    }
    if (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&real) {
        Ok(real as i32)
    } else {
        Err(overflow(real))
    }
}

/// `value` as it is stored in a place that now holds a `ty`.
#[inline(always)]
pub fn convert(value: Value, ty: Type) -> Outcome<Value> {
    match ty {
        Type::Int if value.is_int() => Ok(value),
        Type::Int => narrow(real(value)?).map(Value::int),
        Type::Real => real(value).map(Value::computed),
        Type::Text if !value.is_text() => Err(mismatch(value, "a string")),
        Type::IntArray | Type::RealArray | Type::TextArray if !value.is_array() => {
            Err(mismatch(value, "an array"))
        }
        _ if value.is_empty() => Err(mismatch(value, "a value")),
        _ => Ok(value),
    }
}

#[inline(always)]
pub(super) fn is_true(value: Value) -> Outcome<bool> {
    if value.is_text() { Ok(true) } else { real(value).map(|real| real != 0.0) }
}

pub(super) fn unary(operator: Unary, value: Value) -> Outcome<Value> {
    Ok(match operator {
        Unary::Negate if value.is_int() => Value::int(value.raw_int().wrapping_neg()),
        Unary::Negate => Value::computed(-real(value)?),
        Unary::Complement => Value::int(!int(value)?),
        Unary::Not => (!is_true(value)?).into(),
    })
}

#[inline(always)]
pub(super) fn shift_left(value: i32, count: i32) -> i32 {
    value.checked_shl(count as u32).unwrap_or(0)
}

#[inline(always)]
pub(super) fn shift_right(value: i32, count: i32) -> i32 {
    value >> (count as u32).min(31)
}

#[inline(always)]
pub(super) fn quotient(a: i32, b: i32) -> Outcome<i32> {
    if b == 0 { Err(divide_by_zero()) } else { Ok(a.wrapping_div(b)) }
}

#[inline(always)]
pub(super) fn remainder(a: i32, b: i32) -> Outcome<i32> {
    if b == 0 { Err(divide_by_zero()) } else { Ok(a.wrapping_rem(b)) }
}

#[inline(always)]
pub(super) fn ratio(a: f64, b: f64) -> Outcome<f64> {
    if b == 0.0 { Err(divide_by_zero()) } else { Ok(a / b) }
}

/// Whether a comparison holds for two values in this order; `None` means that one is NaN.
#[inline(always)]
pub(super) fn holds(comparison: Operator, order: Option<Ordering>) -> bool {
    match comparison {
        Operator::Equal => order == Some(Ordering::Equal),
        Operator::Less => order == Some(Ordering::Less),
        Operator::Greater => order == Some(Ordering::Greater),
        Operator::LessOrEqual => order.is_some_and(Ordering::is_le),
        Operator::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        _ => order != Some(Ordering::Equal),
    }
}

/// Any operator whose left side is not a string.
#[inline(always)]
pub(super) fn arithmetic(operator: Operator, a: Value, b: Value) -> Outcome<Value> {
    let both_int = a.is_int() && b.is_int();
    Ok(match operator {
        Operator::Add if both_int => Value::int(a.raw_int().wrapping_add(b.raw_int())),
        Operator::Subtract if both_int => Value::int(a.raw_int().wrapping_sub(b.raw_int())),
        Operator::Multiply if both_int => Value::int(a.raw_int().wrapping_mul(b.raw_int())),
        Operator::Add => Value::computed(real(a)? + real(b)?),
        Operator::Subtract => Value::computed(real(a)? - real(b)?),
        Operator::Multiply => Value::computed(real(a)? * real(b)?),
        Operator::Divide => Value::computed(ratio(real(a)?, real(b)?)?),
        Operator::Div => quotient(int(a)?, int(b)?)?.into(),
        Operator::Mod => remainder(int(a)?, int(b)?)?.into(),
        Operator::And => (int(a)? & int(b)?).into(),
        Operator::Or => (int(a)? | int(b)?).into(),
        Operator::Xor => (int(a)? ^ int(b)?).into(),
        Operator::ShiftLeft => shift_left(int(a)?, int(b)?).into(),
        Operator::ShiftRight => shift_right(int(a)?, int(b)?).into(),
        comparison => holds(comparison, real(a)?.partial_cmp(&real(b)?)).into(),
    })
}

/// An operator on two constants. Unlike at run time, Integers that overflow give a Real.
pub(super) fn fold(operator: Operator, a: Value, b: Value) -> Option<Value> {
    let value = arithmetic(operator, a, b).ok()?;
    if !matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply) {
        return Some(value);
    }
    let exact = arithmetic(operator, a.to_real()?.into(), b).ok()?;
    Some(if exact.to_real() == value.to_real() { value } else { exact })
}
