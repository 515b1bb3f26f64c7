//! The transposition table, which lets an iteration expand each board once. It may forget boards.
//!
//! A node is dropped if its board was admitted with at least as many moves left. That loses no
//! shortest answer. If the other node took fewer moves, as it did if it is from an earlier iteration,
//! this one is on no shortest path. If it took as many, it is expanded in every direction but back,
//! and no shortest path goes back.
//!
//! An entry identifies its board exactly, so a hash collision can only make the table forget.
//!
//! | Bits    | Hold                                                                          |
//! |---------|-------------------------------------------------------------------------------|
//! | 13..128 | the first 23 cells                                                            |
//! | 12      | the parity of the moves left. Every move is a swap, so it settles the last two |
//! | 4..12   | half of the moves left                                                        |
//! | 0..4    | the priority, which decides what is forgotten first                           |

use puzzle_core::hash;

use crate::cpu;
use crate::prove::memory;

/// Two entries, each 0 if it is empty.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Bucket([u128; 2]);

/// Where a board belongs: the top bits of its hash choose a shard, and the next a bucket there.
#[derive(Clone, Copy)]
pub struct Addressing {
    pub shard_bits: u32,
    pub bucket_bits: u32,
}

impl Addressing {
    #[inline(always)]
    fn address(self, board: u128) -> usize {
        let words = [board as u64, ((board >> 64) as u64) << 13];
        hash::slot(hash::hash(&words), self.shard_bits + self.bucket_bits)
    }

    #[inline(always)]
    pub fn shard(self, board: u128) -> usize {
        match self.shard_bits {
            0 => 0,
            _ => self.address(board) >> self.bucket_bits,
        }
    }

    /// Enlarges the buckets of all shards, keeping their entries from earlier iterations, as far as
    /// there is memory. Returns the addressing for the buckets that there are.
    pub fn fit(mut self, buckets: &mut Vec<Bucket>) -> Addressing {
        let count = |it: Addressing| 1 << (it.shard_bits + it.bucket_bits);
        while count(self) > buckets.len()
            && memory::require(count(self) * size_of::<Bucket>()).is_err()
        {
            self.bucket_bits -= 1;
        }
        if count(self) > buckets.len() {
            let old = std::mem::replace(buckets, Vec::with_capacity(count(self)));
            cpu::prefer_huge_pages(buckets.spare_capacity_mut());
            buckets.resize(count(self), Bucket::default());
            for entry in old.iter().flat_map(|it| it.0).filter(|&entry| entry != 0) {
                let bucket = &mut buckets[self.address(entry >> 13)].0;
                bucket[usize::from(bucket[0] != 0)] = entry;
            }
        }
        self.bucket_bits = buckets.len().ilog2() - self.shard_bits;
        self
    }
}

/// One shard's part of the table.
pub struct TranspositionTable<'a> {
    pub addressing: Addressing,
    pub buckets: &'a mut [Bucket],
}

impl TranspositionTable<'_> {
    /// The bucket of `board`, which is prefetched.
    #[inline(always)]
    pub fn locate(&self, board: u128) -> usize {
        let bucket = self.addressing.address(board) & (self.buckets.len() - 1);
        cpu::prefetch(self.buckets, bucket);
        bucket
    }

    /// Whether `board` has to be searched. If so, it replaces the entry of lower priority, which is
    /// from 1 to 15.
    #[inline(always)]
    pub fn admit(&mut self, bucket: usize, board: u128, left: u16, priority: usize) -> bool {
        let entries = &mut self.buckets[bucket].0;
        let details = (left % 2) << 12 | (left / 2 % 256) << 4 | priority as u16;
        let new = board << 13 | u128::from(details);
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_board_met_with_as_many_moves_left_is_dropped() {
        let addressing = Addressing {
            shard_bits: 0,
            bucket_bits: 1,
        };
        let buckets = &mut [Bucket::default(); 2];
        let mut table = TranspositionTable {
            addressing,
            buckets,
        };
        let mut admit = |board, left| table.admit(0, board, left, 1);
        assert!(admit(7, 4));
        assert!(!admit(7, 4) && !admit(7, 2));
        assert!(admit(7, 6), "by a shorter way");
        assert!(
            admit(7, 600) && admit(7, 600),
            "more moves than an entry holds"
        );
        // All of these collide.
        for bit in 3..115 {
            assert!(admit(7, 700) && admit(7 | 1 << bit, 0));
        }
        let last_cells = |a: u128, b: u128| 7 | a << 115 | b << 120;
        assert!(admit(last_cells(0, 9), 8) && admit(last_cells(9, 0), 7));
    }
}
