//! `judge check`: one answer, as a checker in testlib's convention.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use judge_rules::Verdict;
use judge_runner::Program;

use super::overrides::Settings;
use crate::check::{CheckResult, PreparedCase};
use crate::problem::{Case, Loader};
use crate::report::TestlibResult;
use crate::{output, saved};

/// testlib's exit code for a fault in the test data or the checker.
pub(super) const FAILURE: u8 = 3;

/// Check one answer, with testlib's exit codes
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if accepted, 1 if wrong, 7 if partly right, and 3 if it could not check."
)]
pub struct Args {
    /// A built-in problem, or a folder with a problem.toml, or a package
    problem: PathBuf,
    /// The case
    input: PathBuf,
    /// What the solution wrote; - for standard input
    output: PathBuf,
    /// The reference answer
    answer: Option<std::ffi::OsString>,
    /// Write the message to this file too
    report: Option<PathBuf>,
    /// Write REPORT as testlib's XML; -appes does the same
    #[arg(long, requires = "report")]
    appes: bool,
    /// Accepted for compatibility with testlib, and ignored
    #[arg(long, value_name = "NAME")]
    testset: Option<String>,
    /// Accepted for compatibility with testlib, and ignored
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The solution, for a built-in checker that has to run it on more inputs
    #[arg(long, value_name = "COMMAND")]
    cmd: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let answer = args.answer.as_ref().map(Path::new);
    let inputs = [&args.problem, &args.input, &args.output].map(PathBuf::as_path);
    inputs
        .into_iter()
        .chain(answer)
        .for_each(output::note_input);
    let result = check(&args);
    // An earlier report must not stand for this answer.
    if let (Err(error), Some(file)) = (&result, args.report.as_ref().filter(|it| it.is_file())) {
        let failure = CheckResult::new(Verdict::JudgeError, format!("{error:#}"));
        let _ = output::save(file, |to| {
            TestlibResult::new(&failure, None).write_report(to, args.appes)
        });
    }
    result
}

fn check(args: &Args) -> Result<ExitCode> {
    let mut problem = Loader::new(None).settings(&args.problem, None)?;
    ensure!(
        problem.interactor.is_none(),
        "{} is interactive: it has no output to check",
        problem.name
    );
    args.settings.apply(&mut problem.checker);
    // One of the problem's own cases has its own flags and points.
    let real = args.input.canonicalize().ok();
    let own = problem
        .cases
        .iter()
        .find(|case| real.is_some() && case.input.canonicalize().ok() == real);
    let case = Case {
        input: args.input.clone(),
        // Some callers pass an empty word for a case that has no answer file.
        answer: args
            .answer
            .as_ref()
            .filter(|path| !path.is_empty())
            .map(PathBuf::from),
        ..own.cloned().unwrap_or_default()
    };
    let prepared = PreparedCase::new(&problem.checker, &case)?;
    let solution = args.cmd.as_deref().map(Program::shell);
    let mut result = prepared.check_output(&saved::read(&args.output)?, solution.as_ref())?;
    result.apply_scoring(problem.objective, case.max_points)?;

    let outcome = TestlibResult::new(&result, prepared.reference);
    if let Some(file) = &args.report {
        output::save(file, |to| outcome.write_report(to, args.appes))?;
    }
    // The exit code is the verdict, whether or not anyone reads this.
    let _ = writeln!(io::stderr(), "{outcome}");
    Ok(ExitCode::from(match result.verdict {
        Verdict::Accepted => 0,
        Verdict::Partial => 7,
        Verdict::JudgeError => FAILURE,
        _ => 1,
    }))
}
