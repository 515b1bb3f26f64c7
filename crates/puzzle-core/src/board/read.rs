//! Reads a board as people type and save it.

use std::io::Read;

use super::Board;
use crate::text::{quote, InputError, Line, Lines};

const LONGEST_LINE: usize = 4096;
/// More titles and empty rows than this are taken for endless input.
const MOST_SKIPPED: usize = 1000;

/// The fields of a line of tiles: what stands between blanks, commas, semicolons, slashes, bars,
/// brackets, quotes and backticks.
pub fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| " ,;/|[](){}\"`".contains(c))
        .filter(|field| !field.is_empty())
}

impl Board {
    /// Reads a whole input that holds one board, in rows of equal length, perhaps under titles.
    pub fn read(input: impl Read) -> Result<Board, InputError> {
        let mut lines = Lines::new(input, LONGEST_LINE);
        let mut tiles = Tiles::default();
        let (mut last_line, mut row_length, mut skipped) = (0, None, 0);
        while let Some(line) = lines.next_line()? {
            last_line = line.number;
            let row: Vec<&str> = fields(line.text).collect();
            if row.is_empty() || tiles.0.is_empty() && is_title(&row) {
                skipped += 1;
                if skipped > MOST_SKIPPED {
                    return Err(line.error("too many lines without tiles"));
                }
                continue;
            }
            tiles.extend(&line, &row)?;
            let expected = *row_length.get_or_insert(if row.len() == 16 { 16 } else { 4 });
            if row.len() != expected {
                return Err(line.error(format!(
                    "{} numbers, but a board is 4 rows of 4, or 16 on one line",
                    row.len()
                )));
            }
        }
        tiles.finish(last_line.max(1))
    }

    /// The board whose 16 tiles are the fields `row` of `line`. The blank is `0`, `16` or `_`.
    pub fn from_fields(line: &Line, row: &[&str]) -> Result<Board, InputError> {
        let mut tiles = Tiles::default();
        tiles.extend(line, row)?;
        tiles.finish(line.number)
    }
}

/// Whether the fields `row` are a title: it has words, while a row with a typing mistake still has
/// most of its tiles.
pub fn is_title(row: &[&str]) -> bool {
    let tiles = row.iter().filter_map(|field| parse_tile(field)).count();
    tiles < 3 && row.iter().any(|f| f.chars().any(char::is_alphabetic))
}

fn parse_tile(field: &str) -> Option<u8> {
    // Spreadsheets and NumPy write whole numbers as `7.0` and `7.`.
    let whole = match field.split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        _ => field,
    };
    match whole.parse::<u8>() {
        Ok(tile) if tile <= 16 => Some(tile % 16),
        _ if field == "_" || field == "__" => Some(0),
        _ => None,
    }
}

fn name(tile: u8) -> String {
    match tile {
        0 => "the blank".to_string(),
        _ => format!("tile {}", tile),
    }
}

/// The tiles so far, and the line of each.
#[derive(Default)]
struct Tiles(Vec<(u8, usize)>);

impl Tiles {
    fn extend(&mut self, line: &Line, row: &[&str]) -> Result<(), InputError> {
        for field in row {
            if self.0.len() == 16 {
                return Err(line.error(format!("{} follows a whole board", quote(field))));
            }
            let tile = parse_tile(field).ok_or_else(|| {
                let hint = "tiles are 1 to 15, and the blank is 0, 16 or _";
                line.error(format!("{} is not a tile: {}", quote(field), hint))
            })?;
            if let Some(earlier) = self.line_of(tile) {
                let cause = format!("{} is repeated (first on line {})", name(tile), earlier);
                return Err(line.error(cause));
            }
            self.0.push((tile, line.number));
        }
        Ok(())
    }

    fn line_of(&self, tile: u8) -> Option<usize> {
        self.0.iter().find(|seen| seen.0 == tile).map(|seen| seen.1)
    }

    fn finish(self, last_line: usize) -> Result<Board, InputError> {
        let cause = match (1..=16)
            .map(|t| t % 16)
            .find(|&t| self.line_of(t).is_none())
        {
            None => {
                return Ok(Board(
                    self.0.iter().rev().fold(0, |b, t| b << 4 | u64::from(t.0)),
                ))
            }
            Some(_) if self.0.is_empty() => "there is no board".to_string(),
            Some(missing) => format!(
                "the board ends after {} of its 16 numbers: {} is missing",
                self.0.len(),
                name(missing)
            ),
        };
        Err(InputError::new(last_line, cause))
    }
}
