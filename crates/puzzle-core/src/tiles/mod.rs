//! The reader of saved sliding puzzles, for the solvers, the lab and the judge.
//!
//! A board is a grid or a single line. Above it there may be titles, its size and its index, and
//! above the first board of a list, the number of boards:
//!
//! ```
//! let saved = "
//!     2                              # the number of boards
//!     Warm-up                        # a title
//!     3x2                            # the size
//!     1 2 3
//!     4 x 5
//!     7  1 2 3 / 4 5 6 / 7 0 8  1    # an index, the tiles, and the expected length";
//! let boards = puzzle_core::tiles::read_list(saved.as_bytes(), None)?;
//! assert_eq!(boards[0].tiles, [1, 2, 3, 4, 0, 5]);
//! assert_eq!((boards[1].size.height, boards[1].expected), (3, Some(1)));
//! # Ok::<(), puzzle_core::text::InputError>(())
//! ```
//!
//! `row` splits the text into rows of fields, `grid` turns rows into tiles, and `heading` checks what
//! stands above them. That is all that a board of a known size needs. `layout` infers where each
//! board of a list ends, and `line` separates a board from its index and length. A submission reaches
//! neither of those two, so its bundle leaves them out.

mod grid;
mod heading;
mod layout;
mod line;
mod list;
mod row;

use std::io::Read;

pub use self::list::{read_list, read_one, SavedBoard};
use crate::size::Size;
use crate::text::InputError;

/// The tiles of an input that holds one 15-puzzle, without an index or a length beside it.
pub(crate) fn read_4x4(input: impl Read) -> Result<Vec<u16>, InputError> {
    let rows = row::read(input, row::MAX_LINES_OF_A_BOARD)?;
    let (headings, rows) = rows.split_at(rows.iter().take_while(|row| row.is_heading()).count());
    for row in headings {
        heading::check(row, Size::FIFTEEN, 1, 1)?;
    }
    grid::read(rows, Size::FIFTEEN)
}
