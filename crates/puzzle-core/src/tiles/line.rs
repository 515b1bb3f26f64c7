//! A board on one line: perhaps an index, then the tiles, then perhaps the expected length.

use super::grid;
use super::row::{fields, number, Row};
use crate::size::Size;
use crate::text::{quote, InputError};

/// What a single number beside the tiles is taken for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Index,
    Length,
}

/// What a line holds.
pub struct Reading {
    pub tiles: Vec<u16>,
    pub length: Option<usize>,
    /// Whether the line is also a valid index and board.
    pub is_ambiguous: bool,
}

/// The size of the board on `row`: the `given` one, or that of its marked rows, or that of the last
/// size line, or else a square.
pub fn size(row: &Row, given: Option<Size>, size_line: Option<&Row>) -> Result<Size, InputError> {
    let marked = marked_size(row);
    let stated = size_line.and_then(|line| Some((line, line.sides()?)));
    // `4x3` says which side is the width, but `4 3` does not.
    let is_ordered = |line: &Row| line.text.contains(['x', 'X', '×']);
    if let Some(size) = given {
        let is_turned = |sides| sides == (size.height, size.width);
        return match (marked, stated) {
            _ if size.width == size.height => Ok(size),
            (Some(marked), _) if marked != size => {
                Err(row.error(format!("the board is {}, not {}", marked, size)))
            }
            (None, Some((line, sides))) if is_turned(sides) && is_ordered(line) => {
                Err(line.error(format!("this size is not the {} of --size", size)))
            }
            _ => Ok(size),
        };
    }
    let fits = |cells: usize| cells <= row.width && row.width <= cells + 2;
    match (marked, stated) {
        (Some(size), _) => Ok(size),
        (_, Some((line, (width, height)))) if fits(width.saturating_mul(height)) => {
            if width != height && !is_ordered(line) {
                let question = format!("is the board {} wide or {}?", width, height);
                return Err(line.error(question + " Write WIDTHxHEIGHT"));
            }
            Size::new(width, height).map_err(|cause| line.error(cause))
        }
        _ => {
            let side = (row.width as f64).sqrt() as usize;
            // Six fields may be a 3x2 board, as well as a 2x2 one between an index and a length.
            let is_oblong = row.width == 6 && (1..6).all(|tile| row.numbers().any(|n| n == tile));
            if side < 2 || !fits(side * side) || is_oblong {
                return Err(row.error(format!(
                    "{} numbers are neither a square board nor a row of a grid: \
                     write the board in rows, or under a line WIDTHxHEIGHT",
                    row.width
                )));
            }
            Size::new(side, side).map_err(|cause| row.error(cause))
        }
    }
}

/// The size of a board that marks its rows, as `1 2 3 / 4 5 0` does.
fn marked_size(row: &Row) -> Option<Size> {
    let parts = row.text.split(['/', ';', '|', ']', ')', '}']);
    let widths = parts.map(|part| fields(part).count());
    let widths: Vec<usize> = widths.filter(|&width| width > 1).collect();
    let size = Size::new(*widths.iter().min()?, widths.len()).ok()?;
    (row.width <= size.cells() + 2).then_some(size)
}

pub fn read(row: &Row, size: Size, extra: Extra) -> Result<Reading, InputError> {
    let (all, cells) = (fields(&row.text).collect::<Vec<_>>(), size.cells());
    let has_index = match all.len().saturating_sub(cells) {
        0 => false,
        1 => extra == Extra::Index,
        2 => true,
        _ => {
            return Err(row.error(format!(
                "{} numbers, but a line has perhaps an index, a board's {} numbers, and \
                 perhaps its length",
                all.len(),
                cells
            )))
        }
    };
    let (index, rest) = all.split_at(has_index.into());
    let (tiles, length) = rest.split_at(cells.min(rest.len()));
    // After an empty cell, the length would be read as a tile, and might happen to be the missing one.
    if length.is_empty() {
        row.require_no_empty_cell()?;
    }
    let whole_number = |field: Option<&&str>, otherwise: &str| match field {
        None => Ok(None),
        Some(field) if field.contains(|c: char| c.is_ascii_digit()) => Ok(number(field)),
        Some(field) => Err(row.error(format!("{} {}", quote(field), otherwise))),
    };
    whole_number(index.first(), "before the board is not an index")?;
    let board = |fields: &[&str]| grid::tiles(fields.iter().map(|&field| (row.line, field)), cells);
    Ok(Reading {
        tiles: board(tiles)?,
        length: whole_number(length.first(), "after the board is not a length")?,
        is_ambiguous: !has_index && !length.is_empty() && board(&all[1..]).is_ok(),
    })
}
