//! Runs a solution on a problem's cases, and has each output checked.

pub(crate) mod answers;
mod files;
mod interact;
pub(crate) mod solution;
pub(crate) mod timing;
pub(crate) mod verify;
pub(crate) mod workspace;

use std::time::Duration;

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::Serialize;

use self::files::Files;
use crate::Verdict;
use crate::check::{CasePoints, CheckResult, PreparedCase};
use crate::problem::{Case, Problem};
use crate::process::{Input, Limits, Program, Run};
use crate::report::explain;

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
    #[serde(serialize_with = "points", skip_serializing_if = "Option::is_none")]
    pub points: Option<CasePoints>,
    pub message: String,
    /// The checker's message in full, if that is longer.
    #[serde(skip)]
    pub feedback: Option<String>,
    /// What there is to see of a failure, if that was asked for.
    #[serde(skip)]
    pub explanation: String,
}

fn verdict_code<S: serde::Serializer>(verdict: &Verdict, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(verdict.code())
}

fn points<S: serde::Serializer>(points: &Option<CasePoints>, to: S) -> Result<S::Ok, S::Error> {
    points
        .map(|points| crate::report::rounded(points.earned))
        .serialize(to)
}

impl Problem {
    /// Runs `solution` on one case and checks its output. Whatever is not the solution's fault is `JE`.
    pub fn judge(&self, case: &Case, solution: &Program) -> CaseReport {
        self.judge_and_explain(case, solution, false)
    }

    /// The same, with an explanation of a failure if that `is_wanted`.
    pub fn judge_and_explain(
        &self,
        case: &Case,
        solution: &Program,
        is_wanted: bool,
    ) -> CaseReport {
        let mut report = CaseReport {
            problem: self.name.clone(),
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
        };
        if let Err(error) = self.fill_in(&mut report, case, solution, is_wanted) {
            report.message = format!("{error:#}");
        }
        report
    }

    /// Reads a case's files. An error means that the test is at fault.
    pub fn prepare<'a>(&'a self, case: &'a Case) -> Result<PreparedCase<'a>> {
        case.require_plain_files()?;
        PreparedCase::new(&self.checker, case)
    }

    /// Runs the solution in the way that the problem asks for, and has the result checked.
    pub fn attempt(
        &self,
        test: &PreparedCase,
        solution: &Program,
        limits: Limits,
    ) -> Result<(Run, CheckResult)> {
        let files = self.files(test.case);
        if let Some(interactor) = &self.interactor {
            return interact::interact(interactor, test, (solution, files), limits);
        }
        let (run, unwritten) = Run::with_retry(|| files.run(solution, test.input(), limits))?;
        let result = match unwritten.filter(|_| run.failure().is_none()) {
            Some(why) => CheckResult::new(Verdict::WrongAnswer, why),
            None => test.check_run(&run, solution)?,
        };
        Ok((run, result))
    }

    fn files<'a>(&'a self, case: &'a Case) -> Files<'a> {
        Files {
            input: self.input_file.as_deref(),
            output: self.output_file.as_deref(),
            others: case.files.as_deref(),
        }
    }

    fn fill_in(
        &self,
        report: &mut CaseReport,
        case: &Case,
        solution: &Program,
        explains: bool,
    ) -> Result<()> {
        let test = self.prepare(case)?;
        report.reference = test.reference;
        let solution = solution.clone().args(&case.arguments);
        let (run, mut result) = self.attempt(&test, &solution, self.limits_for(case))?;
        report.record(&run);
        result.scale_points(case.max_points)?;
        (report.verdict, report.score) = (result.verdict, result.score);
        (report.points, report.feedback) = (result.points, result.feedback);
        if explains && !report.is_accepted() {
            report.explanation = explain(&test, &run, self.interactor.is_some());
        }
        let parts = [Some(result.message), run.repeat_note()];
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

    /// Whether the answer is right, for whatever points.
    pub fn is_right(&self) -> bool {
        matches!(self.verdict, Verdict::Accepted | Verdict::Partial)
    }
}

/// What a program writes, where any failure of it is an error.
pub(crate) fn output_of(program: &Program, input: &[u8], limits: Limits) -> Result<Vec<u8>> {
    let run = program.run(Input::Bytes(input), limits)?;
    match run.failure() {
        Some((verdict, why)) => bail!("`{program}` is {verdict}: {why}"),
        None => Ok(run.stdout),
    }
}
