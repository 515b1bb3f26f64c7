//! The few vector operations that the network needs: portable, SSE2 and AVX2.
//!
//! All three do the same exact integer arithmetic, so they give the same answers.

mod traits;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use self::traits::{Job, Vector};

/// A kind of vector that this processor has.
#[derive(Clone, Copy)]
pub struct Instructions(Kind);

#[derive(Clone, Copy)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Sse2(x86::Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
}

impl Instructions {
    /// Each kind with its name, the fastest first.
    pub fn available() -> Vec<(&'static str, Instructions)> {
        let kinds = vec![
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(|zero| ("avx2", Instructions(Kind::Avx2(zero)))),
            #[cfg(target_arch = "x86_64")]
            Some(("sse2", Instructions(Kind::Sse2(x86::Sse2::zero())))),
            Some(("portable", Instructions(Kind::Portable))),
        ];
        kinds.into_iter().flatten().collect()
    }

    /// The first of [`Instructions::available`].
    pub fn fastest() -> Instructions {
        Instructions::available()[0].1
    }

    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            Kind::Portable => job.run(Portable([0; 16])),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2(zero) => job.run(zero),
            // SAFETY: `zero` proves that those instructions were detected.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(zero) => unsafe { x86::run_with_avx2(job, zero) },
        }
    }
}

/// Plain Rust, for any processor.
#[derive(Clone, Copy)]
struct Portable([u8; 16]);

impl Vector for Portable {
    const BYTES: usize = 16;

    #[inline(always)]
    fn load(mut self, bytes: &[u8], index: usize) -> Self {
        self.0.copy_from_slice(&bytes[16 * index..][..16]);
        self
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
