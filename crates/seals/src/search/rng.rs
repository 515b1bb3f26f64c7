//! A seeded random number generator (RNG).

use puzzle_core::hash::hash;

/// It gives the same numbers on every run and every machine.
pub struct Rng(u64);

impl Rng {
    /// The same seed gives the same numbers.
    pub fn new(seed: u64) -> Rng {
        Rng(hash(&[seed, 1]))
    }

    /// Knuth's linear congruential generator. Its high bits are the good ones.
    #[inline]
    pub(crate) fn next_u64(&mut self) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        self.0
    }

    /// A number from 0 up to `bound`, which is not included.
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.next_u64() >> 32) * bound as u64) >> 32) as usize
    }
}
