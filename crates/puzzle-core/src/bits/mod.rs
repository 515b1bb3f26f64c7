//! Rows and grids of bits, of any size, scanned and counted a word at a time.

mod columns;
mod grid;
mod row;

pub use self::columns::ColumnCounts;
pub use self::grid::BitGrid;
pub use self::row::BitRow;
