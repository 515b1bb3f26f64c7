//! A problem and a folder of its cases, and the judging of one case.

mod cases;
mod checker;
mod library;
mod outside;
mod saved;
mod spec;
mod tokens;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use crate::process::{Limits, Program, Run};
use crate::{Grade, Verdict};
use spec::Spec;

pub(crate) use cases::{Case, answer_beside};
pub(crate) use checker::{Checker, Test};
pub(crate) use library::Library;
pub(crate) use saved::read;
pub(crate) use spec::{megabytes, seconds};

/// Everything needed to judge a solution.
pub(crate) struct Suite {
    pub name: String,
    pub limits: Limits,
    /// The solution that `problem.toml` names.
    pub command: Option<Program>,
    pub checker: Checker,
    /// In natural order.
    pub cases: Vec<Case>,
}

/// How a solution did on one case. This is also a case of the JSON report.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct CaseReport {
    pub problem: String,
    pub name: String,
    #[serde(serialize_with = "verdict_code")]
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
    pub score: Option<u64>,
    /// The score of the case's answer file.
    #[serde(skip)]
    pub reference: Option<u64>,
    pub message: String,
}

fn verdict_code<S: serde::Serializer>(verdict: &Verdict, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(verdict.code())
}

impl Suite {
    /// Finds the cases in `folder`, which may also be a single `.in` file. Having none is an error.
    fn new(spec: Spec, folder: &Path) -> Result<Self> {
        Ok(Self::with_cases(spec, cases::find(folder)?))
    }

    pub fn with_cases(spec: Spec, cases: Vec<Case>) -> Self {
        Self {
            name: spec.name,
            limits: spec.limits,
            command: spec.command,
            checker: spec.checker,
            cases,
        }
    }

    /// Runs `solution` on one case and checks its output. Whatever is not the solution's fault is `JE`.
    pub fn judge(&self, case: &Case, solution: &Program) -> CaseReport {
        let mut report = CaseReport {
            problem: self.name.clone(),
            name: case.name.clone(),
            verdict: Verdict::JudgeError,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kb: 0,
            score: None,
            reference: None,
            message: String::new(),
        };
        if let Err(error) = self.fill_in(&mut report, case, solution) {
            report.message = format!("{error:#}");
        }
        report
    }

    /// Reads a case's files. An error means that the test is at fault.
    pub fn prepare<'a>(&'a self, case: &'a Case) -> Result<Test<'a>> {
        case.require_plain_files()?;
        self.checker.prepare(&case.input, case.answer.as_deref())
    }

    fn fill_in(&self, report: &mut CaseReport, case: &Case, solution: &Program) -> Result<()> {
        let test = self.prepare(case)?;
        report.reference = test.reference;
        let run = solution.run(test.input(), self.limits)?;
        report.record(&run);
        let Grade {
            verdict,
            score,
            message,
        } = test.grade(&run, solution)?;
        (report.verdict, report.score) = (verdict, score);
        let parts = [Some(message), run.repeat_note()];
        report.message = parts
            .iter()
            .flatten()
            .filter(|part| !part.is_empty())
            .join("; ");
        Ok(())
    }
}

impl CaseReport {
    fn record(&mut self, run: &Run) {
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        self.cpu_ms = milliseconds(run.cpu);
        self.wall_ms = milliseconds(run.wall);
        self.memory_kb = run.memory_kb;
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}
