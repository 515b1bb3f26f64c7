//! Two programs on the same cases: what changed, and whether that is too much.
//!
//! Timings on a shared machine raise false alarms, so they only inform. What decides is counted:
//! instructions, memory and the length of the answers.

mod cachegrind;
mod figure;
pub(crate) mod gate;
mod race;
mod report;

use serde::Serialize;

pub(crate) use cachegrind::require_valgrind;
pub(crate) use figure::{Figure, Metric, TradeOff};
pub(crate) use race::Race;
pub(crate) use report::Report;

/// The base's value, then the value now.
pub(crate) type Pair<T> = [T; 2];

/// The outcome for one problem. This is also a problem of the JSON report.
#[derive(Serialize)]
pub(crate) struct Comparison {
    pub problem: String,
    /// How many cases both sides answered. The figures cover only these.
    pub cases: usize,
    pub figures: Vec<Figure>,
    /// The cases that are not answered now, and why.
    pub failures: Vec<String>,
    pub notes: Vec<String>,
}

impl Comparison {
    pub fn has_passed(&self) -> bool {
        self.failures.is_empty() && !self.figures.iter().any(Figure::has_failed)
    }
}
