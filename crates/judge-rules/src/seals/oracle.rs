//! The brute-force oracle: breadth-first search with no pruning.
//!
//! Its one economy is that small seals are interchangeable, since no rule reads their names.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Move;
use super::map::{DADDY, Map, Place, Slide};
use crate::Direction;

/// What the oracle found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    /// An answer, and there is none shorter.
    Shortest(Vec<Move>),
    /// Every position within reach was seen, and none is solved.
    Unsolvable,
    /// The cap on positions came first.
    TooLarge,
}

/// A [`Place`] in less memory. Positions list Daddy's first, then the others' in sorted order.
type Cell = (u16, u16);

fn cell((column, row): Place) -> Cell {
    (column as u16, row as u16)
}

fn place((column, row): Cell) -> Place {
    (column.into(), row.into())
}

/// The move that first led to a position.
#[derive(Clone, Copy)]
struct Arrival {
    parent: usize,
    from: Cell,
    direction: Direction,
}

impl Map {
    /// Finds a shortest answer by brute force, and gives up past `max_positions` positions, each
    /// of which takes about 100 bytes.
    pub fn search(&self, max_positions: usize) -> Search {
        if self.is_solved() {
            return Search::Shortest(Vec::new());
        }
        if !self.seals.contains_key(&DADDY) {
            return Search::Unsolvable;
        }
        let mut position: Vec<Cell> = self.seals.values().copied().map(cell).collect();
        position[1..].sort_unstable();
        let mut seen = IndexSet::<Box<[Cell]>, FxBuildHasher>::default();
        seen.insert(position.as_slice().into());
        let mut arrivals = vec![None];
        let mut next = Vec::new();

        let mut parent = 0;
        while let Some(stored) = seen.get_index(parent) {
            if seen.len() > max_positions {
                return Search::TooLarge;
            }
            stored[..].clone_into(&mut position);
            for (mover, &from) in position.iter().enumerate() {
                for direction in Direction::ALL {
                    next.clone_from(&position);
                    match self.trace(place(from), direction, |at| position.contains(&cell(at))) {
                        Slide::Rests(column, row) => next[mover] = cell((column, row)),
                        Slide::Drowns(..) if mover == 0 => continue,
                        Slide::Drowns(..) => drop(next.remove(mover)),
                    }
                    next[1..].sort_unstable();
                    if seen.contains(next.as_slice()) {
                        continue;
                    }
                    seen.insert(next.as_slice().into());
                    arrivals.push(Some(Arrival {
                        parent,
                        from,
                        direction,
                    }));
                    if place(next[0]) == self.transmitter {
                        return Search::Shortest(self.moves_to_last(&arrivals));
                    }
                }
            }
            parent += 1;
        }
        Search::Unsolvable
    }

    /// Plays the way to the newest position from the start, to learn each mover's name.
    fn moves_to_last(&self, arrivals: &[Option<Arrival>]) -> Vec<Move> {
        let last = arrivals[arrivals.len() - 1];
        let backwards: Vec<_> =
            std::iter::successors(last, |arrival| arrivals[arrival.parent]).collect();
        let mut map = self.clone();
        let name_and_play = |&Arrival {
                                 from, direction, ..
                             }| {
            let seal = map
                .seal_at(place(from))
                .expect("the search moved a seal from here");
            map.slide(seal, direction);
            Move { seal, direction }
        };
        backwards.iter().rev().map(name_and_play).collect()
    }
}
