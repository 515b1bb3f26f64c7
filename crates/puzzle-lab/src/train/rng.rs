//! A random number generator that no dependency can change, because the committed weights depend on it.

use rayon::prelude::*;

/// Steele, Lea and Flood's SplitMix64.
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng(seed)
    }

    /// A new stream, for work that may run on any thread.
    pub fn fork(&mut self) -> Rng {
        Rng(self.word())
    }

    /// Plays `count` games in parallel, each with its own stream, and joins their results in order.
    pub fn play_in_parallel<Game: IntoIterator<Item: Send>>(
        &mut self,
        count: usize,
        play: impl Fn(&mut Rng) -> Game + Sync,
    ) -> Vec<Game::Item> {
        let streams: Vec<Rng> = (0..count).map(|_| self.fork()).collect();
        let games = streams.into_par_iter();
        games.flat_map_iter(|mut rng| play(&mut rng)).collect()
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mix = |word: u64, shift: u32| word ^ word >> shift;
        let word = mix(self.0, 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mix(mix(word, 27).wrapping_mul(0x94D0_49BB_1331_11EB), 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
