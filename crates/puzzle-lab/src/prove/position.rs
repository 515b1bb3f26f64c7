//! A board and its goal as one permutation.

use puzzle_core::direction::Direction;

use super::grid::{Grid, MAX_CELLS, Symmetry};

/// A solvable board. Each tile is named by its home, the cell on which the goal has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub grid: Grid,
    /// For each cell, the home of the tile on it, or of the blank.
    homes: [u8; MAX_CELLS],
    pub blank: usize,
}

impl Position {
    pub fn new(grid: Grid, blank: usize, home: impl Fn(usize) -> usize) -> Position {
        let home = |cell| {
            if cell < grid.cells() {
                home(cell) as u8
            } else {
                0
            }
        };
        let homes = std::array::from_fn(home);
        Position { grid, homes, blank }
    }

    pub fn home(&self, cell: usize) -> usize {
        usize::from(self.homes[cell])
    }

    pub fn blank_home(&self) -> usize {
        self.home(self.blank)
    }

    /// Moves the blank, which must stay on the board.
    pub fn slide(&mut self, direction: Direction) {
        let next = self.grid.neighbour(self.blank, direction);
        let next = next.expect("the blank stays on the board");
        self.homes.swap(self.blank, next);
        self.blank = next;
    }

    /// The problem of getting from the goal to this board. Its answers are ours, undone.
    pub fn inverse(&self) -> Position {
        let mut inverse = *self;
        for cell in 0..self.grid.cells() {
            inverse.homes[self.home(cell)] = cell as u8;
        }
        inverse.blank = self.blank_home();
        inverse
    }

    /// The symmetries that leave both the board and its goal as they are.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        self.grid.symmetries(self.grid).filter(|symmetry| {
            let is_kept = |cell| self.home(symmetry.cell(cell)) == symmetry.cell(self.home(cell));
            symmetry.cell(self.blank) == self.blank && (0..self.grid.cells()).all(is_kept)
        })
    }
}
