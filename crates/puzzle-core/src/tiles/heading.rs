//! Checks what stands above a board: its size, its index, or the number of boards.

use super::row::Row;
use crate::size::Size;
use crate::text::InputError;

/// Checks a heading against the board below it, which is number `index` (from 1) of `count`.
pub fn check(row: &Row, size: Size, index: usize, count: usize) -> Result<(), InputError> {
    let is_size = |sides| [(size.width, size.height), (size.height, size.width)].contains(&sides);
    let cause = match (row.sides(), row.lone_number()) {
        (Some(sides), _) if !is_size(sides) => {
            format!("the size is {}x{}, not {}", sides.0, sides.1, size)
        }
        (_, Some(number)) if number == index || index == 1 && number == count => return Ok(()),
        (_, Some(number)) if !is_size((number, number)) => format!(
            "{} is neither the number of boards ({}) nor the side of the next ({})",
            number, count, size
        ),
        _ => return Ok(()),
    };
    Err(row.error(cause))
}
