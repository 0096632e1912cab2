//! Turns the numbers that typed instructions are given into subscripts.

use crate::basic::value::Value;

/// An Integer or a Real that is used as a subscript.
pub(super) trait Subscript: Copy + Into<Value> {
    /// The number as an Integer, if that is not negative. Otherwise it is too large for any array.
    fn position(self) -> u32;
}

impl Subscript for i32 {
    #[inline(always)]
    fn position(self) -> u32 {
        self as u32
    }
}

/// Variables are Reals by default, so most subscripts are. `as i32` is slow, as it has to saturate.
/// This takes the Real's leading binary digits instead, and shifts out those after the point.
impl Subscript for f64 {
    #[inline(always)]
    fn position(self) -> u32 {
        let bits = self.to_bits();
        // A Real does not store its first digit, which is always 1.
        let leading_digits = (bits >> 21) as u32 | 1 << 31;
        (u64::from(leading_digits) >> FRACTION_DIGITS[(bits >> HEAD) as usize]) as u32
    }
}

impl Subscript for Value {
    #[inline(always)]
    fn position(self) -> u32 {
        if self.is_real() { self.raw_real().position() } else { self.raw_int().position() }
    }
}

/// Where a Real's head starts. That is its sign, its exponent, and the bit that tells NaN from infinity.
const HEAD: u32 = 51;

/// For each head, how many of a Real's 32 leading digits to drop. Dropping none leaves a number
/// that is too large for any array.
static FRACTION_DIGITS: [u8; 1 << (64 - HEAD)] = {
    let mut table = [0; _];
    let mut head = 0;
    while head < table.len() {
        table[head] = match f64::from_bits((head as u64) << HEAD) as i64 {
            whole @ 0..=0xFFFF_FFFF => (whole as u32).leading_zeros() as u8,
            _ => 0,
        };
        head += 1;
    }
    table
};

/// The same as `real as i32`, but quicker unless it is negative.
#[inline(always)]
pub(super) fn truncate(real: f64) -> i32 {
    match real.position() as i32 {
        whole @ 0.. => whole,
        _ => {
            std::hint::cold_path();
            std::hint::black_box(real) as i32
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_of_any_size_is_truncated_as_by_a_cast() {
        let powers = (-1080..=1024).map(|exponent| 2f64.powi(exponent));
        let nearby = |it: f64| [it.next_down(), it, it.next_up(), it * 1.3, it * 1.5, it * 1.9];
        let sizes = powers.flat_map(nearby).chain([f64::NAN]);
        for real in sizes.flat_map(|size| [size, -size]) {
            assert_eq!(truncate(real), real as i32, "{real}");
            let is_subscript = real.is_nan() || real > -1.0 && real < 2f64.powi(31);
            assert_eq!(real.position() < 1 << 31, is_subscript, "{real}");
        }
    }
}
