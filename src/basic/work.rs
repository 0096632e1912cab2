//! What things cost. Time is counted in these units, so they are part of the replay format.
//!
//! A statement costs 1, plus 1 for each operand and operator that is written in it.

use super::value::Type;

/// A call of a DEF, and a GOSUB.
pub const CALL: u32 = 8;
/// Any call of a builtin.
pub const BUILTIN: u32 = 8;
/// SIN and its like, which have an instruction and so cost no call.
pub const REAL_FUNCTION: u32 = 16;
/// What a builtin charges beyond this counts as bulk work, which is cheaper at a 3DS's speeds.
pub const BULK: i64 = 48;

/// Making or copying this many elements of an array of this type.
#[inline]
pub fn for_elements(array: Type, count: usize) -> usize {
    if array == Type::TextArray { 24 * count } else { count / 2 }
}

/// Making or comparing a string of this length.
#[inline]
pub fn for_text(units: usize) -> usize {
    10 + units / 8
}

/// Finding a label, DEF or variable by a computed name of this length.
#[inline]
pub fn for_name(units: usize) -> usize {
    48 + units
}

/// USE or EXEC of a text of this length, while the slots hold `all_units` altogether.
pub fn for_compiling(units: usize, all_units: usize) -> usize {
    4000 + 48 * units + 16 * all_units
}

/// Starting a local variable of this type, and freeing it.
pub fn for_local(ty: Type) -> u32 {
    if ty == Type::Text { 8 } else { 1 }
}

/// An angle beyond this is slow to reduce, so SIN and its like charge for it.
pub const LARGEST_QUICK_ANGLE: f64 = 1e6;

/// Putting this many of a caller's variables and intermediate values aside during a call.
pub fn for_saving(values: usize) -> u32 {
    values as u32 / 4
}
