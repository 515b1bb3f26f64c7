//! The boards that an iteration has met, so that each is searched once. It may forget, never err.
//!
//! A node is dropped if its board, or the reflection, was admitted with at least as many moves
//! left. No shortest answer is lost so. The earlier node will be expanded in every direction but
//! back, and a way to the goal through its parent would make an answer shorter than the bound,
//! which the iteration before has ruled out.

use puzzle_core::hash;

use super::node::Node;
use crate::fifteen::cpu;

/// Where a node belongs: the top bits of its hash choose a shard, and the next a slot there.
#[derive(Clone, Copy)]
pub struct Addressing {
    pub shard_bits: u32,
    pub slot_bits: u32,
}

impl Addressing {
    #[inline(always)]
    fn address(self, node: &Node) -> usize {
        hash::slot(hash::hash(&[node.key()]), self.shard_bits + self.slot_bits)
    }

    #[inline(always)]
    pub fn shard(self, node: &Node) -> usize {
        self.address(node) >> self.slot_bits
    }

    #[inline(always)]
    fn slot(self, node: &Node) -> usize {
        self.address(node) & ((1 << self.slot_bits) - 1)
    }
}

/// One shard's slots. Each holds 15 cells of a board, which settle the 16th, and in the low four
/// bits the node's slack, which for one board rises and falls with the moves left.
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
        let (cells, slack) = (node.key() << 4, u64::from(plain.min(reflected)));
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
