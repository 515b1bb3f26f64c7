//! Hashing for the searches' transposition tables.
//!
//! `fxhash` is unmaintained (RUSTSEC-2025-0057), so this is the only module that names it.

use std::hash::Hasher;

use fxhash::FxHasher64;

/// The hash of a packed state.
///
/// Its low bits depend only on the key's low bits, so pick a slot with [`slot`], never by a mask.
#[inline]
pub fn hash(words: &[u64]) -> u64 {
    let mut hasher = FxHasher64::default();
    for &word in words {
        hasher.write_u64(word);
    }
    hasher.finish()
}

/// The slot for `hash` in a table of `2^bits` slots, from its high bits. `bits` is 1 to 63.
#[inline]
pub fn slot(hash: u64, bits: u32) -> usize {
    (hash >> (64 - bits)) as usize
}
