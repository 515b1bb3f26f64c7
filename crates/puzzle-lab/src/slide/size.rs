//! The shape of a board, and its cells.

use std::fmt;

use puzzle_core::direction::Direction;

const MAX_SIDE: usize = 100;

/// A board's columns and rows. Its cells count from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// Returns an error message unless both sides are from 2 to 100.
    pub fn new(width: usize, height: usize) -> Result<Size, String> {
        let size = Size { width, height };
        match width.min(height) >= 2 && width.max(height) <= MAX_SIDE {
            true => Ok(size),
            false => Err(format!("the size is {size}, but a side is 2 to {MAX_SIDE}")),
        }
    }

    /// The number of cells.
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// A cell's column and row.
    pub(crate) fn coordinates(self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// How many columns and how many rows apart two cells are.
    pub(crate) fn gaps(self, a: usize, b: usize) -> (usize, usize) {
        let (a, b) = (self.coordinates(a), self.coordinates(b));
        (a.0.abs_diff(b.0), a.1.abs_diff(b.1))
    }

    pub(crate) fn distance(self, a: usize, b: usize) -> usize {
        let (columns, rows) = self.gaps(a, b);
        columns + rows
    }

    pub(crate) fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => cell.checked_sub(self.width),
            Direction::Down => Some(cell + self.width).filter(|&next| next < self.cells()),
            Direction::Left => (!cell.is_multiple_of(self.width)).then(|| cell - 1),
            Direction::Right => Some(cell + 1).filter(|next| !next.is_multiple_of(self.width)),
        }
    }

    /// Whether a chessboard has the cell in the colour of its first.
    pub(crate) fn is_dark(self, cell: usize) -> bool {
        self.distance(0, cell).is_multiple_of(2)
    }

    /// The directions out of a cell, each with the cell that it leads to.
    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = (Direction, usize)> {
        (Direction::ALL.into_iter())
            .filter_map(move |direction| Some((direction, self.neighbour(cell, direction)?)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}
