//! The reference rules of each puzzle: read, check, generate, shrink and draw.
//!
//! Moves and goals are implemented one cell at a time, straight from the statements, and
//! independently of the solvers, so that a mistake cannot pass on both sides.
//!
//! The hidden modules and methods are internal: they serve the `judge` command, and may change.

pub mod fifteen;
#[doc(hidden)]
pub mod replay;
pub mod seals;
pub mod shove_quine;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tokens;

mod direction;
mod judgement;
mod options;
mod puzzle;
mod rng;
mod rules;
mod slide;
mod uva;

pub use direction::Direction;
pub use judge_runner::Verdict;
pub use judgement::Judgement;
pub use options::{CheckOptions, Setting};
pub use puzzle::Puzzle;
pub use puzzle_core::size::Size;
pub use puzzle_core::text::InputError;
pub use rng::Rng;
pub use rules::{Difficulty, Generator};
