//! The result of one case.

use std::time::Duration;

use judge_runner::{Run, Verdict};
use serde::Serialize;

use crate::check::CasePoints;
use crate::problem::{Case, serialize_number};

/// How a solution did on one case. This is also an entry of `cases` in the JSON report.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct CaseReport {
    pub problem: String,
    pub name: String,
    #[serde(serialize_with = "verdict_code")]
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
    #[serde(serialize_with = "score")]
    pub score: Option<f64>,
    /// The score of the case's answer file.
    #[serde(skip)]
    pub reference: Option<u64>,
    #[serde(serialize_with = "points", skip_serializing_if = "Option::is_none")]
    pub points: Option<CasePoints>,
    pub message: String,
    /// The checker's message in full, if that is longer.
    #[serde(skip)]
    pub feedback: Option<String>,
    /// The details of a failure, with `--explain`.
    #[serde(skip)]
    pub explanation: String,
}

fn verdict_code<S: serde::Serializer>(verdict: &Verdict, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(verdict.code())
}

fn score<S: serde::Serializer>(score: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match score {
        Some(score) => serialize_number(score, to),
        None => to.serialize_none(),
    }
}

fn points<S: serde::Serializer>(points: &Option<CasePoints>, to: S) -> Result<S::Ok, S::Error> {
    points.map(|points| rounded(points.earned)).serialize(to)
}

impl CaseReport {
    /// The report of a case that has not been judged, which is `JE`.
    pub(super) fn new(problem: &str, case: &Case) -> Self {
        Self {
            problem: problem.into(),
            name: case.name.clone(),
            verdict: Verdict::JudgeError,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kb: 0,
            score: None,
            reference: None,
            points: (case.max_points)
                .map(|max| CasePoints::new(0.0, max.is_finite().then_some(max))),
            message: String::new(),
            feedback: None,
            explanation: String::new(),
        }
    }

    pub(super) fn record(&mut self, run: &Run) {
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        self.cpu_ms = milliseconds(run.cpu);
        self.wall_ms = milliseconds(run.wall);
        self.memory_kb = run.memory_kb;
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Whether the answer is valid, however many points it earns.
    pub fn is_valid(&self) -> bool {
        matches!(self.verdict, Verdict::Accepted | Verdict::Partial)
    }
}

/// Rounds away the floating-point error of a sum.
pub(crate) fn rounded(points: f64) -> f64 {
    format!("{points:.6}").parse().unwrap_or(points) + 0.0
}
