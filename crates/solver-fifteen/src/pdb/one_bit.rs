//! One-bit pattern databases, which know the blank's zero-tile region.
//!
//! A move changes one pattern's distance, by exactly one. So a search that knows the bounds at its
//! start needs only a bit for each move and view: whether the bound increases.

use std::convert::TryInto;

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;

use super::build::Distances;
use super::keys::{mirror, nibbles, KeyTable, Keys, Partition};

/// Where a move's bit is: in which pattern's table, and under which mask.
#[derive(Clone, Copy, Default)]
struct Probe {
    pattern: u16,
    mask: u16,
}

pub struct OneBitDatabases {
    pub key_table: KeyTable,
    fours: Distances<4>,
    three: Distances<3>,
    tables: Box<[[u16; 1 << 16]; 4]>,
    /// By the tile that slides, the blank's direction, and the view.
    probes: [[[Probe; 2]; 4]; 16],
}

impl OneBitDatabases {
    pub fn new(partition: Partition) -> OneBitDatabases {
        let (fours, three) = (
            Distances::new(&partition[..3]),
            Distances::new(&partition[3..]),
        );
        let mut tables = vec![[0; 1 << 16]; 4].into_boxed_slice();
        fours.fill_one_bit(&mut tables[..3]);
        three.fill_one_bit(&mut tables[3..]);
        let nibbles = nibbles(partition);
        let probe = |tile: usize, direction: usize| Probe {
            pattern: nibbles[tile] as u16 / 4,
            mask: 1 << (nibbles[tile] % 4 * 4 + direction),
        };
        let mut probes = [[[Probe::default(); 2]; 4]; 16];
        for tile in 1..16 {
            // The mirror exchanges the axes.
            probes[tile] = Direction::ALL.map(|direction| {
                [
                    probe(tile, direction.index()),
                    probe(mirror(tile, 0).0, direction.index() ^ 2),
                ]
            });
        }
        OneBitDatabases {
            key_table: KeyTable::new(partition),
            fours,
            three,
            tables: tables.try_into().expect("there are four"),
            probes,
        }
    }

    /// The bounds of the board and of its mirror image. They are zero only for the goal.
    pub fn bounds(&self, board: Board) -> [usize; 2] {
        let keys = self.key_table.keys(board);
        let bound = |view: usize, blank: usize| {
            let fours = (0..3).map(|lane| self.fours.at(lane, keys.key(view, lane), blank));
            usize::from(fours.sum::<u8>() + self.three.at(0, keys.key(view, 3), blank))
        };
        [
            bound(0, board.blank()),
            bound(1, mirror(0, board.blank()).1),
        ]
    }

    /// Whether each bound increases when the blank moves onto `tile`. Otherwise it decreases.
    #[inline(always)]
    pub fn look_up(&self, keys: &Keys, tile: usize, direction: usize) -> [bool; 2] {
        let increases = |view: usize| {
            let Probe { pattern, mask } = self.probes[tile][direction % 4][view];
            let pattern = pattern as usize % 4;
            self.tables[pattern][keys.key(view, pattern) as usize] & mask != 0
        };
        [increases(0), increases(1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pdb::keys::{BLOCKS, ROWS};
    use crate::pdb::rows::RowDatabases;

    /// Bounds that are zero at the goal and change by one with each move are admissible.
    #[test]
    fn bounds_change_as_the_bits_say_along_random_play() {
        let (mut rng, rows) = (judge_rules::Rng::new(4), RowDatabases::new());
        for partition in [BLOCKS, ROWS] {
            let (databases, mut board, mut bounds) =
                (OneBitDatabases::new(partition), Board::GOAL, [0; 2]);
            for _ in 0..200_000 {
                assert_eq!(bounds, databases.bounds(board), "{board:?}");
                let (keys, direction) =
                    (databases.key_table.keys(board), rng.pick(&Direction::ALL));
                if partition == ROWS {
                    let minimum = rows.look_up(keys);
                    assert!(bounds[0] >= minimum[0] && bounds[1] >= minimum[1]);
                }
                if let Some(next) = board.slide(direction) {
                    let up = databases.look_up(
                        &keys,
                        board.tile(next.blank()).into(),
                        direction.index(),
                    );
                    bounds = [0, 1].map(|view| bounds[view] + 2 * usize::from(up[view]) - 1);
                    board = next;
                }
            }
        }
    }
}
