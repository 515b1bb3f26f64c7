//! A local judge, and each puzzle's rules in their plain form.
//!
//! The rules here go one cell at a time, straight from the statements, and share no code with
//! the solvers: a mistake cannot pass on both sides.

pub mod fifteen;
#[allow(dead_code, unused_imports)]
pub mod process;
pub mod seals;
pub mod shove_quine;

mod direction;
mod grade;
mod problem;
mod rng;
mod text;

pub use direction::Direction;
pub use grade::{Grade, Verdict};
pub use problem::{CheckOptions, Problem};
pub use rng::Rng;
pub use text::InputError;
