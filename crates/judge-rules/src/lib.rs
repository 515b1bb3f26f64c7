//! Each puzzle's rules in their plain form: read, check, generate, shrink and draw.
//!
//! The rules here go one cell at a time, straight from the statements, and share no code with
//! the solvers: a mistake cannot pass on both sides.

pub mod fifteen;
#[doc(hidden)]
pub mod film;
pub mod seals;
pub mod shove_quine;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tokens;

mod direction;
mod grade;
mod options;
mod puzzle;
mod rng;
mod rules;
mod slide;
mod uva;

pub use direction::Direction;
pub use grade::Grade;
pub use judge_runner::Verdict;
pub use options::{CheckOptions, Setting};
pub use puzzle::Puzzle;
pub use puzzle_core::text::InputError;
pub use rng::Rng;
pub use rules::{Difficulty, Generator};
