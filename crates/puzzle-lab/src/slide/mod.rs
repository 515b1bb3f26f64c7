//! Solves sliding puzzles from 2×2 to 100×100, for any goal.
//!
//! An answer is first constructed. Up to 4×4 the 15-puzzle's prover then finds a shortest one.
//! Beyond, ever wider beams look for shorter ones, guided by a small network. They run on the current
//! [`rayon`] pool, and their course depends neither on its size nor on when they are to stop.
//!
//! ```
//! use puzzle_lab::slide::{Puzzle, Size, Solver};
//!
//! let (tiles, goal) = ([1, 2, 3, 9, 4, 6, 7, 8, 0, 5], [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]);
//! let puzzle = Puzzle::new(Size::new(5, 2)?, &tiles, &goal).unwrap();
//! let answer = Solver::new(None).solve(&puzzle, |progress| progress.work > 100_000).unwrap();
//! assert_eq!((answer.moves.len(), answer.lower_bound), (3, 3));
//! # Ok::<(), String>(())
//! ```

pub(crate) mod beam;
mod construct;
mod exact;
pub(crate) mod family;
pub(crate) mod layout;
pub(crate) mod network;
pub(crate) mod puzzle;
pub(crate) mod size;
mod solver;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
pub(crate) mod vector;
pub(crate) mod walk;
pub(crate) mod weights;

pub use self::puzzle::Puzzle;
pub use self::size::Size;
pub use self::solver::{Answer, Progress, Solver};
