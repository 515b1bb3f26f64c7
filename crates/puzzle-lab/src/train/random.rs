//! Random numbers that no upgrade can change, for the committed weights depend on every one.

/// Steele, Lea and Flood's SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    /// A new stream, for work that may run on any thread.
    pub fn fork(&mut self) -> Random {
        Random(self.word())
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let stir = |word: u64, shift: u32| word ^ word >> shift;
        let word = stir(self.0, 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        stir(stir(word, 27).wrapping_mul(0x94D0_49BB_1331_11EB), 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
