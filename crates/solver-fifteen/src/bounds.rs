//! Two lower bounds on a board's distance from the goal, from four patterns of tiles.
//!
//! The board's mirror image in the main diagonal is as far from the goal as the board is, so the
//! same tables, asked about it, give the second bound: if the patterns are rows, by columns.

use std::convert::TryInto;

use puzzle_core::board::Board;

use crate::patterns::{self, members, Table};

/// Three patterns of four tiles and one of three, each as the bit set of its tiles' homes.
pub type Partition = [u16; 4];

/// The network is trained on these.
pub const ROWS: Partition = [0x000F, 0x00F0, 0x0F00, 0x7000];

/// The cell of each tile, on the board and on its mirror image. Each 16 bits are the key of one
/// pattern's table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(16))]
pub struct Keys([u64; 2]);

impl Keys {
    #[inline(always)]
    fn toggle(self, other: Keys) -> Keys {
        Keys([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

pub struct Bounds {
    tables: Box<[Table; 4]>,
    /// By tile, then cell.
    keys: [[Keys; 16]; 16],
}

impl Bounds {
    pub fn new(partition: Partition) -> Bounds {
        let mut tables = vec![[0; 1 << 16]; 4].into_boxed_slice();
        patterns::build::<4>(&partition[..3], &mut tables[..3]);
        patterns::build::<3>(&partition[3..], &mut tables[3..]);
        let mut shifts = [0; 16];
        for (nibble, home) in partition
            .iter()
            .flat_map(|&homes| members(homes))
            .enumerate()
        {
            shifts[home + 1] = 4 * nibble;
        }
        let mut keys = [[Keys::default(); 16]; 16];
        for cell in 0..16 {
            for tile in 1..16 {
                let views = [(tile, cell), mirror(tile, cell)];
                keys[tile][cell] = Keys(views.map(|(tile, cell)| (cell as u64) << shifts[tile]));
            }
        }
        let tables = tables.try_into().expect("there are four");
        Bounds { tables, keys }
    }

    #[inline(always)]
    pub fn keys(&self, board: Board) -> Keys {
        let mut keys = Keys::default();
        for cell in 0..16 {
            keys = keys.toggle(self.keys[board.tile(cell) as usize][cell]);
        }
        keys
    }

    /// The keys after `tile` slides from one cell to another.
    #[inline(always)]
    pub fn slide(&self, keys: Keys, tile: usize, from: usize, to: usize) -> Keys {
        keys.toggle(self.keys[tile][from])
            .toggle(self.keys[tile][to])
    }

    /// Both bounds. They are zero only for the goal.
    #[inline(always)]
    pub fn look_up(&self, keys: Keys) -> [usize; 2] {
        let mut bounds = [0; 2];
        for view in 0..2 {
            for at in 0..4 {
                bounds[view] +=
                    self.tables[at][(keys.0[view] >> (16 * at)) as u16 as usize] as usize;
            }
        }
        bounds
    }
}

/// What a tile on a cell becomes in the board's mirror image. The blank stays the blank.
pub fn mirror(tile: usize, cell: usize) -> (usize, usize) {
    let flip = |cell: usize| cell % 4 * 4 + cell / 4;
    ((flip((tile + 15) % 16) + 1) % 16, flip(cell))
}

#[cfg(test)]
mod tests {
    use std::collections::hash_map::{Entry, HashMap};
    use std::collections::VecDeque;

    use puzzle_core::direction::Direction;

    use super::*;
    use crate::exact::BLOCKS;

    /// One pattern's table, the slow way: a search over the cells of its tiles and of the blank.
    fn plain_table(homes: &[usize]) -> HashMap<Vec<usize>, u8> {
        let (mut table, mut seen) = (HashMap::new(), std::collections::HashSet::new());
        let mut queue = VecDeque::from([(homes.to_vec(), 15, 0)]);
        while let Some((cells, blank, moves)) = queue.pop_front() {
            if !seen.insert((cells.clone(), blank)) {
                continue;
            }
            table.entry(cells.clone()).or_insert(moves);
            for next in Direction::ALL
                .iter()
                .filter_map(|&d| Board::neighbour(blank, d))
            {
                let mut cells = cells.clone();
                match cells.iter().position(|&cell| cell == next) {
                    None => queue.push_front((cells, next, moves)),
                    Some(tile) => {
                        cells[tile] = blank;
                        queue.push_back((cells, next, moves + 1));
                    }
                }
            }
        }
        table
    }

    #[test]
    fn tables_equal_a_plain_search() {
        let tables = [ROWS, BLOCKS].map(|partition| Bounds::new(partition).tables);
        let tables = tables.iter().flat_map(|tables| tables.iter());
        for (table, homes) in tables.zip([ROWS, BLOCKS].concat()) {
            let homes: Vec<usize> = members(homes).collect();
            let plain = plain_table(&homes);
            assert_eq!(plain.len(), (17 - homes.len()..=16).product::<usize>());
            for (cells, moves) in plain {
                let key = cells.iter().rev().fold(0, |key, cell| key << 4 | cell);
                assert_eq!(table[key], moves, "{homes:?} from {cells:?}");
            }
        }
    }

    #[test]
    fn bounds_never_pass_breadth_first_distances() {
        let bounds = Bounds::new(ROWS);
        let mut distances = HashMap::from([(Board::GOAL, 0)]);
        let mut queue = VecDeque::from([Board::GOAL]);
        while distances.len() < 200_000 {
            let board = queue.pop_front().unwrap();
            let distance = distances[&board];
            for bound in bounds.look_up(bounds.keys(board)) {
                assert!(
                    bound <= distance && (bound == 0) == (distance == 0),
                    "{board:?}"
                );
            }
            for next in Direction::ALL.iter().filter_map(|&d| board.slide(d)) {
                if let Entry::Vacant(entry) = distances.entry(next) {
                    entry.insert(distance + 1);
                    queue.push_back(next);
                }
            }
        }
    }
}
