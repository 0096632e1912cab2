//! Steps along a straight edge in whole numbers.

/// The value of `(bias + rise * k) / run`, rounded down, for one `k` after another.
pub struct Slope {
    pub value: i64,
    remainder: i64,
    whole_rise: i64,
    part_rise: i64,
    run: i64,
}

impl Slope {
    /// Starts at any `k` at once, so that what is clipped away is never walked.
    #[inline]
    pub fn new(bias: i64, rise: i64, run: i64, k: i64) -> Self {
        let total = i128::from(bias) + i128::from(rise) * i128::from(k);
        let value = total.div_euclid(run.into());
        let remainder = (total - value * i128::from(run)) as i64;
        Self { value: value as i64, remainder, whole_rise: rise / run, part_rise: rise % run, run }
    }

    #[inline]
    pub fn advance(&mut self) {
        self.remainder += self.part_rise;
        let carry = self.remainder >= self.run;
        self.remainder -= if carry { self.run } else { 0 };
        self.value += self.whole_rise + i64::from(carry);
    }
}
