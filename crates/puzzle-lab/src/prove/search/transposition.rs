//! The transposition table, which lets an iteration expand each board once. It may forget boards.
//!
//! A node is dropped if its board was admitted with at least as many moves left. That loses no
//! shortest answer. If the other node took fewer moves, as it did if it is from an earlier iteration,
//! this one is on no shortest path. If it took as many, it is expanded in every direction but back,
//! and no shortest path goes back.
//!
//! An entry identifies its board exactly, so a hash collision can only make the table forget.
//! Every move is a swap, so the parity of the moves left settles the two cells that an entry omits.

use puzzle_core::hash;

use super::node::Packed;
use crate::cpu;
use crate::prove::grid::Grid;
use crate::prove::memory;

/// A board of up to so many cells fits in 64 bits.
pub const NARROW_CELLS: usize = 16;

/// The buckets of all shards.
pub enum Buckets {
    Narrow(Vec<u64>),
    Wide(Vec<Pair>),
}

impl Buckets {
    pub fn new(grid: Grid) -> Buckets {
        match grid.cells() {
            ..=NARROW_CELLS => Buckets::Narrow(Vec::new()),
            _ => Buckets::Wide(Vec::new()),
        }
    }
}

/// A board, and how the table stores it. An entry is 0 if it is empty.
pub trait Key: Packed {
    type Bucket: Copy + Default + Send;

    /// A table of `count` empty buckets.
    fn empty(count: usize) -> Vec<Self::Bucket>;

    /// A hash of the cells that an entry holds.
    fn hash(self) -> u64;

    /// Whether the board has to be searched. If so, it is stored. `priority` is from 1 to 15.
    fn admit(self, bucket: &mut Self::Bucket, left: u16, priority: usize) -> bool;

    /// Moves the entries of `bucket` into a larger table.
    fn rehash(bucket: Self::Bucket, buckets: &mut [Self::Bucket], addressing: Addressing);
}

/// A bucket is one entry, which is always replaced: the first 14 cells, and a byte for the moves left.
impl Key for u64 {
    type Bucket = u64;

    fn empty(count: usize) -> Vec<u64> {
        // The system's fresh pages are zero already, so this writes nothing.
        let buckets = vec![0; count];
        cpu::prefer_huge_pages(&buckets);
        buckets
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        hash::hash(&[self << 8])
    }

    #[inline(always)]
    fn admit(self, entry: &mut u64, left: u16, _: usize) -> bool {
        let new = self << 8 | u64::from(left % 256);
        let is_known = ((*entry ^ new) & !0xFE == 0) & (u16::from(*entry as u8) >= left);
        *entry = std::hint::select_unpredictable(is_known, *entry, new);
        !is_known
    }

    fn rehash(entry: u64, buckets: &mut [u64], addressing: Addressing) {
        if entry != 0 {
            buckets[addressing.address(entry >> 8)] = entry;
        }
    }
}

/// Two entries, of which the one with the lower priority is replaced.
///
/// | Bits    | Hold                         |
/// |---------|------------------------------|
/// | 13..128 | the first 23 cells           |
/// | 12      | the parity of the moves left |
/// | 4..12   | half of the moves left       |
/// | 0..4    | the priority                 |
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Pair([u128; 2]);

impl Key for u128 {
    type Bucket = Pair;

    fn empty(count: usize) -> Vec<Pair> {
        let mut buckets = cpu::vec_on_huge_pages(count);
        buckets.resize(count, Pair::default());
        buckets
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        hash::hash(&[self as u64, ((self >> 64) as u64) << 13])
    }

    #[inline(always)]
    fn admit(self, Pair(entries): &mut Pair, left: u16, priority: usize) -> bool {
        let details = (left % 2) << 12 | (left / 2 % 256) << 4 | priority as u16;
        let new = self << 13 | u128::from(details);
        let is_same = |entry: u128| (entry ^ new) as u64 >> 12 == 0 && (entry ^ new) >> 64 == 0;
        if let Some(entry) = entries.iter_mut().find(|entry| is_same(**entry)) {
            let is_new = (*entry as u16 >> 4) % 256 < left / 2;
            *entry = if is_new { new } else { *entry };
            return is_new;
        }
        // Ties go either way, so that both entries are used.
        let [first, second] = entries.map(|entry| entry as u16 % 16);
        entries[usize::from(second < first + left % 2)] = new;
        true
    }

    fn rehash(Pair(entries): Pair, buckets: &mut [Pair], addressing: Addressing) {
        for entry in entries.into_iter().filter(|&entry| entry != 0) {
            let Pair(bucket) = &mut buckets[addressing.address(entry >> 13)];
            bucket[usize::from(bucket[0] != 0)] = entry;
        }
    }
}

/// Where a board belongs: the top bits of its hash choose a shard, and the next a bucket there.
#[derive(Clone, Copy)]
pub struct Addressing {
    pub shard_bits: u32,
    pub bucket_bits: u32,
}

impl Addressing {
    #[inline(always)]
    fn address(self, board: impl Key) -> usize {
        hash::slot(board.hash(), self.shard_bits + self.bucket_bits)
    }

    #[inline(always)]
    pub fn shard(self, board: impl Key) -> usize {
        self.address(board) >> self.bucket_bits
    }

    /// Enlarges the buckets of all shards, keeping their entries from earlier iterations, as far as
    /// there is memory. Returns the addressing for the buckets that there are.
    pub fn fit<B: Key>(mut self, buckets: &mut Vec<B::Bucket>) -> Addressing {
        let count = |it: Addressing| 1 << (it.shard_bits + it.bucket_bits);
        while count(self) > buckets.len()
            && memory::require(count(self) * size_of::<B::Bucket>()).is_err()
        {
            self.bucket_bits -= 1;
        }
        if count(self) > buckets.len() {
            let old = std::mem::replace(buckets, B::empty(count(self)));
            for bucket in old {
                B::rehash(bucket, buckets, self);
            }
        }
        self.bucket_bits = buckets.len().ilog2() - self.shard_bits;
        self
    }
}

/// One shard's part of the table.
pub struct TranspositionTable<'a, B: Key> {
    pub addressing: Addressing,
    pub buckets: &'a mut [B::Bucket],
}

impl<B: Key> TranspositionTable<'_, B> {
    /// The bucket of `board`, which is prefetched.
    #[inline(always)]
    pub fn locate(&self, board: B) -> usize {
        let bucket = self.addressing.address(board) & (self.buckets.len() - 1);
        cpu::prefetch(self.buckets, bucket);
        bucket
    }

    /// See [`Key::admit`].
    #[inline(always)]
    pub fn admit(&mut self, bucket: usize, board: B, left: u16, priority: usize) -> bool {
        board.admit(&mut self.buckets[bucket], left, priority)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<B: Key>(cells: usize) {
        let mut bucket = B::Bucket::default();
        let mut admit = |board: B, left| board.admit(&mut bucket, left, 1);
        let board = B::default().toggle(0, 7);
        assert!(admit(board, 4));
        assert!(!admit(board, 4) && !admit(board, 2));
        assert!(admit(board, 6), "by a shorter way");
        assert!(
            admit(board, 600) && admit(board, 600),
            "more moves than an entry holds"
        );
        for (cell, bit) in itertools::iproduct!(0..cells - 2, 0..4) {
            assert!(admit(board, 700) && admit(board.toggle(cell, 1 << bit), 0));
        }
        let nine_on = |cell| board.toggle(1, 3).toggle(cell, 9);
        assert!(admit(nine_on(cells - 1), 8) && admit(nine_on(cells - 2), 7));
    }

    #[test]
    fn only_a_board_met_with_as_many_moves_left_is_dropped() {
        check::<u64>(16);
        check::<u128>(25);
    }
}
