//! What every kind of vector provides, and the work that is generic over them.

/// A vector of bytes, which may also be seen as groups of eight with a 32-bit total each.
///
/// A value of the type is the proof that the processor has its instructions.
pub trait Vector: Copy {
    /// The length in bytes: 16 or 32.
    const BYTES: usize;

    /// The vector number `index` of `bytes`.
    fn load(self, bytes: &[u8], index: usize) -> Self;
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

/// Work that can be done with any kind of vector.
pub trait Job {
    type Output;

    /// Must be `#[inline(always)]`, to be compiled for its caller's instructions.
    fn run<V: Vector>(self, zero: V) -> Self::Output;
}
