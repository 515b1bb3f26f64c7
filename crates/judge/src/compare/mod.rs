//! Compares two programs on the same cases, and decides whether the second is a regression.
//!
//! Timings on a shared machine raise false alarms, so they are only reported. Counts decide the
//! result: instructions, memory and the score.

mod benchmark;
mod comparison;
mod count;
pub(crate) mod gate;
mod measurement;
mod report;
mod scores;
mod totals;

pub(crate) use benchmark::Benchmark;
pub(crate) use count::require_valgrind;
pub(crate) use report::Report;
