//! Solves sliding puzzles from 2×2 to 100×100, for any goal.
//!
//! A row-by-row construction gives a first answer. Beam searches of doubling width then look for
//! shorter ones, with a small neural network as their heuristic. Up to 100 cells they run on the
//! current [`rayon`] pool; beyond, they are the rolling beams of the module `large`. What they find
//! depends neither on the number of threads nor on when they will be stopped. On a small board, a
//! [`Prover`](crate::fifteen::Prover) raises the lower bound between them until it has a proof.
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
mod large;
pub(crate) mod layout;
pub(crate) mod network;
pub(crate) mod puzzle;
mod selector;
pub(crate) mod simd;
mod solver;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;
pub(crate) mod traversal;
pub(crate) mod tree;
pub(crate) mod weights;

pub use self::puzzle::Puzzle;
pub use self::solver::{Answer, Progress, Solver};
pub use puzzle_core::size::Size;
