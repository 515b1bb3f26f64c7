//! Random numbers that are the same on every run.

use puzzle_core::hash::hash;

/// A source of them.
pub struct Dice(u64);

impl Dice {
    /// The same seed gives the same numbers.
    pub fn new(seed: u64) -> Dice {
        Dice(hash(&[seed, 1]))
    }

    /// Knuth's linear congruential generator. Its high bits are the good ones.
    #[inline]
    pub(crate) fn roll(&mut self) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        self.0
    }

    /// A number from 0 up to `bound`, which is not included.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.roll() >> 32) * bound as u64) >> 32) as usize
    }
}
