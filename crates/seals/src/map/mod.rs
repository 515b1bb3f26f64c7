//! A map as the statement gives it.

mod read;

use puzzle_core::bits::BitGrid;

use crate::cell::Cell;

/// The most columns or rows that a map may have.
pub(crate) const LARGEST_SIDE: usize = 1000;

/// An iceberg with its seals and its transmitter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    /// Set where there is sea. Exactly one line of it surrounds the ice, whatever the input had,
    /// so that the same iceberg always gets the same answer.
    pub(crate) sea: BitGrid,
    /// Each seal's letter and cell: Daddy, then the others in reading order.
    pub(crate) seals: Vec<(char, Cell)>,
    pub(crate) transmitter: Cell,
}
