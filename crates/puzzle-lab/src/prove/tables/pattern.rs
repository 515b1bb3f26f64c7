//! A pattern, which is a set of tiles with its own database, and the indexing of that database.

use std::ops::Range;
use std::sync::Arc;

use super::permutation::{Permutation, Ranking, factorial};
use super::placement::{PLACEMENTS, Placement};
use crate::cpu::{Gather, Portable};

const ONES: u64 = 0x1111_1111_1111_1111;
const LOW_BITS: u64 = 7 * ONES;

/// A pattern's table holds a line for each permutation of its tiles, with a bit for each placement:
/// bit 1 of the number of moves that those tiles need. A pattern finds its tiles on a *coded*
/// board, where they are numbered consecutively.
#[derive(Clone)]
pub struct Pattern {
    size: usize,
    /// The cells that its tiles belong on.
    homes: u16,
    /// Added to each nibble of a coded board, this takes the pattern's first code to 0.
    rebase: u64,
    /// Added to three bits, this carries unless they are below `size`.
    overflow: u64,
    ranking: Arc<Ranking>,
    /// Where the table starts among the others, and the length of its lines, in bits.
    start: usize,
    line: usize,
}

impl Pattern {
    /// The pattern of `tiles`, which are in ascending order.
    pub fn new(tiles: &[u8], first_code: usize, start_byte: usize) -> Pattern {
        assert!(tiles.is_sorted());
        let size = tiles.len();
        Pattern {
            size,
            homes: tiles.iter().map(|tile| 1 << (tile - 1)).sum(),
            rebase: ONES * (16 - first_code as u64),
            overflow: ONES * (8 - size as u64),
            ranking: Arc::new(Ranking::new(size)),
            start: 8 * start_byte,
            line: PLACEMENTS.of(size).len().next_multiple_of(64),
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn entries(&self) -> u64 {
        (factorial(self.size) * PLACEMENTS.of(self.size).len()) as u64
    }

    pub fn line_bytes(&self) -> usize {
        self.line / 8
    }

    /// Where its table lies among the others.
    pub fn bytes(&self) -> Range<usize> {
        self.start / 8..self.start / 8 + factorial(self.size) * self.line_bytes()
    }

    pub fn goal(&self) -> (Placement, Permutation) {
        (
            Placement::new(self.homes, 15),
            Permutation::sorted(self.size),
        )
    }

    pub fn rank(&self, permutation: Permutation) -> usize {
        self.ranking.rank(permutation)
    }

    /// The cells that its tiles occupy on a coded board, and their permutation.
    #[inline(always)]
    pub fn find(&self, board: u64, cpu: impl Gather) -> (u16, Permutation) {
        let low_sums = (board & LOW_BITS) + (self.rebase & LOW_BITS);
        let rebased = low_sums ^ (board ^ self.rebase) & !LOW_BITS;
        let members = !(rebased | ((low_sums & LOW_BITS) + self.overflow)) & !LOW_BITS;
        let (occupied, permutation) = cpu.gather(low_sums, members);
        (occupied, Permutation(permutation))
    }

    /// The position in the tables of the line of bits for `permutation`.
    #[inline(always)]
    pub fn line(&self, permutation: Permutation) -> usize {
        self.start + self.ranking.rank(permutation) * self.line
    }

    /// The number of moves that its tiles need, found by walking down the table to the goal.
    pub fn distance(&self, tables: &[u8], board: u64, blank: usize) -> u8 {
        let (occupied, mut permutation) = self.find(board, Portable);
        let mut placement = Placement::new(occupied, blank);
        let goal = self.goal();
        let modulo_4 = |placement: Placement, permutation| {
            let high = bit(tables, self.line(permutation) + placement.number());
            2 * high + (placement.colour() ^ goal.0.colour())
        };
        for distance in 0..u8::MAX {
            if (placement, permutation) == goal {
                return distance;
            }
            let nearer = (modulo_4(placement, permutation) + 3) % 4;
            (placement, permutation) = (placement.slides())
                .map(|slide| (slide.result, permutation.moved(slide.from, slide.to)))
                .find(|&(placement, permutation)| modulo_4(placement, permutation) == nearer)
                .expect("every entry but the goal has a neighbour that is nearer");
        }
        unreachable!("a table leads down to the goal")
    }
}

#[inline(always)]
pub fn bit(tables: &[u8], position: usize) -> u32 {
    u32::from(tables[position / 8]) >> (position % 8) & 1
}
