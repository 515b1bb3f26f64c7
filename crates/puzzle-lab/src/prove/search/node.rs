//! A position in the search, the moves that lead on from it, and the path that led to it.

use puzzle_core::direction::Direction;

use crate::prove::heuristic::{Heuristic, Slack};
use crate::prove::position::Position;

/// A board in one word. A cell holds its tile's home XOR the blank's home, so the blank is 0.
pub trait Packed: Copy + Default + Send + Sync {
    fn get(self, cell: usize) -> usize;

    /// Puts `value` on an empty cell, or takes it off again.
    fn toggle(self, cell: usize, value: usize) -> Self;
}

/// Up to 16 cells, at four bits each.
impl Packed for u64 {
    #[inline(always)]
    fn get(self, cell: usize) -> usize {
        self.wrapping_shr(4 * cell as u32) as usize % 16
    }

    #[inline(always)]
    fn toggle(self, cell: usize, value: usize) -> u64 {
        self ^ (value as u64).wrapping_shl(4 * cell as u32)
    }
}

/// Up to 25 cells, at five bits each.
impl Packed for u128 {
    #[inline(always)]
    fn get(self, cell: usize) -> usize {
        self.wrapping_shr(5 * cell as u32) as usize % 32
    }

    #[inline(always)]
    fn toggle(self, cell: usize, value: usize) -> u128 {
        self ^ (value as u128).wrapping_shl(5 * cell as u32)
    }
}

/// The blank's cell and the move that brought it there, as `8 * cell + direction`.
#[derive(Clone, Copy, Default)]
pub struct Heading(u8);

impl Heading {
    const NO_DIRECTION: usize = 4;

    fn new(blank: usize, direction: usize) -> Heading {
        Heading((8 * blank + direction) as u8)
    }

    #[inline(always)]
    pub fn blank(self) -> usize {
        usize::from(self.0 / 8)
    }

    /// The index of the move's direction.
    #[inline(always)]
    pub fn direction(self) -> usize {
        usize::from(self.0 % 4)
    }
}

/// The moves from a heading: all that stay on the board and do not undo the last.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub headings: [Heading; 4],
    pub count: u8,
}

/// The move generator for the searches from one root.
pub struct Successors {
    exits: [Exits; 256],
    blank_home: usize,
}

impl Successors {
    pub fn new(root: &Position) -> Successors {
        let mut all = [Exits::default(); 256];
        let mut add = |heading: Heading, cell, direction: Direction| {
            let exits = &mut all[usize::from(heading.0)];
            exits.headings[usize::from(exits.count)] = Heading::new(cell, direction.index());
            exits.count += 1;
        };
        for blank in 0..root.grid.cells() {
            for direction in Direction::ALL {
                let Some(cell) = root.grid.neighbour(blank, direction) else {
                    continue;
                };
                for last in Direction::ALL
                    .into_iter()
                    .filter(|&it| it != direction.opposite())
                {
                    add(Heading::new(blank, last.index()), cell, direction);
                }
                // On a symmetric board, first moves that mirror each other are equally good.
                if blank == root.blank && root.symmetries().all(|it| it.cell(cell) >= cell) {
                    add(Heading::new(blank, Heading::NO_DIRECTION), cell, direction);
                }
            }
        }
        Successors {
            exits: all,
            blank_home: root.blank_home(),
        }
    }

    #[inline(always)]
    pub fn exits(&self, heading: Heading) -> &Exits {
        &self.exits[usize::from(heading.0)]
    }

    /// The home of the tile on `cell` of a packed board.
    #[inline(always)]
    pub fn tile(&self, board: impl Packed, cell: usize) -> usize {
        board.get(cell) ^ self.blank_home
    }

    /// A packed board after `tile` moves between two cells.
    #[inline(always)]
    pub fn slide<B: Packed>(&self, board: B, tile: usize, source: usize, target: usize) -> B {
        let value = tile ^ self.blank_home;
        board.toggle(source, value).toggle(target, value)
    }
}

/// The first 63 moves from the root, at two bits each, after a leading 1. Any more are left out.
#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
pub struct Path(u128);

impl Path {
    const EMPTY: Path = Path(1);

    #[inline(always)]
    pub fn then(self, heading: Heading) -> Path {
        match self.0 >> 126 {
            0 => Path(self.0 << 2 | heading.direction() as u128),
            _ => self,
        }
    }

    pub fn moves(self) -> Vec<Direction> {
        let direction = |step| Direction::from_bits((self.0 >> (2 * step)) as usize);
        (0..self.0.ilog2() / 2).rev().map(direction).collect()
    }
}

/// A board within the bound, with room for the states of `N` patterns.
#[derive(Clone, Copy)]
pub struct Node<B, S, const N: usize> {
    pub board: B,
    pub path: Path,
    pub slack: Slack,
    pub heading: Heading,
    /// The moves that the bound still allows.
    pub left: u16,
    pub states: [S; N],
}

impl<B: Packed, S, const N: usize> Node<B, S, N> {
    /// The start of an iteration, unless the heuristic refutes `bound` at once.
    pub fn root(
        root: &Position,
        heuristic: &Heuristic,
        bound: usize,
        state: impl Fn(usize) -> S,
    ) -> Option<Self> {
        let put = |board: B, cell| board.toggle(cell, root.home(cell) ^ root.blank_home());
        let last_slot = heuristic.states.len() - 1;
        Some(Node {
            board: (0..root.grid.cells()).fold(B::default(), put),
            path: Path::EMPTY,
            slack: heuristic.slack(bound)?,
            heading: Heading::new(root.blank, Heading::NO_DIRECTION),
            left: bound as u16,
            states: std::array::from_fn(|slot| state(slot.min(last_slot))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_first_63_moves() {
        let moves: Vec<_> = (0..80)
            .map(|step| Direction::from_bits(step * step / 3))
            .collect();
        for length in 0..moves.len() {
            let path = moves[..length]
                .iter()
                .map(|direction| Heading::new(5, direction.index()))
                .fold(Path::EMPTY, Path::then);
            assert_eq!(path.moves(), moves[..length.min(63)]);
        }
    }
}
