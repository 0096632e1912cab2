//! A set of sprite numbers.

use super::SPRITE_COUNT;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SlotSet([u64; SPRITE_COUNT / 64]);

impl SlotSet {
    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    pub fn remove(&mut self, slot: usize) {
        self.0[slot / 64] &= !(1 << (slot % 64));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn count(&self) -> usize {
        if self.is_empty() { 0 } else { self.0.iter().map(|word| word.count_ones() as usize).sum() }
    }

    pub fn complement(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    /// The members from `first` on, in rising order.
    #[inline]
    pub fn starting_at(&self, first: usize) -> impl Iterator<Item = usize> {
        let mut index = first / 64;
        let mut word = self.0.get(index).map_or(0, |word| word & u64::MAX << (first % 64));
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index * 64 + bit)
        })
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.starting_at(0)
    }
}
