//! The network's arithmetic, portable and with AVX2. Both are exact, so they give the same answers.

pub const LANES: usize = 16;

/// The length of a row of weights: a gate for each hidden unit of a vertex, then a value for each.
pub const ROW: usize = 64;
pub const UNITS: usize = ROW / 2;

pub type Lanes = [i16; LANES];
pub type Pairs = [i32; LANES / 2];

/// Sixteen units. Each puts out its value times its gate, or nothing if the gate is below zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Block {
    pub gates: Lanes,
    pub values: Lanes,
}

impl Block {
    #[inline(always)]
    pub fn plus(&self, other: &Block) -> Block {
        Block {
            gates: add(self.gates, other.gates),
            values: add(self.values, other.values),
        }
    }

    #[inline(always)]
    pub fn minus(mut self, other: &Block) -> Block {
        for lane in 0..LANES {
            self.gates[lane] = self.gates[lane].wrapping_sub(other.gates[lane]);
            self.values[lane] = self.values[lane].wrapping_sub(other.values[lane]);
        }
        self
    }
}

#[inline(always)]
fn add(mut sums: Lanes, terms: Lanes) -> Lanes {
    for lane in 0..LANES {
        sums[lane] = sums[lane].wrapping_add(terms[lane]);
    }
    sums
}

/// A set of instructions. A value is the proof that the processor has them.
pub trait Instructions: Copy + Sync {
    /// Runs `work`, which is compiled with these instructions as far as it is inlined.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;

    /// The units' outputs, added in pairs.
    fn outputs(self, block: Block) -> Pairs;
}

/// Plain Rust, for any processor.
#[derive(Clone, Copy)]
pub struct Portable;

impl Instructions for Portable {
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn outputs(self, Block { gates, values }: Block) -> Pairs {
        let output = |lane: usize| i32::from(gates[lane].max(0)) * i32::from(values[lane]);
        std::array::from_fn(|pair| output(2 * pair) + output(2 * pair + 1))
    }
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        is_x86_feature_detected!("avx2").then_some(Avx2(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Instructions for Avx2 {
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: an `Avx2` exists only where the feature was detected.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn outputs(self, block: Block) -> Pairs {
        use std::arch::x86_64::*;
        use std::mem::transmute;
        // SAFETY: `self` proves the instructions, and any 32 bytes are a vector or its lanes.
        unsafe {
            let [gates, values] = transmute::<Block, [__m256i; 2]>(block);
            let open = _mm256_max_epi16(gates, _mm256_setzero_si256());
            transmute::<__m256i, Pairs>(_mm256_madd_epi16(open, values))
        }
    }
}

#[cfg(target_arch = "x86_64")]
pub type Fast = Avx2;
#[cfg(not(target_arch = "x86_64"))]
pub type Fast = Portable;

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    pub fn detect() -> Option<Portable> {
        None
    }
}

/// Evaluates `$work` with `$name` as the fastest [`Instructions`] that this processor has.
macro_rules! with_fastest {
    (|$name:ident| $work:expr) => {
        match $crate::slide::simd::Fast::detect() {
            Some($name) => $work,
            None => {
                let $name = $crate::slide::simd::Portable;
                $work
            }
        }
    };
}
pub(crate) use with_fastest;
