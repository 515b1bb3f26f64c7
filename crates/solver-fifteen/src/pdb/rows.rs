//! The beam's admissible heuristic: pattern databases of the goal's rows, a byte an entry. The
//! reflected look-up gives a second lower bound, by columns.

use std::convert::TryInto;

use super::build::{Distances, Table};
use super::keys::{KeyTable, Keys, ROWS};

pub struct RowDatabases {
    tables: Box<[Table; 4]>,
    pub key_table: KeyTable,
}

impl RowDatabases {
    pub fn new() -> RowDatabases {
        let mut tables = vec![[0; 1 << 16]; 4].into_boxed_slice();
        Distances::<4>::new(&ROWS[..3]).fill(&mut tables[..3]);
        Distances::<3>::new(&ROWS[3..]).fill(&mut tables[3..]);
        RowDatabases {
            tables: tables.try_into().expect("there are four"),
            key_table: KeyTable::new(ROWS),
        }
    }

    /// Both lower bounds. They are zero only for the goal.
    #[inline(always)]
    pub fn look_up(&self, keys: Keys) -> [usize; 2] {
        let mut bounds = [0; 2];
        for view in 0..2 {
            for at in 0..4 {
                bounds[view] += self.tables[at][keys.key(view, at) as usize] as usize;
            }
        }
        bounds
    }
}

#[cfg(test)]
mod tests {
    use std::collections::hash_map::{Entry, HashMap};
    use std::collections::VecDeque;

    use puzzle_core::board::Board;
    use puzzle_core::direction::Direction;

    use super::*;
    use crate::pdb::keys::members;

    /// One pattern's table, the slow way: a search over the cells of its tiles and of the blank.
    fn plain_table(homes: &[usize]) -> HashMap<Vec<usize>, u8> {
        let (mut table, mut visited) = (HashMap::new(), std::collections::HashSet::new());
        let mut queue = VecDeque::from([(homes.to_vec(), 15, 0)]);
        while let Some((cells, blank, moves)) = queue.pop_front() {
            if !visited.insert((cells.clone(), blank)) {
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
        for (table, homes) in RowDatabases::new().tables.iter().zip(ROWS) {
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
    fn bounds_never_exceed_breadth_first_distances() {
        let databases = RowDatabases::new();
        let mut distances = HashMap::from([(Board::GOAL, 0)]);
        let mut queue = VecDeque::from([Board::GOAL]);
        while distances.len() < 200_000 {
            let board = queue.pop_front().unwrap();
            let distance = distances[&board];
            for bound in databases.look_up(databases.key_table.keys(board)) {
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
