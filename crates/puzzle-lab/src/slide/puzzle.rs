//! A board and its goal as one permutation, so that no search needs to know the goal.

use std::ops::Range;

use itertools::{Itertools, iproduct};
use puzzle_core::direction::Direction;

use super::tree::Moves;
use puzzle_core::size::Size;

const ON_BOARD: &str = "the blank stays on the board";

/// A board to solve. Each tile is named by its home: the cell on which the goal has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) size: Size,
    /// For each cell, the home of the tile on it, or of the blank.
    pub(crate) homes: Vec<u16>,
    /// The cell of the blank.
    pub(crate) blank: usize,
}

impl Puzzle {
    /// The puzzle of sliding `tiles` into the order of `goal`. Both are in reading order, with 0 for
    /// the blank. `None` unless each has every tile of a size that [`Size::new`] allows.
    pub fn new(size: Size, tiles: &[u16], goal: &[u16]) -> Option<Puzzle> {
        let cells = Size::new(size.width, size.height).ok()?.cells();
        let is_permutation = |tiles: &[u16]| tiles.iter().copied().sorted().eq(0..cells as u16);
        if !is_permutation(tiles) || !is_permutation(goal) {
            return None;
        }
        let by_tile = inverted(goal);
        let homes = tiles
            .iter()
            .map(|&tile| by_tile[usize::from(tile)])
            .collect();
        let blank = tiles.iter().position(|&tile| tile == 0)?;
        Some(Puzzle { size, homes, blank })
    }

    /// The cell on which each of an answer's moves finds its tile.
    ///
    /// # Panics
    ///
    /// If a move takes the blank off the board.
    pub fn pushed_cells(&self, moves: &[Direction]) -> impl Iterator<Item = usize> {
        moves.iter().scan(self.blank, |blank, &direction| {
            *blank = self.size.neighbour(*blank, direction).expect(ON_BOARD);
            Some(*blank)
        })
    }

    pub(crate) fn solved(size: Size, blank: usize) -> Puzzle {
        let homes = (0..size.cells() as u16).collect();
        Puzzle { size, homes, blank }
    }

    pub(crate) fn home(&self, cell: usize) -> usize {
        usize::from(self.homes[cell])
    }

    pub(crate) fn blank_home(&self) -> usize {
        self.home(self.blank)
    }

    /// The cell and the home of each tile.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = (usize, usize)> {
        let cells = (0..self.size.cells()).filter(|&cell| cell != self.blank);
        cells.map(|cell| (cell, self.home(cell)))
    }

    /// The cell and the home of each tile that is not at home.
    pub(crate) fn misplaced(&self) -> impl Iterator<Item = (usize, usize)> {
        self.tiles().filter(|(cell, home)| cell != home)
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.misplaced().next().is_none()
    }

    /// The Manhattan distance: how many moves the tiles would take if none were in another's way.
    pub(crate) fn manhattan_distance(&self) -> usize {
        self.misplaced()
            .map(|(cell, home)| self.size.distance(cell, home))
            .sum()
    }

    /// The Manhattan distance plus linear conflicts (Hansson, Mayer and Yung), which is admissible:
    /// two more moves for each tile that must leave its own row or column to let others of that
    /// line pass.
    pub(crate) fn lower_bound(&self) -> usize {
        let Size { width, height } = self.size;
        // The tiles that can stay in a line are a longest increasing subsequence, found by patience
        // sorting.
        let (mut lines, mut conflicts) = (vec![Vec::new(); width + height], 0);
        for (cell, home) in self.tiles() {
            let (from, to) = (self.size.coordinates(cell), self.size.coordinates(home));
            let column = (from.0 == to.0).then_some(from.0);
            let row = (from.1 == to.1).then_some(width + from.1);
            for line in column.into_iter().chain(row) {
                let lasts: &mut Vec<usize> = &mut lines[line];
                match lasts.iter_mut().find(|last| **last > home) {
                    Some(last) => (*last, conflicts) = (home, conflicts + 1),
                    None => lasts.push(home),
                }
            }
        }
        self.manhattan_distance() + 2 * conflicts
    }

    /// Whether every answer has an odd length. If not, every one has an even length.
    pub(crate) fn is_odd(&self) -> bool {
        self.size.distance(self.blank, self.blank_home()) % 2 == 1
    }

    /// Whether there is an answer. A move is a swap, so the swaps that would sort the board must be
    /// odd just if the blank's way home is.
    pub fn is_solvable(&self) -> bool {
        let (mut homes, mut odd) = (self.homes.clone(), false);
        for cell in 0..homes.len() {
            while usize::from(homes[cell]) != cell {
                let home = usize::from(homes[cell]);
                homes.swap(cell, home);
                odd = !odd;
            }
        }
        odd == self.is_odd()
    }

    /// Moves the blank, which must stay on the board.
    pub(crate) fn slide(&mut self, direction: Direction) {
        let next = self.size.neighbour(self.blank, direction).expect(ON_BOARD);
        self.homes.swap(self.blank, next);
        self.blank = next;
    }

    pub(crate) fn slide_all(&mut self, moves: &[Direction]) {
        moves.iter().for_each(|&direction| self.slide(direction));
    }

    /// The board that two moves make.
    pub(crate) fn after(&self, moves: Moves) -> Puzzle {
        let mut board = self.clone();
        for cell in moves.map(usize::from) {
            board.homes.swap(board.blank, cell);
            board.blank = cell;
        }
        board
    }

    /// A rectangle of the board that holds the blank, and the home of everything in it.
    pub(crate) fn crop(&self, columns: Range<usize>, rows: Range<usize>) -> Puzzle {
        let (width, height) = (columns.len(), rows.len());
        let inner = |cell| {
            let (x, y) = self.size.coordinates(cell);
            (y - rows.start) * width + x - columns.start
        };
        let cells = iproduct!(rows.clone(), columns.clone()).map(|(y, x)| y * self.size.width + x);
        Puzzle {
            size: Size { width, height },
            homes: cells.map(|cell| inner(self.home(cell)) as u16).collect(),
            blank: inner(self.blank),
        }
    }

    /// The puzzle of getting from this board to `other`, which has the same goal.
    pub(crate) fn with_goal(&self, other: &Puzzle) -> Puzzle {
        let cells = inverted(&other.homes);
        let homes = self
            .homes
            .iter()
            .map(|&home| cells[usize::from(home)])
            .collect();
        Puzzle { homes, ..*self }
    }

    /// The puzzle of getting from the goal to the board. Its answers are ours, [`reversed`].
    pub(crate) fn inverse(&self) -> Puzzle {
        let (size, homes, blank) = (self.size, inverted(&self.homes), self.blank_home());
        Puzzle { size, homes, blank }
    }
}

fn inverted(permutation: &[u16]) -> Vec<u16> {
    let mut inverse = permutation.to_vec();
    for (index, &item) in (0..).zip(permutation) {
        inverse[usize::from(item)] = index;
    }
    inverse
}

/// The moves that undo these.
pub fn reversed(moves: &[Direction]) -> Vec<Direction> {
    moves
        .iter()
        .rev()
        .map(|direction| direction.opposite())
        .collect()
}
