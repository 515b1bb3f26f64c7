//! Runs a solution on a problem's cases, and has each output checked.

pub(crate) mod solution;
pub(crate) mod workspace;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::Serialize;

use crate::Verdict;
use crate::check::Test;
use crate::problem::{Case, Problem};
use crate::process::{Input, Limits, Program, Run};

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

impl Problem {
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
        let grade = test.grade(&run, solution)?;
        (report.verdict, report.score) = (grade.verdict, grade.score);
        let parts = [Some(grade.message), run.repeat_note()];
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

/// Judges up to `jobs` cases at once, and hands over the reports in the order of the cases.
pub(crate) fn judge_in_order(
    problem: &Problem,
    solution: &Program,
    jobs: usize,
    mut deliver: impl FnMut(CaseReport) -> io::Result<()>,
) -> io::Result<()> {
    if jobs == 1 {
        return problem
            .cases
            .iter()
            .try_for_each(|case| deliver(problem.judge(case, solution)));
    }
    let next = AtomicUsize::new(0);
    let work = |sender: mpsc::Sender<_>| loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let report = problem
            .cases
            .get(index)
            .map(|case| problem.judge(case, solution));
        if report.is_none_or(|report| sender.send((index, report)).is_err()) {
            break;
        }
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, jobs.min(problem.cases.len())) {
            thread::Builder::new().spawn_scoped(scope, || work(sender))?;
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, report) in receiver {
            early.insert(index, report);
            while let Some(report) = early.remove(&due) {
                deliver(report)?;
                due += 1;
            }
        }
        Ok(())
    })
}

/// What a program writes, where any failure of it is an error.
pub(crate) fn output_of(program: &Program, input: &[u8], limits: Limits) -> Result<Vec<u8>> {
    let run = program.run(Input::Bytes(input), limits)?;
    match run.failure() {
        Some((verdict, why)) => bail!("`{program}` is {verdict}: {why}"),
        None => Ok(run.stdout),
    }
}
