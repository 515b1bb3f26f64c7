//! A board's size, as an option or a line of a file gives it.

use super::Size;

/// The two numbers of `4x3`, `4 X 3` or `4×3`.
pub fn sides(text: &str) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(['x', 'X', '×'])?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

pub fn parse_size(text: &str) -> Result<Size, String> {
    let (width, height) = sides(text).ok_or("a size is WIDTHxHEIGHT, such as 4x3")?;
    Size::new(width, height)
}
