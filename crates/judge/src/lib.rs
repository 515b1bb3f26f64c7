//! A local judge for competitive programming.
//!
//! The library is that of `judge-rules`, and as [`process`] that of `judge-runner`. The rest is the
//! command: a case is read in `problem`, goes through `run` and `check`, and ends in `report`.

#[doc(hidden)]
pub mod cli;

mod check;
mod compare;
mod parallel;
mod problem;
mod report;
mod run;
mod saved;
mod source;
mod stress;

pub use judge_rules::{
    CheckOptions, Direction, Grade, InputError, Puzzle as Problem, Rng, Verdict,
};
pub use judge_rules::{fifteen, seals, shove_quine};
pub use judge_runner as process;

use judge_rules::{Puzzle, text};
