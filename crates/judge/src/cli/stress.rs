//! `judge stress`: a solution on generated cases.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::overrides::Overrides;
use crate::Puzzle;
use crate::problem::{Library, limits};
use crate::process::{self, Program};
use crate::stress::Hunt;

/// Run a solution on generated cases until one fails, and shrink that case
#[derive(clap::Args)]
#[command(
    after_help = "Without --cases or --seconds it stops after 1000 cases or a minute.\n\
    Exits 0 if no case fails, 1 if one does, and 2 if it could not judge."
)]
pub struct Args {
    /// A built-in problem
    problem: Puzzle,
    /// The solution, as a shell command line
    #[arg(long, value_name = "COMMAND")]
    cmd: String,
    /// Only this kind of case; may be repeated [default: all but those that `judge gen --list` calls hard]
    #[arg(long = "kind", value_name = "KIND")]
    kinds: Vec<String>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop after this many cases
    #[arg(long, value_name = "N")]
    cases: Option<std::num::NonZeroUsize>,
    /// Stop after this long
    #[arg(long, value_parser = limits::seconds)]
    seconds: Option<Duration>,
    /// Where to save the failing case
    #[arg(long, value_name = "FOLDER", default_value = "failing-cases")]
    out: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: Args) -> Result<ExitCode> {
    process::require_support()?;
    let (out, name) = (args.out.display(), args.problem.name());
    let is_in_the_way = args.out.ancestors().any(Path::is_file);
    ensure!(
        !is_in_the_way,
        "--out {out} cannot be a folder: a file is in the way"
    );
    let mut hunt = Hunt {
        puzzle: args.problem,
        problem: Library::new(None).settings(Path::new(name), None)?,
        solution: Program::shell(&args.cmd),
        first_seed: args.seed,
        cases: args.cases.map(Into::into),
        time: args.seconds,
    };
    args.overrides.apply(&mut hunt.problem);
    let Some((case, failure)) = hunt.run(&args.kinds)? else {
        return Ok(ExitCode::SUCCESS);
    };
    failure.conclude(&args.out, &case, |case| {
        let judge = Program::new(std::env::args_os().next().unwrap_or("judge".into()));
        let run = judge.args(["run", name]).arg(case);
        run.args(["--cmd", &args.cmd]).args(args.overrides.words())
    })?;
    Ok(ExitCode::FAILURE)
}
