//! Reads a board as people type and save it.

use std::io::Read;

use super::Board;
use crate::text::{quote, InputError, Line, Lines};
use crate::tiles::{content, fields, is_title, number, Indented, Tiles};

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
        let (mut indented, mut length) = (Indented::default(), 0);
        while let Some(line) = lines.next_line()? {
            last_line = line.number;
            let row: Vec<&str> = fields(content(line.text)).collect();
            let goes_on = indented.goes_on(line.text);
            let is_above = row_length.is_none() && length == 0 && !goes_on;
            if row.is_empty() || is_above && is_heading(&line, &row)? {
                skipped += 1;
                if skipped > MOST_SKIPPED {
                    return Err(line.error("too many lines without tiles"));
                }
                continue;
            }
            tiles.extend(line.number, &row)?;
            length += row.len();
            if goes_on {
                continue;
            }
            if length != *row_length.get_or_insert(if length == 16 { 16 } else { 4 }) {
                return Err(line.error(format!(
                    "{} number{}, but a board is 4 rows of 4, or 16 on one line",
                    length,
                    if length == 1 { "" } else { "s" }
                )));
            }
            length = 0;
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

/// Whether `row` is a title, the size, or a count of one board. Another size is an error.
fn is_heading(line: &Line, row: &[&str]) -> Result<bool, InputError> {
    let joined = row.concat();
    let sides = joined.split_once(['x', 'X', '×']).filter(|_| row.len() < 4);
    match sides.map(|(width, height)| (width.parse(), height.parse())) {
        Some((Ok(4), Ok(4))) => Ok(true),
        Some((Ok(_), Ok(_))) => Err(line.error(format!("the size is {}, not 4x4", quote(&joined)))),
        _ => Ok(is_title(row)
            || row == ["4", "4"]
            || row.len() == 1 && matches!(number(row[0]), Some(1 | 4))),
    }
}

fn pack(tiles: Vec<u16>) -> Board {
    Board(tiles.iter().rev().fold(0, |b, &t| b << 4 | u64::from(t)))
}
