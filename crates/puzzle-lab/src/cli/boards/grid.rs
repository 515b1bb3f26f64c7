//! A board in rows.

use std::collections::HashSet;

use puzzle_core::text::InputError;
use puzzle_core::tiles::Tiles;

use super::row::Row;
use super::{Entry, Size};

/// The size of the grid that `rows` start with, which has two rows or more.
///
/// Grids may follow each other with nothing between. One ends before a row whose numbers it mostly
/// has already.
pub fn size(rows: &[Row]) -> Result<Size, InputError> {
    let (width, mut seen) = (rows[0].width(), HashSet::new());
    let belongs = |row: &&Row| {
        let new = row.numbers().filter(|&number| seen.insert(number)).count();
        rows[0].is_about_as_long_as(row) && 2 * new > width
    };
    let height = rows.iter().take_while(belongs).count().max(2);
    // If rows are missing, the highest tile tells how many.
    let tiles = rows[..height].iter().flat_map(Row::numbers);
    let beyond: Vec<usize> = tiles.filter(|&tile| tile > width * height).collect();
    let height = match beyond.iter().max() {
        Some(highest) if beyond.len() > 1 => highest.div_ceil(width),
        _ => height,
    };
    Size::new(width, height).map_err(|cause| rows[0].error(cause))
}

/// The grid that `rows` start with.
pub fn read(rows: &[Row], size: Size) -> Result<Entry, InputError> {
    let (mut tiles, mut last_line) = (Tiles::new(size.cells()), 0);
    for row in rows.iter().take(size.height) {
        tiles.extend(row.line, &row.fields())?;
        if row.width() != size.width {
            let (found, width) = (row.width(), size.width);
            return Err(row.error(format!(
                "a row of a {size} board has {width} numbers, not {found}"
            )));
        }
        last_line = row.line;
    }
    Ok(Entry {
        size,
        tiles: tiles.finish(last_line)?,
        expected: None,
        line: rows[0].line,
        may_be_indexed: false,
    })
}
