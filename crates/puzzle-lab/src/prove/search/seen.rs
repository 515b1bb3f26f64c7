//! The boards that a search has met, so that an iteration expands each once. It may forget some.
//!
//! A node is dropped if its board, or the reflection, was admitted with at least as many moves
//! left. That loses no shortest answer. If the other node took fewer moves, as it did if it is from
//! an earlier iteration, this one is on no shortest path. If it took as many, it is expanded in
//! every direction but back, and no shortest path goes back.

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
    pub fn fit(self, slots: &mut Vec<u64>) {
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

/// The upper part of an entry: 15 cells of a board, which settle the 16th. The low four bits hold
/// the node's slack, which for one board rises and falls with the moves left.
#[inline(always)]
fn cells(node: &Node) -> u64 {
    node.key() << 4
}

/// One shard's slots, each 0 or an entry.
pub struct Seen<'a> {
    pub addressing: Addressing,
    pub slots: &'a mut [u64],
}

impl Seen<'_> {
    #[inline(always)]
    pub fn prefetch(&self, node: &Node) {
        cpu::prefetch(self.slots, self.addressing.slot(node));
    }

    /// Whether `node` has to be searched. If so, it is remembered.
    #[inline(always)]
    pub fn admit(&mut self, node: &Node) -> bool {
        let slot = &mut self.slots[self.addressing.slot(node)];
        let [plain, reflected] = node.slack();
        let (cells, slack) = (cells(node), u64::from(plain.min(reflected)));
        let is_known = (*slot & !15 == cells) & (*slot & 15 >= slack);
        *slot = std::hint::select_unpredictable(is_known, *slot, cells | slack.min(15));
        !is_known
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(views: [u64; 2], left: u8) -> Node {
        Node {
            views,
            left,
            ..Node::default()
        }
    }

    #[test]
    fn only_a_board_met_with_as_many_moves_left_is_dropped() {
        let mut seen = Seen {
            addressing: Addressing {
                shard_bits: 0,
                slot_bits: 1,
            },
            slots: &mut [0; 2],
        };
        assert!(seen.admit(&node([7, 9], 4)));
        assert!(!seen.admit(&node([7, 9], 4)));
        assert!(!seen.admit(&node([9, 7], 2)), "the reflection");
        assert!(seen.admit(&node([7, 9], 6)), "by a shorter way");
        assert!(seen.admit(&node([7, 9], 40)));
        assert!(seen.admit(&node([7, 9], 42)), "more slack than fits");
        assert!((10..99).all(|other| seen.admit(&node([other; 2], 0))));
    }
}
