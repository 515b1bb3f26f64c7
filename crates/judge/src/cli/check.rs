//! `judge check`: one answer, as a checker in testlib's convention.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;

use super::overrides::Settings;
use crate::problem::Library;
use crate::process::Program;
use crate::report::one_line;
use crate::{Verdict, saved};

/// testlib's exit code for a fault in the test or the checker.
pub(super) const FAILURE: u8 = 3;

/// Check one answer, with testlib's exit codes
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if accepted, 1 if wrong, 7 if partly right, and 3 if it could not check."
)]
pub struct Args {
    /// A built-in problem, or a folder with a problem.toml
    problem: PathBuf,
    /// The case
    input: PathBuf,
    /// What the solution wrote; - for standard input
    output: PathBuf,
    /// The reference answer
    answer: Option<std::ffi::OsString>,
    /// The solution, for a built-in checker that has more to ask it than this case shows
    #[arg(long, value_name = "COMMAND")]
    cmd: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut checker = Library::new(None).settings(&args.problem, None)?.checker;
    args.settings.apply(&mut checker);
    // Some callers pass an empty word for a case that has no answer file.
    let answer = args
        .answer
        .filter(|path| !path.is_empty())
        .map(PathBuf::from);
    let test = checker.prepare(&args.input, answer.as_deref())?;
    let solution = args.cmd.as_deref().map(Program::shell);
    let grade = test.check(&saved::read(&args.output)?, solution.as_ref())?;

    let parts = [
        Some(one_line(&grade.message)).filter(|message| !message.is_empty()),
        grade.score.map(|score| format!("score {score}")),
        test.reference.map(|score| format!("reference {score}")),
    ];
    let line = format!("{} {}", grade.verdict, parts.iter().flatten().format("; "));
    // The exit code is the verdict, whether or not anyone reads this.
    let _ = writeln!(io::stderr(), "{}", line.trim_end());
    Ok(ExitCode::from(match grade.verdict {
        Verdict::Accepted => 0,
        Verdict::Partial => 7,
        Verdict::JudgeError => FAILURE,
        _ => 1,
    }))
}
