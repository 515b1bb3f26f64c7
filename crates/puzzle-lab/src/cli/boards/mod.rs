//! Reads a list of sliding puzzles, as people save them.
//!
//! A board is a grid or one line. Above any board there may be titles, its size and its index, and
//! above the first, how many there are:
//!
//! ```text
//! 2                        # the count
//! Warm-up                  # a title
//! 3x2                      # the size
//! 1 2 3
//! 4 x 5
//! 7  1 2 3 / 4 5 6 / 7 0 8  1    # an index, the tiles, the expected length
//! ```

mod flat;
mod grid;
mod heading;
mod row;
mod size;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use puzzle_core::text::InputError;
pub use puzzle_lab::slide::Size;

use self::flat::Beside;
use self::row::Row;
pub use self::size::parse_size;

/// A board of a list, solvable or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub size: Size,
    /// In reading order, with 0 for the blank.
    pub tiles: Vec<u16>,
    /// The length that the file claims.
    pub expected: Option<usize>,
    pub line: usize,
    may_be_indexed: bool,
}

impl Entry {
    /// What to add to a complaint about a line that can be read in two ways.
    pub fn other_reading(&self) -> &'static str {
        match self.may_be_indexed {
            true => {
                "; the line was read as a board and its length, but it can also be read as an \
                 index and a board: if it is that, put a colon after the index"
            }
            false => "",
        }
    }
}

/// At least one board, from `file` or standard input. All have `size`, if that is given.
pub fn read(file: Option<&Path>, size: Option<Size>) -> Result<Vec<Entry>> {
    match file.filter(|&file| file != "-") {
        None => Ok(parse(io::stdin(), size)?),
        Some(path) => (File::open(path).context("cannot open"))
            .and_then(|file| Ok(parse(file, size)?))
            .with_context(|| path.display().to_string()),
    }
}

/// The boards of a file, which have the size `likely` unless they show another.
pub fn read_likely(path: &Path, likely: Size) -> Result<Vec<Entry>> {
    let entries = File::open(path).context("cannot open").and_then(|file| {
        let rows = row::read(file)?;
        Ok(parse_rows(&rows, None).or_else(|_| parse_rows(&rows, Some(likely)))?)
    });
    entries.with_context(|| path.display().to_string())
}

fn parse(input: impl Read, size: Option<Size>) -> Result<Vec<Entry>, InputError> {
    parse_rows(&row::read(input)?, size)
}

fn parse_rows(rows: &[Row], size: Option<Size>) -> Result<Vec<Entry>, InputError> {
    // A single number beside the tiles is a length, unless the list reads only with an index there.
    let (mut with_length, mut with_index) = (Vec::new(), Vec::new());
    let Err(length_fault) = collect(rows, size, Beside::Length, &mut with_length) else {
        return Ok(with_length);
    };
    match collect(rows, size, Beside::Index, &mut with_index) {
        Ok(()) => Ok(with_index),
        Err(index_fault) if with_index.len() > with_length.len() => Err(index_fault),
        Err(_) => Err(length_fault),
    }
}

/// Adds to `entries` the boards up to the first fault.
fn collect(
    mut rows: &[Row],
    given: Option<Size>,
    beside: Beside,
    entries: &mut Vec<Entry>,
) -> Result<(), InputError> {
    let (mut size_line, mut headings) = (None, Vec::new());
    while let Some(row) = rows.first() {
        if heading::is_heading(rows) {
            size_line = row.sides().map(|_| row).or(size_line);
            headings.push((row, entries.len()));
            rows = &rows[1..];
            continue;
        }
        let is_grid = match given {
            Some(size) => 2 * row.width() <= size.width + size.cells(),
            None => rows.get(1).is_some_and(|next| row.is_continued_by(next)),
        };
        if is_grid {
            let size = given.map_or_else(|| grid::size(rows), Ok)?;
            entries.push(grid::read(rows, size)?);
            rows = &rows[size.height..];
        } else {
            let size = given.map_or_else(|| flat::size(row, size_line), Ok)?;
            // Only the size line shows which way round a board on one line lies.
            let is_turned = |line: &&Row| {
                line.sides() == Some((size.height, size.width)) && line.orders_sides()
            };
            if let Some(line) = size_line.filter(is_turned)
                && size.width != size.height
                && row.marked_size().is_none()
            {
                return Err(line.error(format!("this size is not the {size} of --size")));
            }
            entries.push(flat::read(row, size, beside)?);
            rows = &rows[1..];
        }
    }
    if entries.is_empty() {
        return Err(InputError::new(1, "there is no board"));
    }
    (headings.iter()).try_for_each(|&(row, above)| heading::check(row, above, entries))
}
