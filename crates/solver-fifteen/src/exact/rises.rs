//! One partition's lower bounds, followed move by move.
//!
//! A move changes one pattern's distance, by exactly one. So a search that knows the bounds at its
//! start needs only a bit for each move and view: whether the bound rises.

use std::convert::TryInto;

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;

use crate::keys::{mirror, nibbles, Keying, Keys, Partition};
use crate::patterns::Distances;

/// Where a move's bit is: in which pattern's table, and under which mask.
#[derive(Clone, Copy, Default)]
struct Probe {
    pattern: u16,
    mask: u16,
}

pub struct Rises {
    pub keying: Keying,
    fours: Distances<4>,
    three: Distances<3>,
    tables: Box<[[u16; 1 << 16]; 4]>,
    /// By the tile that slides, the blank's direction, and the view.
    probes: [[[Probe; 2]; 4]; 16],
}

impl Rises {
    pub fn new(partition: Partition) -> Rises {
        let (fours, three) = (
            Distances::new(&partition[..3]),
            Distances::new(&partition[3..]),
        );
        let mut tables = vec![[0; 1 << 16]; 4].into_boxed_slice();
        fours.fill_rises(&mut tables[..3]);
        three.fill_rises(&mut tables[3..]);
        let nibbles = nibbles(partition);
        let probe = |tile: usize, way: usize| Probe {
            pattern: nibbles[tile] as u16 / 4,
            mask: 1 << (nibbles[tile] % 4 * 4 + way),
        };
        let mut probes = [[[Probe::default(); 2]; 4]; 16];
        for tile in 1..16 {
            // The mirror exchanges the axes.
            probes[tile] = Direction::ALL.map(|way| {
                [
                    probe(tile, way.index()),
                    probe(mirror(tile, 0).0, way.index() ^ 2),
                ]
            });
        }
        Rises {
            keying: Keying::new(partition),
            fours,
            three,
            tables: tables.try_into().expect("there are four"),
            probes,
        }
    }

    /// The bounds of the board and of its mirror image. They are zero only for the goal.
    pub fn bounds(&self, board: Board) -> [usize; 2] {
        let keys = self.keying.keys(board);
        let bound = |view: usize, blank: usize| {
            let fours = (0..3).map(|lane| self.fours.at(lane, keys.key(view, lane), blank));
            usize::from(fours.sum::<u8>() + self.three.at(0, keys.key(view, 3), blank))
        };
        [
            bound(0, board.blank()),
            bound(1, mirror(0, board.blank()).1),
        ]
    }

    /// Whether each bound rises when the blank moves onto `tile`. Otherwise it falls.
    #[inline(always)]
    pub fn look_up(&self, keys: &Keys, tile: usize, way: usize) -> [bool; 2] {
        let rises = |view: usize| {
            let Probe { pattern, mask } = self.probes[tile][way % 4][view];
            let pattern = pattern as usize % 4;
            self.tables[pattern][keys.key(view, pattern) as usize] & mask != 0
        };
        [rises(0), rises(1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bounds::Bounds;
    use crate::exact::BLOCKS;
    use crate::keys::ROWS;

    /// Bounds that are zero at the goal and change by one a move are lower bounds.
    #[test]
    fn bounds_change_as_the_bits_say_along_random_play() {
        let (mut rng, least_of_regions) = (judge_rules::Rng::new(4), Bounds::new());
        for partition in [BLOCKS, ROWS] {
            let (rises, mut board, mut bounds) = (Rises::new(partition), Board::GOAL, [0; 2]);
            for _ in 0..200_000 {
                assert_eq!(bounds, rises.bounds(board), "{board:?}");
                let (keys, way) = (rises.keying.keys(board), rng.pick(&Direction::ALL));
                if partition == ROWS {
                    let least = least_of_regions.look_up(keys);
                    assert!(bounds[0] >= least[0] && bounds[1] >= least[1]);
                }
                if let Some(next) = board.slide(way) {
                    let up = rises.look_up(&keys, board.tile(next.blank()).into(), way.index());
                    bounds = [0, 1].map(|view| bounds[view] + 2 * usize::from(up[view]) - 1);
                    board = next;
                }
            }
        }
    }
}
