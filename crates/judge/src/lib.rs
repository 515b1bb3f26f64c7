//! The `judge` command. This library is internal: use `judge-rules` and `judge-runner` from Rust.
//!
//! A problem is read in `problem`, a solution is built in `source` and run in `run`, its output is
//! checked in `check`, and the results are printed by `report`. Imports go one way only: each of
//! `source`, `problem`, `check`, `run`, `report`, `stress`, `compare` and `cli` may import only the
//! folders before it in this list, and the single files beside them.

#[doc(hidden)]
pub mod cli;

mod backup;
mod check;
mod compare;
mod output;
mod parallel;
mod problem;
mod report;
mod run;
mod saved;
mod source;
mod stress;
mod warning;
mod workdir;
