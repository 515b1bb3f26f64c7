//! SSE2 and AVX2 vectors. All of the crate's `unsafe` is here, but for one call.

use std::arch::x86_64::*;

use super::traits::{Job, Vector};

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
    /// Zero, if the processor has AVX2, and the quicker shifts that came with it.
    pub fn detect() -> Option<Avx2> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        // SAFETY: any bytes are a vector.
        has_all.then_some(Avx2(unsafe { std::mem::zeroed() }))
    }
}

/// # Safety
///
/// The processor must have AVX2, BMI1 and BMI2.
#[target_feature(enable = "avx2,bmi1,bmi2")]
pub unsafe fn run_with_avx2<J: Job>(job: J, zero: Avx2) -> J::Output {
    job.run(zero)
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
