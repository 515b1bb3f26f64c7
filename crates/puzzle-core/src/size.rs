//! The size of a sliding puzzle, and the geometry of its cells.

use std::fmt;

use crate::direction::Direction;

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
    /// The size of the 15-puzzle.
    pub const FIFTEEN: Size = Size {
        width: 4,
        height: 4,
    };

    /// A size whose sides are 2 to 100, or else a message that says so.
    pub fn new(width: usize, height: usize) -> Result<Size, String> {
        let size = Size { width, height };
        match width.min(height) >= 2 && width.max(height) <= MAX_SIDE {
            true => Ok(size),
            false => Err(format!(
                "the size is {}, but a side is 2 to {}",
                size, MAX_SIDE
            )),
        }
    }

    /// Reads `WIDTHxHEIGHT`.
    pub fn parse(text: &str) -> Result<Size, String> {
        let (width, height) = sides(text).ok_or("a size is WIDTHxHEIGHT, such as 4x3")?;
        Size::new(width, height)
    }

    /// The number of cells.
    #[inline]
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// A cell's column and row.
    #[inline]
    pub fn coordinates(self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// How many columns and how many rows apart two cells are.
    #[inline]
    pub fn gaps(self, a: usize, b: usize) -> (usize, usize) {
        let (a, b) = (self.coordinates(a), self.coordinates(b));
        (a.0.abs_diff(b.0), a.1.abs_diff(b.1))
    }

    /// The Manhattan distance between two cells.
    #[inline]
    pub fn distance(self, a: usize, b: usize) -> usize {
        let (columns, rows) = self.gaps(a, b);
        columns + rows
    }

    /// The cell next to `cell`, unless that is off the board.
    #[inline]
    pub fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => cell.checked_sub(self.width),
            Direction::Down => Some(cell + self.width).filter(|&next| next < self.cells()),
            Direction::Left => (cell % self.width != 0).then(|| cell - 1),
            Direction::Right => Some(cell + 1).filter(|next| next % self.width != 0),
        }
    }

    /// Whether `cell` has the same colour as cell 0 on a chessboard.
    #[inline]
    pub fn is_dark(self, cell: usize) -> bool {
        self.distance(0, cell) % 2 == 0
    }

    /// The neighbours of a cell, each with its direction.
    #[inline]
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = (Direction, usize)> {
        let directions = Direction::ALL.iter();
        directions.filter_map(move |&direction| Some((direction, self.neighbour(cell, direction)?)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// The two numbers of `4x3`, `4 X 3` or `4×3`.
pub(crate) fn sides(text: &str) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(['x', 'X', '×'])?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}
