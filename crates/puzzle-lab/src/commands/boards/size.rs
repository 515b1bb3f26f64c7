//! A board's size, as an option or a line of a file gives it.

use std::fmt;
use std::str::FromStr;

const LONGEST_SIDE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub fn new(width: usize, height: usize) -> Result<Size, String> {
        let size = Size { width, height };
        match width.min(height) >= 2 && width.max(height) <= LONGEST_SIDE {
            true => Ok(size),
            false => Err(format!(
                "the size is {size}, but a side is 2 to {LONGEST_SIDE}"
            )),
        }
    }

    pub fn cells(self) -> usize {
        self.width * self.height
    }
}

/// The two numbers of `4x3`, `4 X 3` or `4×3`.
pub fn sides(text: &str) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(['x', 'X', '×'])?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        let (width, height) = sides(text).ok_or("a size is WIDTHxHEIGHT, such as 4x3")?;
        Size::new(width, height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}
