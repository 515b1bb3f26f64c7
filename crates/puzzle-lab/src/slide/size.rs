//! The shape of a board, and its cells.

use std::fmt;

use puzzle_core::direction::Direction;

const LONGEST_SIDE: usize = 100;

/// A board's columns and rows. Its cells count from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// Refuses, in words, a side that is not 2 to 100.
    pub fn new(width: usize, height: usize) -> Result<Size, String> {
        let size = Size { width, height };
        match width.min(height) >= 2 && width.max(height) <= LONGEST_SIDE {
            true => Ok(size),
            false => Err(format!(
                "the size is {size}, but a side is 2 to {LONGEST_SIDE}"
            )),
        }
    }

    /// The number of cells.
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// A cell's column and row.
    pub(crate) fn place(self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// How many columns and how many rows apart two cells are.
    pub(crate) fn gaps(self, a: usize, b: usize) -> (usize, usize) {
        let (a, b) = (self.place(a), self.place(b));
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

    /// The ways out of a cell, and where they lead.
    pub(crate) fn exits(self, cell: usize) -> impl Iterator<Item = (Direction, usize)> {
        (Direction::ALL.into_iter()).filter_map(move |way| Some((way, self.neighbour(cell, way)?)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}
