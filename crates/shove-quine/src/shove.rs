//! The native shove, a counting sort: it counts the tiles in each row or column, and never keeps
//! the grid.
//!
//! Rows are counted by population count, and columns with bit-sliced adders. Each row of the output
//! is made by changing the one before.

use std::io::{self, BufWriter, Read, Write};

use puzzle_core::bits::ColumnCounts;
use puzzle_core::direction::Direction;
use puzzle_core::text::InputError;

use crate::cells::{EMPTY, TILE};
use crate::rows;

/// A write that overfills a pipe's 64 KiB stalls both ends, and takes twice as long as smaller ones.
const PIECE_BYTES: usize = 22_000;

/// A grid after a shove, kept as one number for each lane: a column for up and down, otherwise a
/// row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shoved {
    direction: Direction,
    width: usize,
    height: usize,
    tiles_in_lane: Vec<usize>,
}

impl Shoved {
    /// Reads a grid as [`Grid::read`](crate::Grid::read) does, and shoves it. After each row,
    /// `progress` is told how many have been read.
    pub fn read(
        input: impl Read,
        direction: Direction,
        mut progress: impl FnMut(usize),
    ) -> Result<Shoved, InputError> {
        let (mut width, mut height) = (0, 0);
        let (mut tiles_in_row, mut columns) = (Vec::new(), None);
        rows::read_cells(input, |row| {
            width = row.width();
            if direction.is_vertical() {
                let counts = columns.get_or_insert_with(|| ColumnCounts::new(width));
                counts.add(row);
            } else {
                tiles_in_row.push(row.count());
            }
            height += 1;
            progress(height);
        })?;
        Ok(Shoved {
            direction,
            width,
            height,
            tiles_in_lane: columns.map_or(tiles_in_row, |counts| counts.totals()),
        })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Writes a line of `T` and `E` for each row. After each, `progress` is told how many have
    /// been written.
    pub fn write(&self, output: impl Write, mut progress: impl FnMut(usize)) -> io::Result<()> {
        let mut output = BufWriter::with_capacity(PIECE_BYTES, output);
        let mut written = 0;
        let emit = |row: &[u8]| {
            for piece in row.chunks(PIECE_BYTES) {
                output.write_all(piece)?;
            }
            written += 1;
            progress(written);
            Ok(())
        };
        match self.direction.is_vertical() {
            true => self.emit_packed_columns(emit)?,
            false => self.emit_packed_rows(emit)?,
        }
        output.flush()
    }

    /// A shoved lane is a run of one cell and then a run of the other. This gives the two cells,
    /// and where each lane of `length` cells changes over.
    fn runs(&self, length: usize) -> (u8, u8, Vec<usize>) {
        let tiles = self.tiles_in_lane.iter();
        match self.direction {
            Direction::Up | Direction::Left => (TILE, EMPTY, tiles.copied().collect()),
            Direction::Down | Direction::Right => {
                (EMPTY, TILE, tiles.map(|count| length - count).collect())
            }
        }
    }

    /// Each row is made from the one above, by moving the place where it changes over.
    fn emit_packed_rows(&self, mut emit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let (first, second, changes) = self.runs(self.width);
        let (mut row, mut previous) = (line_of(second, self.width), 0);
        for change in changes {
            row[previous.min(change)..change].fill(first);
            row[change..previous.max(change)].fill(second);
            previous = change;
            emit(&row)?;
        }
        Ok(())
    }

    /// Each row is made from the one above, in which only the columns that change over differ.
    fn emit_packed_columns(&self, mut emit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let (first, second, changes) = self.runs(self.height);
        let mut columns: Vec<usize> = (0..self.width).collect();
        columns.sort_unstable_by_key(|&x| changes[x]);
        let mut columns = columns.into_iter().peekable();
        let mut row = line_of(first, self.width);
        for y in 0..self.height {
            while let Some(x) = columns.next_if(|&x| changes[x] == y) {
                row[x] = second;
            }
            emit(&row)?;
        }
        Ok(())
    }
}

fn line_of(cell: u8, width: usize) -> Vec<u8> {
    let mut line = vec![cell; width];
    line.push(b'\n');
    line
}
