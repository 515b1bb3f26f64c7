//! Infers the layout of a list: which rows are headings, and where each grid ends.
//!
//! Boards may follow each other with nothing between them, so the main evidence is that a whole
//! board holds each tile exactly once.

use std::collections::HashSet;

use super::row::{fields, number, Row};
use crate::size::Size;
use crate::text::InputError;

/// How many boards ahead are read to tell a size line from a row of tiles.
const LOOKAHEAD: usize = 8;

/// Whether the first of `rows` is a heading, and not the start of a board.
pub fn is_heading(rows: &[Row]) -> bool {
    let (row, below) = (&rows[0], &rows[1..]);
    let is_alike = |other: &&Row| other.width == row.width && !other.is_title();
    match row.sides() {
        // `2 3` and `4 x 3` may be the top row of a narrow grid too.
        Some((first, second)) if first != second && below.first().filter(is_alike).is_some() => {
            let height = if first == row.width { second } else { first };
            let is_grid = |rows: &[Row]| whole_heights(rows).contains(&height);
            let starts_list = || {
                let alike = rows.iter().take(LOOKAHEAD * height).take_while(is_alike);
                rows[..alike.count()].chunks(height).all(is_grid)
            };
            [first, second].contains(&row.width) && is_grid(below) && !starts_list()
        }
        _ => row.is_heading(),
    }
}

/// Whether `title` has the shape of a row of `width` tiles with a typing mistake or a remark in it.
/// Such a row passes for a title if it has few small numbers.
pub fn resembles_row(title: &Row, width: usize) -> bool {
    let leading = fields(&title.text).map_while(number).count();
    title.is_title()
        && (leading == width || title.width == width && title.numbers().count() >= 2.max(width - 1))
}

/// The size of the grid that `rows` start with, or `None` if the first row is a board by itself.
pub fn grid_size(rows: &[Row]) -> Result<Option<Size>, InputError> {
    let height = height(rows);
    // The first row may be the one with a number too many or too few.
    let width = match &rows[..height] {
        [_] => return Ok(None),
        [_, second, third, ..] if second.width == third.width => second.width,
        _ => rows[0].width,
    };
    // If rows are missing, the highest tile tells how many. A single high number is a typing mistake.
    let tiles = rows[..height].iter().flat_map(Row::numbers);
    let too_high: Vec<usize> = tiles.filter(|&tile| tile > width * height).collect();
    let height = match too_high.iter().max() {
        Some(highest) if too_high.len() > 1 => (highest - 1) / width + 1,
        _ => height,
    };
    let size = Size::new(width, height).map_err(|cause| rows[0].error(cause))?;
    Ok(Some(size))
}

/// How many of `rows` the first board takes.
fn height(rows: &[Row]) -> usize {
    let apparent = apparent_height(rows);
    if apparent == 1 {
        return 1;
    }
    // The top of a larger board may look like more rows of the one before it.
    let whole = whole_heights(rows);
    let follows_gap = |at: usize| at < rows.len() && rows[at].line > rows[at - 1].line + 1;
    let ends_early = |&&height: &&usize| {
        let is_set_apart = follows_gap(height) && !follows_gap(height + 1);
        height < apparent
            && (is_set_apart || !whole.contains(&apparent))
            && starts_board(&rows[height..])
    };
    *whole.iter().find(ends_early).unwrap_or(&apparent)
}

fn starts_board(rows: &[Row]) -> bool {
    rows.len() > 1 && is_heading(rows) || !whole_heights(rows).is_empty()
}

/// How many rows seem to belong together: they are about equally long, and share few numbers. A row
/// with a mistake still belongs to its grid, so that the error can name it.
fn apparent_height(rows: &[Row]) -> usize {
    let (width, mut seen) = (rows[0].width, rows[0].numbers().collect::<HashSet<_>>());
    let belongs = |row: &&Row| {
        let shared = row.numbers().filter(|number| seen.contains(number)).count();
        seen.extend(row.numbers());
        row.width.abs_diff(width) <= 1 && 2 * shared < width && !row.is_title()
    };
    1 + rows[1..].iter().take_while(belongs).count()
}

/// Each height at which the first of `rows` make a whole board. `1 2 3`, `4 5 0`, `7 8 6` has two.
fn whole_heights(rows: &[Row]) -> Vec<usize> {
    let (mut seen, mut highest, mut heights) = (HashSet::new(), 0, Vec::new());
    for (row, height) in rows.iter().zip(1..) {
        seen.extend(row.numbers());
        highest = row.numbers().fold(highest, usize::max);
        let cells = height * rows[0].width;
        if row.width != rows[0].width || seen.len() < cells {
            break;
        }
        // The tiles are 0 to `cells - 1`, or 1 to `cells`.
        if cells >= 4 && highest == cells - usize::from(seen.contains(&0)) {
            heights.push(height);
        }
    }
    heights
}
