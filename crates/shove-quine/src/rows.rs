//! Reads a grid a row at a time, and checks that it is a rectangle within the limits.

use std::io::Read;

use puzzle_core::bits::BitRow;
use puzzle_core::text::{InputError, Line, Lines};

use crate::cells;

/// The maximum width and height of a grid.
pub const MAX_SIDE: usize = 1 << 16;

/// Room for a few spaces after each cell of the widest row.
const BYTES_PER_SPACED_CELL: usize = 8;

/// Hands each row of a `T`/`E` grid to `take`. There is at least one.
pub(crate) fn read_cells(input: impl Read, take: impl FnMut(BitRow)) -> Result<(), InputError> {
    read(input, BYTES_PER_SPACED_CELL, cells::parse, take)
}

/// Hands `take` the row that `parse` makes of each line. There is at least one.
pub(crate) fn read(
    input: impl Read,
    bytes_per_cell: usize,
    mut parse: impl FnMut(&Line) -> Result<BitRow, InputError>,
    mut take: impl FnMut(BitRow),
) -> Result<(), InputError> {
    let limit = format!("a grid is at most {} cells wide", MAX_SIDE);
    let mut lines = Lines::new(input, bytes_per_cell * MAX_SIDE).explain_limit(&limit);
    let (mut first_width, mut height) = (None, 0);
    while let Some(line) = lines.next_line()? {
        let row = parse(&line)?;
        let width = row.width();
        let expected = *first_width.get_or_insert(width);
        height += 1;
        if width > MAX_SIDE {
            return Err(line.error(format!("the row has {} cells, but {}", width, limit)));
        } else if width != expected {
            let cause = format!("the row is {} wide, but the first row {}", width, expected);
            return Err(line.error(cause));
        } else if height > MAX_SIDE {
            return Err(line.error(format!("a grid is at most {} rows high", MAX_SIDE)));
        }
        take(row);
    }
    match height {
        0 => Err(InputError::new(1, "the input is empty")),
        _ => Ok(()),
    }
}
