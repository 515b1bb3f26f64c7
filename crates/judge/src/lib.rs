//! A local judge for competitive programming.
//!
//! The library is that of `judge-rules`, and as [`process`] that of `judge-runner`.

#[doc(hidden)]
pub mod cli;

mod compare;
mod parallel;
mod report;
mod suite;

pub use judge_rules::{
    CheckOptions, Direction, Grade, InputError, Puzzle as Problem, Rng, Verdict,
};
pub use judge_rules::{fifteen, seals, shove_quine};
pub use judge_runner as process;

use judge_rules::text;
