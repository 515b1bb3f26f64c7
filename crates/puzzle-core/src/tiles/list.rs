//! Reads boards of any size, alone or in a list.

use std::io::Read;

use super::line::{self, Extra};
use super::row::{self, Row};
use super::{grid, heading, layout};
use crate::size::Size;
use crate::text::{quote, InputError};

const MAX_LINES: usize = 1_000_000;

/// A board as a file gives it, solvable or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedBoard {
    /// Its columns and rows.
    pub size: Size,
    /// The tiles in reading order, with 0 for the blank.
    pub tiles: Vec<u16>,
    /// The length of answer that the file claims.
    pub expected: Option<usize>,
    /// The line on which the board starts.
    pub line: usize,
    is_ambiguous: bool,
}

impl SavedBoard {
    /// What to add to a complaint about the board, if its line can be read in two ways.
    pub fn other_reading(&self) -> &'static str {
        match self.is_ambiguous {
            true => {
                "; the line was read as a board and its length, but it can also be read as an \
                 index and a board: if it is that, put a colon after the index"
            }
            false => "",
        }
    }
}

/// Reads one board or more. If `size` is given, they must all have it.
pub fn read_list(input: impl Read, size: Option<Size>) -> Result<Vec<SavedBoard>, InputError> {
    parse(&row::read(input, MAX_LINES)?, size)
}

/// Reads exactly one board. If it does not show its size, it has the `likely` one.
pub fn read_one(input: impl Read, likely: Option<Size>) -> Result<SavedBoard, InputError> {
    let rows = row::read(input, row::MAX_LINES_OF_A_BOARD)?;
    let mut boards = parse(&rows, None).or_else(|_| parse(&rows, likely))?;
    match boards.get(1) {
        None => Ok(boards.remove(0)),
        Some(second) => Err(InputError::new(
            second.line,
            format!("there are {} boards, not one", boards.len()),
        )),
    }
}

/// A single number beside the tiles is a length, unless the list reads only with an index there.
fn parse(rows: &[Row], size: Option<Size>) -> Result<Vec<SavedBoard>, InputError> {
    let (mut with_length, mut with_index) = (Vec::new(), Vec::new());
    let length_error = match collect(rows, size, Extra::Length, &mut with_length) {
        Ok(()) => return Ok(with_length),
        Err(error) => error,
    };
    let index_error = match collect(rows, size, Extra::Index, &mut with_index) {
        Ok(()) => return Ok(with_index),
        Err(error) => error,
    };
    // A row that passed for a title is a likelier cause than the error that came of it.
    for pair in rows.windows(2) {
        for (title, row) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
            if row.width > 1 && !row.is_title() && layout::resembles_row(title, row.width) {
                title.require_numbers()?;
            }
        }
    }
    Err(match with_index.len() > with_length.len() {
        true => index_error,
        false => length_error,
    })
}

/// Adds to `boards` all that come before the first error.
fn collect(
    mut rows: &[Row],
    given: Option<Size>,
    extra: Extra,
    boards: &mut Vec<SavedBoard>,
) -> Result<(), InputError> {
    let (mut size_line, mut headings) = (None, Vec::new());
    while let Some(row) = rows.first() {
        if layout::is_heading(rows) {
            size_line = row.sides().map(|_| row).or(size_line);
            headings.push((row, boards.len()));
            rows = &rows[1..];
            continue;
        }
        let grid_size = match given {
            Some(size) => given.filter(|_| 2 * row.width <= size.width + size.cells()),
            None => layout::grid_size(rows)?,
        };
        let height = grid_size.map_or(1, |size| size.height.min(rows.len()));
        boards.push(match grid_size {
            Some(size) => SavedBoard {
                size,
                tiles: read_grid(&rows[..height], size)?,
                expected: None,
                line: row.line,
                is_ambiguous: false,
            },
            None => {
                let size = line::size(row, given, size_line)?;
                let reading = line::read(row, size, extra)?;
                SavedBoard {
                    size,
                    tiles: reading.tiles,
                    expected: reading.length,
                    line: row.line,
                    is_ambiguous: reading.is_ambiguous,
                }
            }
        });
        rows = &rows[height..];
    }
    if boards.is_empty() {
        return Err(InputError::new(1, "there is no board"));
    }
    for (row, below) in headings {
        for board in boards.iter().take(below + 1).skip(below.saturating_sub(1)) {
            if extends(row, board.size) {
                row.require_numbers()?;
            }
        }
        match boards.get(below) {
            Some(board) => heading::check(row, board.size, below + 1, boards.len())?,
            None => return Err(row.error(format!("no board follows {}", quote(row.text.trim())))),
        }
    }
    Ok(())
}

/// An empty cell does no harm in a whole grid, but it is the likely cause of an error.
fn read_grid(rows: &[Row], size: Size) -> Result<Vec<u16>, InputError> {
    grid::read(rows, size).or_else(|error| {
        rows.iter().try_for_each(Row::require_no_empty_cell)?;
        Err(error)
    })
}

/// Whether `title` would be one more row of a board of `size`, but for a mistake. Without it the rest
/// is a whole board, as `1 2 3 / 4 5 0` is without `7 8 y`.
fn extends(title: &Row, size: Size) -> bool {
    let next_tiles = size.cells()..=size.cells() + size.width;
    let is_next = |number| number == 0 || next_tiles.contains(&number);
    layout::resembles_row(title, size.width) && title.numbers().take(size.width).all(is_next)
}
