//! `judge stress`: a solution on generated cases.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_runner::Program;

use super::overrides::Overrides;
use crate::problem::{Loader, Problem, limits};
use crate::run::timing;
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

/// A solution that the user must name.
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(super) struct Solution {
    /// The solution, as a shell command line
    #[arg(long, value_name = "COMMAND")]
    cmd: Option<String>,
    /// The solution, as a source file to build
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
}

impl Solution {
    pub fn program(&self, problem: &Problem) -> Result<Program> {
        let program = match &self.source {
            Some(file) => problem.build_solution(file)?,
            None => Program::shell(self.cmd.as_deref().unwrap_or_default()),
        };
        program.require_found()?;
        Ok(program)
    }

    fn words(&self) -> [OsString; 2] {
        match &self.source {
            Some(file) => ["--source".into(), file.into()],
            None => ["--cmd".into(), self.cmd.clone().unwrap_or_default().into()],
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let out = args.out.display();
    let is_in_the_way = args.out.ancestors().any(Path::is_file);
    ensure!(
        !is_in_the_way,
        "--out {out} cannot be a folder: a file is in the way"
    );
    let library = Loader::new(None);
    let mut problem = library.settings(&args.problem, None)?;
    args.overrides.apply(&mut problem);
    problem.require_tools()?;
    timing::derive_time_limit(&mut problem)?;
    let generators = args.generators(&problem)?;
    let reference = Solution {
        cmd: args.reference.clone(),
        source: args.ref_source.clone(),
    };
    let has_reference = reference.cmd.is_some() || reference.source.is_some();
    let reference = has_reference.then(|| reference.program(&problem));
    let stress_test = StressTest {
        solution: args.solution.program(&problem)?,
        reference: reference.transpose().context("the reference")?,
        problem,
        first_seed: args.seed,
        cases: args.cases.map(Into::into),
        time: args.seconds,
    };
    let Some(failure) = stress_test.run(&generators)? else {
        return Ok(ExitCode::SUCCESS);
    };
    failure.save(&args.out, |case| {
        let has_settings = library.settings(&args.problem, Some(case)).is_ok();
        let judge = Program::new(std::env::args_os().next().unwrap_or("judge".into()));
        let run = judge
            .arg("run")
            .args(has_settings.then_some(&args.problem))
            .arg(case);
        run.args(args.solution.words()).args(args.overrides.words())
    })?;
    Ok(ExitCode::FAILURE)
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
