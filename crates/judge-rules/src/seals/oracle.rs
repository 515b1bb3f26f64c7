//! The brute-force oracle: breadth-first search with no pruning.
//!
//! Its only reduction is that small seals are interchangeable, since no rule depends on their names.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::check::Move;
use super::map::{DADDY, Map, Place, Slide};
use crate::Direction;

/// What the oracle found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    /// An answer, and there is none shorter.
    Shortest(Vec<Move>),
    /// Every reachable position was visited, and none is solved.
    Unsolvable,
    /// The limit on positions was reached first.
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
struct Edge {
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
        let mut visited = IndexSet::<Box<[Cell]>, FxBuildHasher>::default();
        visited.insert(position.as_slice().into());
        let mut edges = vec![None];
        let mut next = Vec::new();

        let mut parent = 0;
        while let Some(stored) = visited.get_index(parent) {
            if visited.len() > max_positions {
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
                    if visited.contains(next.as_slice()) {
                        continue;
                    }
                    visited.insert(next.as_slice().into());
                    edges.push(Some(Edge {
                        parent,
                        from,
                        direction,
                    }));
                    if place(next[0]) == self.transmitter {
                        return Search::Shortest(self.moves_to_last(&edges));
                    }
                }
            }
            parent += 1;
        }
        Search::Unsolvable
    }

    /// Plays the path to the newest position from the start, to learn each mover's name.
    fn moves_to_last(&self, edges: &[Option<Edge>]) -> Vec<Move> {
        let last = edges[edges.len() - 1];
        let backwards: Vec<_> = std::iter::successors(last, |edge| edges[edge.parent]).collect();
        let mut map = self.clone();
        let name_and_play = |&Edge {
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
