//! Reads a board as people type and save it.

use std::io::Read;

use super::Board;
use crate::text::{InputError, Line, Lines};
use crate::tiles::{content, fields, is_title, Tiles};

const LONGEST_LINE: usize = 4096;
/// More titles and empty rows than this are taken for endless input.
const MOST_SKIPPED: usize = 1000;

impl Board {
    /// Reads a whole input that holds one board, in rows of equal length, perhaps under titles and
    /// its size.
    pub fn read(input: impl Read) -> Result<Board, InputError> {
        let mut lines = Lines::new(input, LONGEST_LINE);
        let mut tiles = Tiles::new(16);
        let (mut last_line, mut row_length, mut skipped) = (1, None, 0);
        while let Some(line) = lines.next_line()? {
            last_line = line.number;
            let row: Vec<&str> = fields(content(line.text)).collect();
            if row.is_empty() || row_length.is_none() && is_heading(&row) {
                skipped += 1;
                if skipped > MOST_SKIPPED {
                    return Err(line.error("too many lines without tiles"));
                }
                continue;
            }
            tiles.extend(line.number, &row)?;
            let expected = *row_length.get_or_insert(if row.len() == 16 { 16 } else { 4 });
            if row.len() != expected {
                return Err(line.error(format!(
                    "{} number{}, but a board is 4 rows of 4, or 16 on one line",
                    row.len(),
                    if row.len() == 1 { "" } else { "s" }
                )));
            }
        }
        tiles.finish(last_line).map(pack)
    }

    /// The board whose 16 tiles are the fields `row` of `line`. The blank is `0`, `16`, `x` or `_`.
    #[doc(hidden)]
    pub fn from_fields(line: &Line, row: &[&str]) -> Result<Board, InputError> {
        let mut tiles = Tiles::new(16);
        tiles.extend(line.number, row)?;
        tiles.finish(line.number).map(pack)
    }
}

/// A title, the size, or a count of one board.
fn is_heading(row: &[&str]) -> bool {
    is_title(row)
        || matches!(
            row,
            ["1" | "4"] | ["4", "4"] | ["4", "x" | "X" | "×", "4"] | ["4×4"]
        )
}

fn pack(tiles: Vec<u16>) -> Board {
    Board(tiles.iter().rev().fold(0, |b, &t| b << 4 | u64::from(t)))
}
