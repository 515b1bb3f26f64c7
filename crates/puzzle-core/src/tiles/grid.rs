//! Turns rows into the tiles of a board whose size is known.

use super::row::{fields, number, Row};
use crate::size::Size;
use crate::text::{quote, InputError};

/// The board that fills `rows`, as a grid or on a single line.
pub fn read(rows: &[Row], size: Size) -> Result<Vec<u16>, InputError> {
    let mut tiles = Tiles::new(size);
    for row in rows {
        tiles.extend(row.line, fields(&row.text))?;
        if row.width != size.width && row.width != size.cells() {
            return Err(row.error(format!(
                "{} number{}, but a {} board is {} rows of {}, or {} on one line",
                row.width,
                if row.width == 1 { "" } else { "s" },
                size,
                size.height,
                size.width,
                size.cells()
            )));
        }
    }
    tiles.finish(rows.last().map_or(1, |row| row.line))
}

/// A board that is being read. The blank is `0`, `x`, `_` or the number of cells.
pub struct Tiles {
    in_order: Vec<u16>,
    /// For each tile, the line on which it was seen.
    lines: Vec<Option<usize>>,
}

impl Tiles {
    pub fn new(size: Size) -> Tiles {
        Tiles {
            in_order: Vec::with_capacity(size.cells()),
            lines: vec![None; size.cells()],
        }
    }

    /// Adds `fields`, which are on the line numbered `line`.
    pub fn extend<'a>(
        &mut self,
        line: usize,
        fields: impl Iterator<Item = &'a str>,
    ) -> Result<(), InputError> {
        let cells = self.lines.len();
        for field in fields {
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
