//! Two programs on the same cases: what changed, and whether that is too much.
//!
//! Timings on a shared machine raise false alarms, so they only inform. What decides is counted:
//! instructions, memory and the length of the answers.

mod count;
mod figure;
pub(crate) mod gate;
mod race;
mod report;
mod tally;

use serde::Serialize;

pub(crate) use count::require_valgrind;
pub(crate) use figure::{Figure, Metric, TradeOff};
pub(crate) use race::Race;
pub(crate) use report::Report;

/// The base's value, then the value now.
pub(crate) type Pair<T> = [T; 2];

/// The outcome for one problem. This is also a problem of the JSON report.
#[derive(Default, Serialize)]
pub(crate) struct Comparison {
    pub problem: String,
    /// The base has no solver, so the answers were only checked.
    pub new: bool,
    /// How many cases both sides answered. The figures cover only these.
    pub cases: usize,
    pub figures: Vec<Figure>,
    /// The cases that are not answered now, and why.
    pub failures: Vec<String>,
    /// What may be a slowdown, and does not fail.
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Comparison {
    fn new(problem: &str) -> Self {
        Self {
            problem: problem.into(),
            ..Self::default()
        }
    }

    pub fn has_passed(&self) -> bool {
        self.failures.is_empty() && !self.figures.iter().any(Figure::has_failed)
    }
}
