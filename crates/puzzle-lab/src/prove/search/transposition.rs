//! A lossy transposition table, so that an iteration seldom expands a board twice.
//!
//! A node is pruned if its board, or the reflection, was stored with at least as large a budget.
//! That loses no shortest answer. If the stored node was reached in fewer moves, as any node from an
//! earlier iteration was, the new one is on no shortest path. If it was reached in as many, it is
//! expanded in every direction except backwards, and no shortest path goes backwards.

use puzzle_core::hash;

use super::node::Node;
use crate::cpu;

/// Where a node belongs: the top bits of its hash choose a shard, and the next a slot there.
#[derive(Clone, Copy)]
pub struct Addressing {
    pub shard_bits: u32,
    pub slot_bits: u32,
}

impl Addressing {
    #[inline(always)]
    fn address(self, entry: u64) -> usize {
        hash::slot(hash::hash(&[entry >> 4]), self.shard_bits + self.slot_bits)
    }

    #[inline(always)]
    pub fn shard(self, node: &Node) -> usize {
        self.address(cells(node)) >> self.slot_bits
    }

    #[inline(always)]
    fn slot(self, node: &Node) -> usize {
        self.address(cells(node)) & ((1 << self.slot_bits) - 1)
    }

    /// Resizes the slots of all shards, keeping their entries from earlier iterations.
    pub fn resize(self, slots: &mut Vec<u64>) {
        let count = 1 << (self.shard_bits + self.slot_bits);
        if slots.len() != count {
            let old = std::mem::replace(slots, vec![0; count]);
            cpu::prefer_huge_pages(slots);
            for entry in old.into_iter().filter(|&entry| entry != 0) {
                slots[self.address(entry)] = entry;
            }
        }
    }
}

/// The upper part of an entry: 15 cells of a board, which determine the 16th. The low four bits
/// hold the node's slack, which for a given board grows with its budget.
#[inline(always)]
fn cells(node: &Node) -> u64 {
    node.key() << 4
}

/// One shard's slots, each 0 or an entry.
pub struct TranspositionTable<'a> {
    pub addressing: Addressing,
    pub slots: &'a mut [u64],
}

impl TranspositionTable<'_> {
    #[inline(always)]
    pub fn prefetch(&self, node: &Node) {
        cpu::prefetch(self.slots, self.addressing.slot(node));
    }

    /// Returns whether `node` has to be searched, and stores it if so.
    #[inline(always)]
    pub fn insert(&mut self, node: &Node) -> bool {
        let slot = &mut self.slots[self.addressing.slot(node)];
        let [plain, reflected] = node.slack();
        let (cells, slack) = (cells(node), u64::from(plain.min(reflected)));
        let is_duplicate = (*slot & !15 == cells) & (*slot & 15 >= slack);
        *slot = std::hint::select_unpredictable(is_duplicate, *slot, cells | slack.min(15));
        !is_duplicate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(views: [u64; 2], budget: u8) -> Node {
        Node {
            views,
            budget,
            ..Node::default()
        }
    }

    #[test]
    fn only_a_board_stored_with_as_large_a_budget_is_pruned() {
        let mut transpositions = TranspositionTable {
            addressing: Addressing {
                shard_bits: 0,
                slot_bits: 1,
            },
            slots: &mut [0; 2],
        };
        assert!(transpositions.insert(&node([7, 9], 4)));
        assert!(!transpositions.insert(&node([7, 9], 4)));
        assert!(!transpositions.insert(&node([9, 7], 2)), "the reflection");
        assert!(transpositions.insert(&node([7, 9], 6)), "by a shorter way");
        assert!(transpositions.insert(&node([7, 9], 40)));
        assert!(
            transpositions.insert(&node([7, 9], 42)),
            "more slack than fits"
        );
        assert!((10..99).all(|other| transpositions.insert(&node([other; 2], 0))));
    }
}
