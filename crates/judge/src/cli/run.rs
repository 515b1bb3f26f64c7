//! `judge run`: a solution on a folder of cases.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, ensure};

use super::overrides::Overrides;
use super::solutions;
use crate::process::{self, Program};
use crate::report::{self, Table};
use crate::suite::{CaseReport, Library, Suite};

/// Judge a solution on a folder of cases
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if every case is accepted, 1 if one is not, and 2 if it could not judge."
)]
pub struct Args {
    /// A problem's name, or a folder of cases [default: every problem in judge-tests]
    problem: Option<PathBuf>,
    /// The cases, NAME.in with NAME.ans, or a single one [default: judge-tests/PROBLEM]
    folder: Option<PathBuf>,
    #[command(flatten)]
    solutions: solutions::Args,
    /// Judge only the cases or subfolders of this name; wildcards work, and it may be repeated
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    /// Judge this many cases at once
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Also write the results as JSON; - for standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also write the results as JUnit XML; - for standard output
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    process::require_support()?;
    let suites = args.suites()?;
    ensure!(
        args.json.is_none() || args.json != args.junit,
        "--json and --junit name the same file"
    );
    args.report_files()
        .try_for_each(|file| report::require_writable(file))?;
    let solutions = args.solutions.find(&suites)?;

    let reports = args.judge_all(&suites, &solutions)?;
    if let Some(file) = &args.json {
        report::save(file, |to| report::write_json(to, &reports))?;
    }
    if let Some(file) = &args.junit {
        report::save(file, |to| report::write_junit(to, &reports))?;
    }
    Ok(ExitCode::from(u8::from(
        !reports.iter().all(CaseReport::is_accepted),
    )))
}

impl Args {
    fn suites(&self) -> Result<Vec<Suite>> {
        let library = Library::new(self.solutions.checkout.as_deref());
        let mut suites = library.suites(self.problem.as_deref(), self.folder.as_deref())?;
        self.pick_cases(&mut suites)?;
        for suite in &mut suites {
            self.overrides.apply(suite);
            suite.checker.require_found()?;
        }
        Ok(suites)
    }

    fn pick_cases(&self, suites: &mut Vec<Suite>) -> Result<()> {
        if self.cases.is_empty() {
            return Ok(());
        }
        for pattern in &self.cases {
            let mut cases = suites.iter().flat_map(|suite| &suite.cases);
            ensure!(
                cases.any(|case| case.is_picked_by(pattern)),
                "no case is named `{pattern}`"
            );
        }
        suites.retain_mut(|suite| {
            suite
                .cases
                .retain(|case| self.cases.iter().any(|pattern| case.is_picked_by(pattern)));
            !suite.cases.is_empty()
        });
        Ok(())
    }

    fn report_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.json.iter().chain(&self.junit)
    }

    fn judge_all(&self, suites: &[Suite], solutions: &[Program]) -> io::Result<Vec<CaseReport>> {
        let is_stdout = |file: &PathBuf| file == "-" || file == "/dev/stdout";
        let mut table = Table::new(suites, self.report_files().any(is_stdout));
        let mut reports = Vec::new();
        for (suite, solution) in suites.iter().zip(solutions) {
            let first = reports.len();
            table.heading(suite, solution)?;
            judge_in_order(suite, solution, self.jobs.get(), |report| {
                table.row(&report).map(|()| reports.push(report))
            })?;
            table.summary(&suite.name, &reports[first..])?;
        }
        if suites.len() > 1 {
            table.total(&reports)?;
        }
        Ok(reports)
    }
}

/// Judges up to `jobs` cases at once, and hands over the reports in the order of the cases.
fn judge_in_order(
    suite: &Suite,
    solution: &Program,
    jobs: usize,
    mut deliver: impl FnMut(CaseReport) -> io::Result<()>,
) -> io::Result<()> {
    if jobs == 1 {
        return suite
            .cases
            .iter()
            .try_for_each(|case| deliver(suite.judge(case, solution)));
    }
    let next = AtomicUsize::new(0);
    let work = |sender: mpsc::Sender<_>| loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let report = suite
            .cases
            .get(index)
            .map(|case| suite.judge(case, solution));
        if report.is_none_or(|report| sender.send((index, report)).is_err()) {
            break;
        }
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, jobs.min(suite.cases.len())) {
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
