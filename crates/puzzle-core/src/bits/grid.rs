//! A rectangle of cells.

use super::BitRow;
use crate::direction::Direction;

/// A grid of bits, kept both by rows and by columns so that a ray is as quick in any direction.
///
/// ```
/// use puzzle_core::bits::BitGrid;
/// use puzzle_core::direction::Direction;
///
/// // . . . #
/// // . . . .
/// // # . . .
/// let mut grid = BitGrid::new(4, 3);
/// grid.set(3, 0, true);
/// grid.set(0, 2, true);
/// assert_eq!(grid.ray(0, 0, Direction::Right), Some(3));
/// assert_eq!(grid.ray(0, 0, Direction::Down), Some(2));
/// assert_eq!(grid.ray(1, 1, Direction::Left), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitGrid {
    rows: Vec<BitRow>,
    columns: Vec<BitRow>,
}

impl BitGrid {
    /// A grid of clear cells.
    pub fn new(width: usize, height: usize) -> BitGrid {
        BitGrid {
            rows: vec![BitRow::new(width); height],
            columns: vec![BitRow::new(height); width],
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Whether the cell in column `x` of row `y` is set.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.rows[y].get(x)
    }

    /// Sets or clears a cell.
    #[inline]
    pub fn set(&mut self, x: usize, y: usize, value: bool) {
        self.rows[y].set(x, value);
        self.columns[x].set(y, value);
    }

    /// The number of set cells.
    pub fn count(&self) -> usize {
        self.rows.iter().map(BitRow::count).sum()
    }

    /// The first set cell that a ray from a cell meets: its row for a vertical ray, otherwise its
    /// column. The cell itself does not count.
    #[inline]
    pub fn ray(&self, x: usize, y: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => self.columns[x].next_before(y),
            Direction::Down => self.columns[x].next_after(y),
            Direction::Left => self.rows[y].next_before(x),
            Direction::Right => self.rows[y].next_after(x),
        }
    }
}
