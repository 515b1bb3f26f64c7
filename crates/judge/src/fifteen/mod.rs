//! The fifteen puzzle: slide the tiles into reading order, the blank last.
//!
//! ```
//! use judge::fifteen::Board;
//!
//! let board = Board::parse("1 2 8 3\n5 7 10 4\n9 6 11 0\n13 14 15 12")?;
//! assert_eq!(board.check("SWNNNESWWSESE").score, Some(13));
//! assert_eq!(board.check("SS").message, "-: move 2 (S) takes the blank off the board");
//! # Ok::<(), judge::InputError>(())
//! ```

mod board;
mod check;

pub use board::Board;
