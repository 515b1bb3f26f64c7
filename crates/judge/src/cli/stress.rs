//! `judge stress`: a solution on generated cases.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_runner::Program;

use super::overrides::Overrides;
use super::solution::Solution;
use crate::problem::{Loader, Problem, limits};
use crate::run::{answers, protect_cases_in, timing};
use crate::source::{Role, Source};
use crate::stress::{CaseGenerator, StressTest};

/// Run a solution on generated cases until one fails
#[derive(clap::Args)]
#[command(
    after_help = "Example: judge stress --gen 'python3 gen.py {seed}' --ref ./brute --cmd ./a.out\n\
    Without --cases or --seconds it stops after 1000 cases or a minute.\n\
    Exits 0 if no case fails, 1 if one does, and 2 if it could not judge."
)]
pub struct Args {
    /// The problem whose limits and checker apply: a name, a folder or a package
    #[arg(default_value = ".")]
    problem: PathBuf,
    #[command(flatten)]
    solution: Solution,
    /// Prints a case; {seed} stands for its seed [default: a built-in problem's own kinds]
    #[arg(long = "gen", value_name = "COMMAND", group = "case-generator")]
    generator: Option<String>,
    /// The generator as a source file; the seed is its argument
    #[arg(long, value_name = "FILE", group = "case-generator")]
    gen_source: Option<PathBuf>,
    /// Only this kind of built-in case; may be repeated [default: all but those that `judge gen --list` calls hard]
    #[arg(long = "kind", value_name = "KIND", group = "case-generator")]
    kinds: Vec<String>,
    /// A solution that is known to be right, however slow
    #[arg(long = "ref", value_name = "COMMAND")]
    reference: Option<String>,
    /// The same, as a source file
    #[arg(long, value_name = "FILE", conflicts_with = "reference")]
    ref_source: Option<PathBuf>,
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
    let out = args.out.display();
    let is_in_the_way = args.out.ancestors().any(Path::is_file);
    ensure!(
        !is_in_the_way,
        "--out {out} cannot be a folder: a file is in the way"
    );
    let loader = Loader::new(None);
    let mut problem = loader.settings(&args.problem, None)?;
    args.overrides.apply(&mut problem);
    problem.require_tools()?;
    problem.protect_cases()?;
    protect_cases_in(&args.problem)?;
    let is_limit_derived = problem.timing.is_some();
    timing::derive_time_limit(&mut problem)?;
    let generators = args.generators(&problem)?;
    let reference = Solution {
        cmd: args.reference.clone(),
        source: args.ref_source.clone(),
        bundle: false,
    };
    let has_reference = reference.cmd.is_some() || reference.source.is_some();
    // A Java program's heap is fixed when it is built.
    let limits = problem.limits;
    problem.limits = answers::generous_limits(limits);
    let reference = has_reference.then(|| reference.program(&problem));
    problem.limits = limits;
    let stress_test = StressTest {
        solution: args.solution.program(&problem)?,
        reference: reference.transpose().context("the reference")?,
        problem,
        first_seed: args.seed,
        cases: args.cases.map(Into::into),
        time: args.seconds,
        is_reference_silent: has_reference.into(),
    };
    let Some(failure) = stress_test.run(&generators)? else {
        return Ok(ExitCode::SUCCESS);
    };
    failure.save(&args.out, |case| {
        let has_settings = loader.settings(&args.problem, Some(case)).is_ok();
        let judge = Program::new(std::env::args_os().next().unwrap_or("judge".into()));
        let problem = has_settings.then_some(args.problem.as_path());
        let paths = problem.into_iter().chain([case]).map(as_operand);
        // Deriving the limit again could give another.
        let limit = is_limit_derived.then(|| format!("--time-limit={}", limits.time.as_secs_f64()));
        let run = judge.arg("run").args(paths).args(args.solution.words());
        run.args(args.overrides.words()).args(limit)
    })?;
    Ok(ExitCode::FAILURE)
}

/// The same path, spelled so that it cannot be taken for an option.
fn as_operand(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes() {
        [b'-', ..] => Path::new(".").join(path),
        _ => path.into(),
    }
}

impl Args {
    fn generators(&self, problem: &Problem) -> Result<Vec<CaseGenerator>> {
        let line = match (&self.generator, &self.gen_source) {
            (Some(line), _) => line.clone(),
            (_, Some(file)) => {
                let program = problem
                    .builder
                    .build(&Source::new(file), Role::Tool, 4096)?;
                return Ok(vec![CaseGenerator::Program(program)]);
            }
            _ => return CaseGenerator::built_in(problem, &self.kinds),
        };
        Ok(vec![CaseGenerator::Line(line)])
    }
}
