//! `judge run`: a solution on a folder of cases.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::overrides::Overrides;
use crate::problem::{self, Library, Problem};
use crate::process::{self, Program};
use crate::report::{self, Table};
use crate::run::solution::Choice;
use crate::run::{CaseReport, judge_in_order};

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
    /// The solution, as a shell command line [default: the one in problem.toml, or our solver]
    #[arg(long, value_name = "COMMAND")]
    cmd: Option<String>,
    /// Judge our solvers' single-file submissions, compiled by bare `rustc -O` (judge.sh only)
    #[arg(long, conflicts_with = "cmd")]
    bundle: bool,
    /// The compiler for --bundle [default: $BUNDLE_RUSTC, or rustc]
    #[arg(long, value_name = "COMPILER", requires = "bundle")]
    rustc: Option<OsString>,
    /// Set by scripts/judge.sh: the workspace whose solvers and judge-tests are meant
    #[arg(long, hide = true)]
    checkout: Option<PathBuf>,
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
    let problems = args.problems()?;
    ensure!(
        args.json.is_none() || args.json != args.junit,
        "--json and --junit name the same file"
    );
    args.report_files()
        .try_for_each(|file| report::require_writable(file))?;
    let choice = Choice {
        cmd: args.cmd.clone(),
        bundle: args.bundle,
        rustc: args.rustc.clone(),
        checkout: args.checkout.clone(),
    };
    let solutions = choice.find(&problems)?;

    let reports = args.judge_all(&problems, &solutions)?;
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
    fn problems(&self) -> Result<Vec<Problem>> {
        let library = Library::new(self.checkout.as_deref());
        let mut problems = library.problems(self.problem.as_deref(), self.folder.as_deref())?;
        problem::pick_cases(&mut problems, &self.cases)?;
        for problem in &mut problems {
            self.overrides.apply(problem);
            problem.checker.require_found()?;
        }
        Ok(problems)
    }

    fn report_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.json.iter().chain(&self.junit)
    }

    fn judge_all(
        &self,
        problems: &[Problem],
        solutions: &[Program],
    ) -> io::Result<Vec<CaseReport>> {
        let is_stdout = |file: &PathBuf| file == "-" || file == "/dev/stdout";
        let mut table = Table::new(problems, self.report_files().any(is_stdout));
        let mut reports = Vec::new();
        for (problem, solution) in problems.iter().zip(solutions) {
            let first = reports.len();
            table.heading(problem, solution)?;
            judge_in_order(problem, solution, self.jobs.get(), |report| {
                table.row(&report).map(|()| reports.push(report))
            })?;
            table.summary(&problem.name, &reports[first..])?;
        }
        if problems.len() > 1 {
            table.total(&reports)?;
        }
        Ok(reports)
    }
}
