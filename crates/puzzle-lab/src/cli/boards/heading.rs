//! What stands above a board: a title, its size, its index, or how many boards there are.

use puzzle_core::text::{InputError, quote};

use super::row::Row;
use super::{Entry, Size, grid};

/// Whether the first of `rows` is a heading, and not the start of a board.
pub fn is_heading(rows: &[Row]) -> bool {
    let (row, below) = (&rows[0], &rows[1..]);
    match (row.sides(), below.first()) {
        // `2 3` and `4 x 3` may be rows too: they are sizes if such grids fill the rest.
        (Some((first, second)), Some(next))
            if first != second
                && next.width() == row.width()
                && row.width() > 1
                && !next.is_title() =>
        {
            [(first, second), (second, first)]
                .into_iter()
                .any(|(width, height)| {
                    Size::new(width, height).is_ok_and(|size| {
                        !rows.len().is_multiple_of(height) && grid::read(below, size).is_ok()
                    })
                })
        }
        (Some(_), _) => true,
        (None, _) => row.is_title() || lone_number(row).is_some(),
    }
}

fn lone_number(row: &Row) -> Option<usize> {
    row.numbers().next().filter(|_| row.width() == 1)
}

/// Checks what a heading says about `entries[above]`, the board below it.
pub fn check(row: &Row, above: usize, entries: &[Entry]) -> Result<(), InputError> {
    let Some(&Entry { size, .. }) = entries.get(above) else {
        let field = quote(row.fields()[0]);
        return Err(row.error(format!("{field} is not a tile, and no board follows")));
    };
    let is_size = |sides| [(size.width, size.height), (size.height, size.width)].contains(&sides);
    if let Some((first, second)) = row.sides()
        && !is_size((first, second))
    {
        return Err(row.error(format!(
            "the size is {first}x{second}, but the board below is {size}"
        )));
    }
    let count = entries.len();
    match lone_number(row) {
        Some(number) if number == above + 1 || above == 0 && number == count => Ok(()),
        Some(number) if !is_size((number, number)) => Err(row.error(format!(
            "{number} is neither the count of boards ({count}) nor the side of the next ({size})"
        ))),
        _ => Ok(()),
    }
}
