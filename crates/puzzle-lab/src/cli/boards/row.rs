//! The lines of a file that hold something, and what each shows by itself.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Read;

use itertools::Itertools;
use puzzle_core::text::{InputError, Lines};
use puzzle_core::tiles::{self, Indented, Tiles};

use super::Size;
use super::size::sides;

/// Enough for the largest board on one line.
const LONGEST_LINE: usize = 1 << 18;

/// More than either is taken for endless input.
const MOST_LINES: usize = 1_000_000;
const MOST_BYTES: usize = 1 << 28;

/// A line without its comment.
pub struct Row {
    pub line: usize,
    text: String,
}

pub fn read(input: impl Read) -> Result<Vec<Row>, InputError> {
    let (mut lines, mut rows, mut bytes) = (Lines::new(input, LONGEST_LINE), Vec::new(), 0);
    let (mut indented, mut goes_on) = (Indented::default(), false);
    while let Some(line) = lines.next_line()? {
        bytes += line.text.len();
        if line.number > MOST_LINES || bytes > MOST_BYTES {
            let limits = format!("{MOST_LINES} lines and {} MB", MOST_BYTES >> 20);
            return Err(line.error(format!("a file may have {limits}: split it")));
        }
        let text = tiles::content(line.text);
        let continues = std::mem::replace(&mut goes_on, indented.goes_on(line.text));
        if continues && let Some(Row { text: start, .. }) = rows.last_mut() {
            start.push_str(text);
        } else if tiles::fields(text).next().is_some() {
            rows.push(Row {
                line: line.number,
                text: text.into(),
            });
        }
    }
    Ok(rows)
}

impl Row {
    pub fn error(&self, cause: impl Display) -> InputError {
        InputError::new(self.line, cause)
    }

    pub fn fields(&self) -> Vec<&str> {
        tiles::fields(&self.text).collect()
    }

    pub fn width(&self) -> usize {
        tiles::fields(&self.text).count()
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        tiles::fields(&self.text).filter_map(tiles::number)
    }

    pub fn is_title(&self) -> bool {
        tiles::is_title(&self.fields())
    }

    /// The two numbers of a line that may be a size.
    pub fn sides(&self) -> Option<(usize, usize)> {
        match self.fields()[..] {
            [first, second] => first.parse().ok().zip(second.parse().ok()),
            ref fields if fields.len() <= 3 => sides(&fields.concat()),
            _ => None,
        }
    }

    /// Whether the sides are written `WxH`, which tells their order.
    pub fn orders_sides(&self) -> bool {
        self.width() != 2
    }

    /// Whether `next` is another row of the same grid. Two whole boards share their numbers.
    pub fn is_continued_by(&self, next: &Row) -> bool {
        let own: HashSet<usize> = self.numbers().collect();
        let shared = next.numbers().filter(|number| own.contains(number)).count();
        self.is_about_as_long_as(next) && 2 * shared < self.width()
    }

    /// A row with a number too many or too few still belongs to its grid, to be refused there.
    pub fn is_about_as_long_as(&self, other: &Row) -> bool {
        self.width().abs_diff(other.width()) <= 1 && !other.is_title()
    }

    /// The size of a board on one line that marks its rows, as `1 2 3 / 4 5 0` does.
    pub fn marked_size(&self) -> Option<Size> {
        let parts = self.text.split(['/', ';', '|', ']', ')', '}']);
        let lengths = parts.map(|part| tiles::fields(part).count());
        let lengths = lengths.filter(|&length| length > 1).collect_vec();
        let size = Size::new(*lengths.iter().min()?, lengths.len()).ok()?;
        (self.width() <= size.cells() + 2).then_some(size)
    }

    pub fn has_empty_cell(&self) -> bool {
        let mut cells = self
            .text
            .trim_end_matches([',', ';', ' '])
            .split([',', ';']);
        cells.any(|cell| cell.trim().is_empty())
    }

    /// The board that is `fields` of this row.
    pub fn board(&self, fields: &[&str], size: Size) -> Result<Vec<u16>, InputError> {
        let mut tiles = Tiles::new(size.cells());
        tiles.extend(self.line, fields)?;
        tiles.finish(self.line)
    }
}
