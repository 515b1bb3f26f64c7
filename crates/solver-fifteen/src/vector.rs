//! The few vector operations that the evaluator needs: portable, SSE2 and AVX2.
//!
//! All three do the same exact integer arithmetic, so they give the same answers.

/// A vector of bytes, which may also be seen as groups of eight with a 32-bit total each.
///
/// A value of the type is the proof that the processor has its instructions.
pub trait Vector: Copy {
    /// The length in bytes: 16 or 32.
    const BYTES: usize;

    /// The vector number `index` of `bytes`.
    fn load(self, bytes: &[u8], index: usize) -> Self;
    /// Overwrites the vector number `index` of `bytes`.
    fn store(self, bytes: &mut [u8], index: usize);
    /// Adds byte by byte, wrapping.
    fn add(self, other: Self) -> Self;
    /// Subtracts byte by byte, wrapping.
    fn sub(self, other: Self) -> Self;
    /// Adds to each group's total the distances of its `units` from 128, times the group's scale:
    /// the `i16` in the first two bytes of that group of `scales`.
    fn add_outputs(self, units: Self, scales: Self) -> Self;
    /// The sum of the groups' totals.
    fn total(self) -> i32;
}

/// Plain Rust, for any processor.
#[derive(Clone, Copy)]
pub struct Portable([u8; 16]);

impl Portable {
    pub const ZERO: Portable = Portable([0; 16]);
}

impl Vector for Portable {
    const BYTES: usize = 16;

    #[inline(always)]
    fn load(mut self, bytes: &[u8], index: usize) -> Self {
        self.0.copy_from_slice(&bytes[16 * index..][..16]);
        self
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], index: usize) {
        bytes[16 * index..][..16].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        (0..16).for_each(|i| self.0[i] = self.0[i].wrapping_add(other.0[i]));
        self
    }

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        (0..16).for_each(|i| self.0[i] = self.0[i].wrapping_sub(other.0[i]));
        self
    }

    #[inline(always)]
    fn add_outputs(mut self, units: Self, scales: Self) -> Self {
        let output = |at: usize| {
            let distances = units.0[at..at + 8]
                .iter()
                .map(|&u| (i32::from(u) - 128).abs());
            distances.sum::<i32>() * i32::from(i16::from_le_bytes([scales.0[at], scales.0[at + 1]]))
        };
        let total = self.total() + output(0) + output(8);
        self.0[..4].copy_from_slice(&total.to_le_bytes());
        self
    }

    #[inline(always)]
    fn total(self) -> i32 {
        i32::from_le_bytes([self.0[0], self.0[1], self.0[2], self.0[3]])
    }
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::x86_64::*;

    use super::Vector;

    /// Part of every x86-64 processor.
    #[derive(Clone, Copy)]
    pub struct Sse2(__m128i);

    /// Made only by [`Avx2::detect`].
    #[derive(Clone, Copy)]
    pub struct Avx2(__m256i);

    impl Sse2 {
        pub fn zero() -> Sse2 {
            // SAFETY: any bytes are a vector.
            Sse2(unsafe { std::mem::zeroed() })
        }
    }

    impl Avx2 {
        /// Zero, if the processor has AVX2.
        pub fn detect() -> Option<Avx2> {
            // SAFETY: any bytes are a vector.
            is_x86_feature_detected!("avx2").then_some(Avx2(unsafe { std::mem::zeroed() }))
        }
    }

    macro_rules! vector {
        ($name:ident, $bytes:expr, $add:ident, $sub:ident, $splat:ident, $sad:ident, $madd:ident, $add32:ident) => {
            impl Vector for $name {
                const BYTES: usize = $bytes;

                #[inline(always)]
                fn load(self, bytes: &[u8], index: usize) -> Self {
                    let bytes = &bytes[$bytes * index..][..$bytes];
                    // SAFETY: the slice is as long as a vector, and any bytes are one.
                    unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() }
                }

                #[inline(always)]
                fn store(self, bytes: &mut [u8], index: usize) {
                    let bytes = &mut bytes[$bytes * index..][..$bytes];
                    // SAFETY: the slice is as long as a vector.
                    unsafe { bytes.as_mut_ptr().cast::<Self>().write_unaligned(self) }
                }

                #[inline(always)]
                fn add(self, other: Self) -> Self {
                    // SAFETY: `self` proves the instruction.
                    $name(unsafe { $add(self.0, other.0) })
                }

                #[inline(always)]
                fn sub(self, other: Self) -> Self {
                    // SAFETY: `self` proves the instruction.
                    $name(unsafe { $sub(self.0, other.0) })
                }

                #[inline(always)]
                fn add_outputs(self, units: Self, scales: Self) -> Self {
                    // SAFETY: `self` proves the instructions.
                    $name(unsafe { $add32(self.0, $madd($sad(units.0, $splat(-128)), scales.0)) })
                }

                #[inline(always)]
                fn total(self) -> i32 {
                    // SAFETY: the sizes agree, and any bytes are integers.
                    let groups: [[i32; 2]; $bytes / 8] = unsafe { std::mem::transmute(self.0) };
                    groups.iter().map(|group| group[0]).sum()
                }
            }
        };
    }

    vector! { Sse2, 16, _mm_add_epi8, _mm_sub_epi8, _mm_set1_epi8,
    _mm_sad_epu8, _mm_madd_epi16, _mm_add_epi32 }
    vector! { Avx2, 32, _mm256_add_epi8, _mm256_sub_epi8, _mm256_set1_epi8,
    _mm256_sad_epu8, _mm256_madd_epi16, _mm256_add_epi32 }
}
