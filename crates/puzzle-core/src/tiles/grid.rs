//! Turns rows into the tiles of a board whose size is known.

use super::row::{fields, number, Row};
use crate::size::Size;
use crate::text::{quote, InputError};

/// The board that fills `rows`, as a grid or on a single line.
pub fn read(rows: &[Row], size: Size) -> Result<Vec<u16>, InputError> {
    let (width, cells) = (size.width, size.cells());
    if let Some(row) = rows.iter().find(|r| r.width != width && r.width != cells) {
        return Err(row.error(format!(
            "a {} board has {} numbers in a row, or {} on one line, not {}",
            size, width, cells, row.width
        )));
    }
    let fields = rows
        .iter()
        .flat_map(|row| fields(&row.text).map(move |f| (row.line, f)));
    tiles(fields, cells)
}

/// The tiles in reading order, with 0 for the blank, which may also be saved as `cells`. Each field
/// comes with the number of its line.
pub fn tiles<'a>(
    fields: impl Iterator<Item = (usize, &'a str)>,
    cells: usize,
) -> Result<Vec<u16>, InputError> {
    let (mut tiles, mut line_of, mut last_line) = (Vec::new(), vec![None; cells], 1);
    for (line, field) in fields {
        last_line = line;
        let cause = match number(field).filter(|&n| n <= cells).map(|n| n % cells) {
            _ if tiles.len() == cells => format!("{} follows a whole board", quote(field)),
            None => format!(
                "{} is not a tile: they are 1 to {}",
                quote(field),
                cells - 1
            ),
            Some(tile) => match line_of[tile].replace(line) {
                Some(first) => format!("{} is repeated (first on line {})", name(tile), first),
                None => {
                    tiles.push(tile as u16);
                    continue;
                }
            },
        };
        return Err(InputError::new(line, cause));
    }
    let cause = match (1..cells).chain([0]).find(|&t| line_of[t].is_none()) {
        None => return Ok(tiles),
        Some(_) if tiles.is_empty() => "there is no board".to_string(),
        Some(missing) => format!(
            "the board ends after {} of its {} numbers: {} is missing",
            tiles.len(),
            cells,
            name(missing)
        ),
    };
    Err(InputError::new(last_line, cause))
}

fn name(tile: usize) -> String {
    match tile {
        0 => "the blank".to_string(),
        _ => format!("tile {}", tile),
    }
}
