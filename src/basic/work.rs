//! What things cost. Time is counted in these units, so they are part of the replay format.
//!
//! A statement costs 1, plus 1 for each operand and operator that is written in it.

/// A call of a DEF, and a GOSUB.
pub const CALL: u32 = 8;
/// Any call of a builtin.
pub const BUILTIN: u32 = 8;

/// Making or comparing a string of this length.
#[inline]
pub fn for_text(units: usize) -> usize {
    4 + units / 8
}

/// Finding a label, DEF or variable by a computed name of this length.
#[inline]
pub fn for_name(units: usize) -> usize {
    16 + units
}
