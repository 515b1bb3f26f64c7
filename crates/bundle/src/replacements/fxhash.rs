//! A replacement for the fxhash crate, version 0.2.1, that gives the same hashes with std alone.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hash, Hasher};

pub type FxBuildHasher = BuildHasherDefault<FxHasher>;
pub type FxHashMap<K, V> = HashMap<K, V, FxBuildHasher>;
pub type FxHashSet<V> = HashSet<V, FxBuildHasher>;
pub type FxHasher = Fx<{ usize::BITS }>;
pub type FxHasher32 = Fx<32>;
pub type FxHasher64 = Fx<64>;

#[derive(Clone, Debug, Default)]
pub struct Fx<const BITS: u32>(u64);

impl<const BITS: u32> Fx<BITS> {
    #[inline]
    fn mix(&mut self, word: u64) {
        self.0 = if BITS == 64 {
            (self.0.rotate_left(5) ^ word).wrapping_mul(0x517c_c1b7_2722_0a95)
        } else {
            ((self.0 as u32).rotate_left(5) ^ word as u32).wrapping_mul(0x2722_0a95) as u64
        };
    }
}

impl<const BITS: u32> Hasher for Fx<BITS> {
    #[inline]
    fn write(&mut self, mut bytes: &[u8]) {
        while let (64, &[a, b, c, d, e, f, g, h, ..]) = (BITS, bytes) {
            self.mix(u64::from_ne_bytes([a, b, c, d, e, f, g, h]));
            bytes = &bytes[8..];
        }
        while let [a, b, c, d, ..] = *bytes {
            self.mix(u32::from_ne_bytes([a, b, c, d]) as u64);
            bytes = &bytes[4..];
        }
        bytes.iter().for_each(|&byte| self.mix(byte as u64));
    }

    #[inline]
    fn write_u16(&mut self, word: u16) {
        self.mix(word as u64);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.mix(word);
        if BITS == 32 {
            self.mix(word >> 32);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline]
fn hash_with<const BITS: u32, T: Hash + ?Sized>(value: &T) -> u64 {
    let mut state = Fx::<BITS>(0);
    value.hash(&mut state);
    state.0
}

#[inline]
pub fn hash64<T: Hash + ?Sized>(value: &T) -> u64 {
    hash_with::<64, T>(value)
}

#[inline]
pub fn hash32<T: Hash + ?Sized>(value: &T) -> u32 {
    hash_with::<32, T>(value) as u32
}

#[inline]
pub fn hash<T: Hash + ?Sized>(value: &T) -> usize {
    hash_with::<{ usize::BITS }, T>(value) as usize
}
