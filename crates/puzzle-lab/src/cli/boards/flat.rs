//! A board on one line: perhaps an index, then the tiles, then perhaps the expected length.

use puzzle_core::text::{InputError, quote};
use puzzle_core::tiles::number;

use super::row::Row;
use super::{Entry, Size};

/// What a line's one number beside its tiles is.
#[derive(Clone, Copy, PartialEq)]
pub enum Beside {
    Index,
    Length,
}

/// The size of the board on `row`: as it marks it, as the last size line says, or square.
pub fn size(row: &Row, size_line: Option<&Row>) -> Result<Size, InputError> {
    if let Some(size) = row.marked_size() {
        return Ok(size);
    }
    let (fields, side) = (row.width(), row.width().isqrt());
    let fits = |cells: usize| fields.checked_sub(cells).is_some_and(|beside| beside <= 2);
    if let Some(line) = size_line
        && let Some((width, height)) = line.sides()
        && fits(width.saturating_mul(height))
    {
        if width != height && !line.orders_sides() {
            let cause = format!("is the board {width} wide or {height}? Write WIDTHxHEIGHT");
            return Err(line.error(cause));
        }
        return Size::new(width, height).map_err(|cause| line.error(cause));
    }
    // Six fields may also be a 2x2 board between an index and a length.
    let is_oblong = fields == 6 && (1..6).all(|tile| row.numbers().any(|number| number == tile));
    if side < 2 || !fits(side * side) || is_oblong {
        return Err(row.error(format!(
            "{fields} fields are neither a square board nor a row of a grid: \
             write the board in rows, or give --size WxH"
        )));
    }
    Size::new(side, side).map_err(|cause| row.error(cause))
}

pub fn read(row: &Row, size: Size, beside: Beside) -> Result<Entry, InputError> {
    let (fields, cells) = (row.fields(), size.cells());
    let has_index = match fields.len().saturating_sub(cells) {
        0 => false,
        1 => beside == Beside::Index,
        2 => true,
        _ => {
            return Err(row.error(format!(
                "{} fields, but a line has perhaps an index, a board's {cells} numbers, and \
                 perhaps its length",
                fields.len()
            )));
        }
    };
    let (index, rest) = fields.split_at(has_index.into());
    let (tiles, length) = rest.split_at(cells.min(rest.len()));
    // The length would move up into the board, and might happen to be the tile that is missing.
    if length.is_empty() && row.has_empty_cell() {
        return Err(row.error(format!(
            "a cell is empty: the blank is written 0, {cells}, x or _"
        )));
    }
    if let Some(marked) = row.marked_size()
        && marked != size
        && size.width != size.height
    {
        return Err(row.error(format!("the board is {marked}, not {size}")));
    }
    let whole = |field: &&str, otherwise: &str| {
        let value = number(field).filter(|_| field.contains(|c: char| c.is_ascii_digit()));
        value.ok_or_else(|| row.error(format!("{} {otherwise}", quote(field))))
    };
    if let [index] = index {
        whole(index, "before the board is not an index")?;
    }
    let length = length
        .first()
        .map(|field| whole(field, "after the board is not a length"));
    Ok(Entry {
        size,
        tiles: row.board(tiles, size)?,
        may_be_indexed: !has_index && length.is_some() && row.board(&fields[1..], size).is_ok(),
        expected: length.transpose()?,
        line: row.line,
    })
}
