//! A local judge, and each puzzle's rules in their plain form.
//!
//! The rules here go one cell at a time, straight from the statements, and share no code with
//! the solvers: a mistake cannot pass on both sides.

#[doc(hidden)]
pub mod cli;
pub mod fifteen;
pub mod process;
pub mod seals;
pub mod shove_quine;

mod compare;
mod direction;
mod film;
mod grade;
mod parallel;
mod problem;
mod report;
mod rng;
mod rules;
mod suite;
mod text;

pub use direction::Direction;
pub use grade::{Grade, Verdict};
pub use problem::{CheckOptions, Problem};
pub use rng::Rng;
pub use text::InputError;
