//! Reads the tiles of a sliding puzzle of any size, as people type and save them.

use crate::text::{quote, InputError};

/// The fields of a line of tiles: what stands between blanks, commas, semicolons, slashes, bars,
/// brackets, quotes and backticks.
pub fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| " ,;/|[](){}\"'`‘’“”".contains(c))
        .filter(|field| !field.is_empty())
}

/// What a field stands for: a whole number, or 0 for a mark of the blank.
pub fn number(field: &str) -> Option<usize> {
    // Spreadsheets and NumPy write whole numbers as `7.0` and `7.`.
    let whole = match field.split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        _ => field,
    };
    match field {
        "_" | "__" | "x" | "X" => Some(0),
        _ => whole.parse().ok(),
    }
}

/// Every board starts with small numbers, and a typing mistake leaves most of them.
fn has_tiles<'a>(fields: impl Iterator<Item = &'a str>) -> bool {
    fields.filter_map(number).filter(|&n| n <= 16).count() >= 3
}

/// Whether the fields `row` are a title: words, and hardly any tiles.
pub fn is_title(row: &[&str]) -> bool {
    let is_word = |field: &&str| number(field).is_none() && field.contains(char::is_alphabetic);
    row.iter().any(is_word) && !has_tiles(row.iter().copied())
}

/// A line without its `#` comment and a label such as `board =`. A table's rule becomes empty.
pub fn content(line: &str) -> &str {
    let mut text = line;
    if let Some((before, after)) = line.split_once('#') {
        // A spreadsheet's `#REF!` or `#N/A` must not make tiles vanish.
        let word = fields(after).next().unwrap_or("");
        let shouts = after.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase);
        if !(shouts && has_tiles(fields(after))) {
            text = before;
        }
    }
    match text.split_once([':', '=']) {
        Some((label, rest)) if !has_tiles(fields(label)) && has_tiles(fields(rest)) => rest,
        _ if text.contains(|c: char| c.is_alphanumeric() || c == '_') => text,
        _ => "",
    }
}

/// Follows JSON as it is printed with indentation: a `[`, and then one number a line.
#[doc(hidden)]
#[derive(Default)]
pub struct Indented {
    has_begun: bool,
}

impl Indented {
    /// Whether the row on `line` goes on below. It must be shown every line.
    pub fn goes_on(&mut self, line: &str) -> bool {
        self.has_begun |= line.ends_with('[');
        let mut items = fields(line).map(number);
        self.has_begun
            && line.ends_with(',')
            && matches!((items.next(), items.next()), (Some(Some(_)), None))
    }
}

/// A board in the course of being read.
pub struct Tiles {
    in_order: Vec<u16>,
    /// By tile: the line on which it was seen.
    lines: Vec<Option<usize>>,
}

impl Tiles {
    /// An empty board of up to 65,536 cells. The blank is `0`, `x`, `_` or the number of cells.
    pub fn new(cells: usize) -> Tiles {
        Tiles {
            in_order: Vec::with_capacity(cells),
            lines: vec![None; cells],
        }
    }

    /// Adds the fields `row` of the line numbered `line`.
    pub fn extend(&mut self, line: usize, row: &[&str]) -> Result<(), InputError> {
        let cells = self.lines.len();
        for field in row {
            let cause = match number(field).filter(|&n| n <= cells).map(|n| n % cells) {
                _ if self.in_order.len() == cells => {
                    format!("{} follows a whole board", quote(field))
                }
                None => format!(
                    "{} is not a tile: tiles are 1 to {}, and the blank is 0, {}, x or _",
                    quote(field),
                    cells - 1,
                    cells
                ),
                Some(tile) => match self.lines[tile].replace(line) {
                    Some(first) => format!("{} is repeated (first on line {})", name(tile), first),
                    None => {
                        self.in_order.push(tile as u16);
                        continue;
                    }
                },
            };
            return Err(InputError::new(line, cause));
        }
        Ok(())
    }

    /// The tiles in reading order, with 0 for the blank, if none is missing by `last_line`.
    pub fn finish(self, last_line: usize) -> Result<Vec<u16>, InputError> {
        let cells = self.lines.len();
        let cause = match (1..cells).chain([0]).find(|&t| self.lines[t].is_none()) {
            None => return Ok(self.in_order),
            Some(_) if self.in_order.is_empty() => "there is no board".to_string(),
            Some(missing) => format!(
                "the board ends after {} of its {} numbers: {} is missing",
                self.in_order.len(),
                cells,
                name(missing)
            ),
        };
        Err(InputError::new(last_line, cause))
    }
}

fn name(tile: usize) -> String {
    match tile {
        0 => "the blank".to_string(),
        _ => format!("tile {}", tile),
    }
}
