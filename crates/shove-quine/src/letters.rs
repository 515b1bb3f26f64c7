//! Finds a letter among 64 bytes at once.

/// The bit that tells lower case from upper.
const CASE: u8 = 0x20;

/// Bit `i` is set if byte `i` of the first 64 is the capital `letter`, or its lower case.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline]
pub(crate) fn positions(bytes: &[u8], letter: u8) -> u64 {
    use std::arch::x86_64::*;

    (0..4).fold(0, |found, index| {
        let sixteen = &bytes[16 * index..][..16];
        // SAFETY: the target has SSE2, and the load, which needs no alignment, reads `sixteen`.
        let mask = unsafe {
            let text = _mm_loadu_si128(sixteen.as_ptr().cast());
            let capitals = _mm_and_si128(text, _mm_set1_epi8(!CASE as i8));
            _mm_movemask_epi8(_mm_cmpeq_epi8(capitals, _mm_set1_epi8(letter as i8)))
        };
        found | (mask as u64) << (16 * index)
    })
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use self::portable_positions as positions;

/// The same on any processor, eight bytes to a word.
#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline]
pub(crate) fn portable_positions(bytes: &[u8], letter: u8) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    const LOW_SEVEN: u64 = 0x7F * EACH;
    /// Multiplying by this lines up bits 0, 8 … 56 in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    (0..8).fold(0, |found, index| {
        let mut eight = [0; 8];
        eight.copy_from_slice(&bytes[8 * index..][..8]);
        let capitals = u64::from_le_bytes(eight) & (u64::from(!CASE) * EACH);
        let difference = capitals ^ (u64::from(letter) * EACH);
        // The sum carries into the top bit of each byte that has any of its low bits set.
        let differs = ((difference & LOW_SEVEN) + LOW_SEVEN) | difference;
        let equal = !differs >> 7 & EACH;
        found | equal.wrapping_mul(GATHER) >> 56 << (8 * index)
    })
}

#[cfg(test)]
mod tests {
    use super::{portable_positions, positions};

    #[test]
    fn every_byte_is_told_apart_at_every_place() {
        for (at, byte) in itertools::iproduct!(0..64, 0..=u8::MAX) {
            for (filler, elsewhere) in [(b'E', 0), (b't', !(1 << at))] {
                let mut bytes = [filler; 64];
                bytes[at] = byte;
                let expected = elsewhere | u64::from(byte.eq_ignore_ascii_case(&b'T')) << at;
                assert_eq!(positions(&bytes, b'T'), expected);
                assert_eq!(portable_positions(&bytes, b'T'), expected);
            }
        }
    }
}
