//! A 15-puzzle solver that almost always finds the shortest answer, in milliseconds.
//!
//! A search that takes the tiles home in stages gives an answer of at most 162 moves, whatever
//! happens later. Two passes of beam search then try to beat it. Pattern databases, built at
//! start-up, rule out the boards that cannot; a small network picks the most promising of the rest.
//! A board is one word, and the work is counted, so the same board always gets the same answer.
//!
//! ```
//! use puzzle_core::board::Board;
//! use puzzle_core::direction::Spelling;
//!
//! let board = Board::read(
//!     " 1  2  3  4
//!       5  6  _  8
//!       9 10  7 11
//!      13 14 15 12"
//!         .as_bytes(),
//! )?;
//! let moves = solver_fifteen::solve(board).expect("it is solvable");
//! assert_eq!(moves.spell(Spelling::COMPASS), "SES");
//! # Ok::<(), puzzle_core::text::InputError>(())
//! ```

// Plain counted loops are the ones that old compilers unroll and keep in registers.
#![allow(clippy::needless_range_loop)]

mod beam;
mod bounds;
#[doc(hidden)]
pub mod lab;
mod network;
mod patterns;
mod solver;
mod stages;
mod vector;
mod weights;

pub use self::solver::{solve, Solver};
