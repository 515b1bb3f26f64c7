//! The result of comparing two programs on one problem.

use serde::Serialize;

use super::measurement::Measurement;

/// This is also an entry of `problems` in the JSON report.
#[derive(Default, Serialize)]
pub(crate) struct Comparison {
    pub problem: String,
    /// The base has no solver, so the answers were only checked.
    pub new: bool,
    /// How many cases both sides answered. The measurements cover only these.
    pub cases: usize,
    #[serde(rename = "figures")]
    pub measurements: Vec<Measurement>,
    /// The cases that the new program fails, and why.
    pub failures: Vec<String>,
    /// Possible slowdowns, which do not fail the comparison.
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Comparison {
    pub fn new(problem: &str) -> Self {
        Self {
            problem: problem.into(),
            ..Self::default()
        }
    }

    pub fn has_passed(&self) -> bool {
        self.failures.is_empty() && !self.measurements.iter().any(Measurement::has_failed)
    }
}
