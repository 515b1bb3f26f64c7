//! `judge run`: a solution on a folder of cases.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use judge_runner::Program;

use super::overrides::Overrides;
use crate::problem::{self, Loader, Problem};
use crate::report::{self, Table};
use crate::run::solution::SolutionOptions;
use crate::run::{CaseReport, Points, protect_cases_in, timing};
use crate::source::Source;
use crate::warning::warn;
use crate::{output, parallel};

/// Judge a solution on a folder of cases
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if every case is accepted, 1 if one is not, and 2 if it could not judge."
)]
pub struct Args {
    /// A problem's name, a folder of cases, or a package as a folder or a zip [default: every problem in judge-tests]
    problem: Option<PathBuf>,
    /// The cases, NAME.in with NAME.ans, or a single one [default: judge-tests/PROBLEM]
    folder: Option<PathBuf>,
    /// The solution, as a shell command line [default: the one in problem.toml, or our solver]
    #[arg(long, value_name = "COMMAND")]
    cmd: Option<String>,
    /// The solution, as a source file to build: C, C++, Rust, Python, Java and more, or a Cargo binary
    #[arg(long, value_name = "FILE", conflicts_with = "cmd")]
    source: Option<PathBuf>,
    /// Judge the single-file submission of a Cargo binary or, in judge.sh, those of our solvers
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
    /// For a case that fails, show its input, the difference in its context, and standard error
    #[arg(short, long)]
    explain: bool,
    /// Stop at the first case that is not accepted
    #[arg(short = 'x', long)]
    fail_fast: bool,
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
    let mut problems = args.problems()?;
    let options = SolutionOptions {
        cmd: args.cmd.clone(),
        source: args.source.clone(),
        bundle: args.bundle,
        rustc: args.rustc.clone(),
        checkout: args.checkout.clone(),
    };
    let solutions = options.find(&problems)?;
    args.prepare_reports()?;
    for (problem, solution) in problems.iter_mut().zip(&solutions) {
        timing::derive_time_limit(problem)?;
        if args.source.is_none() && args.jobs.get() == 1 {
            problem.share_working_folder_with(solution);
        }
    }

    let (reports, points) = args.judge_all(&problems, &solutions)?;
    if let Some(file) = &args.json {
        output::save(file, |to| report::write_json(to, &reports, &points))?;
    }
    if let Some(file) = &args.junit {
        output::save(file, |to| report::write_junit(to, &reports))?;
    }
    let has_passed = reports.iter().all(CaseReport::is_accepted);
    if let Some(path) = args.source.as_ref().filter(|_| !has_passed) {
        let note = problems[0].builder.missing_preference(&Source::new(path));
        note.into_iter().for_each(warn);
    }
    Ok(ExitCode::from(u8::from(!has_passed)))
}

impl Args {
    fn problems(&self) -> Result<Vec<Problem>> {
        self.problem
            .iter()
            .chain(&self.folder)
            .for_each(|it| output::note_input(it));
        let loader = Loader::new(self.checkout.as_deref());
        let mut problems = loader.problems(self.problem.as_deref(), self.folder.as_deref())?;
        problem::pick_cases(&mut problems, &self.cases)?;
        let focus = self.folder.as_deref().or(self.problem.as_deref());
        if let Some(input) = focus.filter(|it| it.is_file() && !problem::is_zip(it)) {
            protect_cases_in(output::folder_of(input))?;
        }
        for problem in &mut problems {
            self.overrides.apply(problem);
            problem.protect_cases()?;
            problem.require_tools()?;
        }
        Ok(problems)
    }

    /// Call this once all inputs are known, since a report may replace none of them.
    fn prepare_reports(&self) -> Result<()> {
        self.report_files()
            .try_for_each(|file| output::require_writable(file))?;
        let both = self.json.as_ref().zip(self.junit.as_ref());
        let is_shared = both.is_some_and(|(json, junit)| output::is_same_place(json, junit));
        ensure!(!is_shared, "--json and --junit name the same file");
        Ok(())
    }

    fn report_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.json.iter().chain(&self.junit)
    }

    fn judge_all(
        &self,
        problems: &[Problem],
        solutions: &[Program],
    ) -> io::Result<(Vec<CaseReport>, Vec<Points>)> {
        let is_stdout = |file: &PathBuf| file == "-" || file == "/dev/stdout";
        let mut table = Table::new(problems, self.report_files().any(is_stdout));
        let (mut reports, mut all_points) = (Vec::new(), Vec::new());
        let stops = |report: &CaseReport| self.fail_fast && !report.is_accepted();
        for (problem, solution) in problems.iter().zip(solutions) {
            let first = reports.len();
            table.heading(problem, solution)?;
            let judge = |case: &_| problem.judge_and_explain(case, solution, self.explain);
            parallel::in_order(&problem.cases, self.jobs.get(), judge, |report| {
                table.row(&report)?;
                let goes_on = !stops(&report);
                reports.push(report);
                Ok(goes_on)
            })?;
            let points = Points::add_up(problem, &mut reports[first..]);
            table.summary(problem, &reports[first..], points.as_ref())?;
            all_points.extend(points);
            if reports.last().is_some_and(stops) {
                break;
            }
        }
        if problems.len() > 1 {
            table.total(&reports)?;
        }
        Ok((reports, all_points))
    }
}
