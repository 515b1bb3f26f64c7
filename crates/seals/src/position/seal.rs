//! Seals, sets of them, and moves.

use std::ops::{BitAnd, BitOr, BitXor, Index, IndexMut, Sub};

use super::cell::Direction;

/// A seal's number, below 32. It indexes a `[T; 32]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seal(u8);

impl Seal {
    pub(crate) const DADDY: Seal = Seal(0);
    /// Whom a seal faces when the sea comes first. It is a spare number, so tables have room for it.
    pub(crate) const NOBODY: Seal = Seal(31);
    pub(crate) const BITS: u32 = 5;

    /// The seal that the low five bits name.
    pub(crate) fn from_bits(bits: usize) -> Seal {
        Seal(bits as u8 & 31)
    }

    /// The mask spares tables their bounds checks.
    pub(crate) fn number(self) -> usize {
        usize::from(self.0 & 31)
    }

    pub(crate) fn as_set(self) -> SealSet {
        self.as_set_if(true)
    }

    /// The set of this seal or of none, without a branch.
    pub(crate) fn as_set_if(self, condition: bool) -> SealSet {
        SealSet(u32::from(condition) << self.number())
    }

    /// The seals with higher numbers.
    pub(crate) fn higher(self) -> SealSet {
        SealSet(!1 << self.number())
    }
}

impl<T> Index<Seal> for [T; 32] {
    type Output = T;

    fn index(&self, seal: Seal) -> &T {
        &self[seal.number()]
    }
}

impl<T> IndexMut<Seal> for [T; 32] {
    fn index_mut(&mut self, seal: Seal) -> &mut T {
        &mut self[seal.number()]
    }
}

/// A bitboard over the seals: bit `n` is seal `n`. It iterates in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SealSet(u32);

impl SealSet {
    pub(crate) const NONE: SealSet = SealSet(0);
    pub(crate) const ALL: SealSet = SealSet(!0);
    pub(crate) const DADDY: SealSet = SealSet(1);

    /// The set of the seals for which `flags`, in the order of their numbers, are true.
    pub(crate) fn from_flags(flags: impl DoubleEndedIterator<Item = bool>) -> SealSet {
        SealSet(flags.rfold(0, |bits, flag| bits << 1 | u32::from(flag)))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn size(self) -> i32 {
        self.0.count_ones() as i32
    }

    pub(crate) fn has(self, seal: Seal) -> bool {
        self.meets(seal.as_set())
    }

    pub(crate) fn meets(self, other: SealSet) -> bool {
        self.0 & other.0 != 0
    }

    /// Its lowest seal, if it has any, as a set.
    pub(crate) fn lowest(self) -> SealSet {
        SealSet(self.0 & self.0.wrapping_neg())
    }
}

impl Iterator for SealSet {
    type Item = Seal;

    fn next(&mut self) -> Option<Seal> {
        let seal = (self.0 != 0).then(|| Seal(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        seal
    }
}

impl BitAnd for SealSet {
    type Output = SealSet;

    fn bitand(self, other: SealSet) -> SealSet {
        SealSet(self.0 & other.0)
    }
}

impl BitOr for SealSet {
    type Output = SealSet;

    fn bitor(self, other: SealSet) -> SealSet {
        SealSet(self.0 | other.0)
    }
}

impl BitXor for SealSet {
    type Output = SealSet;

    fn bitxor(self, other: SealSet) -> SealSet {
        SealSet(self.0 ^ other.0)
    }
}

impl Sub for SealSet {
    type Output = SealSet;

    fn sub(self, other: SealSet) -> SealSet {
        SealSet(self.0 & !other.0)
    }
}

/// A move as the searches note it: a slide or a drowning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) seal: Seal,
    pub(crate) direction: Direction,
}

impl Move {
    pub(crate) const BITS: u32 = Seal::BITS + 2;

    pub(crate) fn new(seal: Seal, direction: Direction) -> Move {
        Move { seal, direction }
    }

    /// The move that the low seven bits name.
    pub(crate) fn from_bits(bits: usize) -> Move {
        Move::new(Seal::from_bits(bits >> 2), Direction::from_bits(bits))
    }

    pub(crate) fn bits(self) -> usize {
        self.seal.number() << 2 | self.direction.bits()
    }
}
