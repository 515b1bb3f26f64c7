//! `judge stress`: hunts for a case that a solution fails, and shrinks it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use tempfile::TempDir;

use super::generate::save_case;
use super::overrides::Overrides;
use crate::process::{self, Program};
use crate::report::one_line;
use crate::suite::{self, Case, CaseReport, Library, Suite};
use crate::{Problem, Verdict, text};
use judge_rules::{Difficulty, Generator};

const DEFAULT_CASES: usize = 1000;
const DEFAULT_TIME: Duration = Duration::from_secs(60);
const SHRINKING_TIME: Duration = Duration::from_secs(60);
/// A larger case is saved, but not printed.
const PRINTED_BYTES: usize = 2000;

/// Run a solution on generated cases until one fails, and shrink that case
#[derive(clap::Args)]
#[command(
    after_help = "Without --cases or --seconds it stops after 1000 cases or a minute.\n\
    Exits 0 if no case fails, 1 if one does, and 2 if it could not judge."
)]
pub struct Args {
    /// A built-in problem
    problem: Problem,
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
    #[arg(long, value_parser = suite::seconds)]
    seconds: Option<Duration>,
    /// Where to save the failing case
    #[arg(long, value_name = "FOLDER", default_value = "failing-cases")]
    out: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

/// A case, and how the solution failed it.
struct Failure {
    input: String,
    report: CaseReport,
}

pub fn run(args: Args) -> Result<ExitCode> {
    process::require_support()?;
    let generators = args.generators()?;
    let is_in_the_way = args.out.ancestors().any(Path::is_file);
    ensure!(
        !is_in_the_way,
        "--out {} cannot be a folder: a file is in the way",
        args.out.display()
    );
    let bench = Bench::new(&args)?;
    let mut tried = 0;
    for (kind, seed) in args.schedule(&generators) {
        tried += 1;
        bench
            .progress
            .set_message(format!("case {tried}: {} {seed}", kind.name));
        let Some(failure) = bench.try_case(kind.make(seed))? else {
            continue;
        };
        let (name, how) = (kind.name, failure.summary());
        bench.say(&format!(
            "case {tried} (--kind {name} --seed {seed}) fails: {how}"
        ))?;
        if kind.difficulty == Difficulty::MayHaveNoAnswer {
            bench.say("(a case of this kind may have no answer)")?;
        }
        let smallest = bench.shrink(failure)?;
        drop(bench);
        args.conclude(&format!("{}-{name}-{seed}", args.problem), &smallest)?;
        return Ok(ExitCode::FAILURE);
    }
    drop(bench);
    writeln!(io::stdout(), "no failure in {}", text::count(tried, "case"))?;
    Ok(ExitCode::SUCCESS)
}

impl Failure {
    fn summary(&self) -> String {
        format!("{} {}", self.report.verdict, one_line(&self.report.message))
    }
}

/// The solution, set up to be judged on one case after another.
struct Bench {
    problem: Problem,
    suite: Suite,
    solution: Program,
    scratch: TempDir,
    progress: ProgressBar,
}

impl Bench {
    fn new(args: &Args) -> Result<Self> {
        let spec = Library::new(None).spec(Path::new(args.problem.name()), None)?;
        let mut suite = Suite::with_cases(spec, Vec::new());
        args.overrides.apply(&mut suite);
        let solution = Program::shell(&args.cmd);
        solution.require_found()?;
        let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}")?;
        let progress = ProgressBar::new_spinner()
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Ok(Self {
            problem: args.problem,
            suite,
            solution,
            scratch: process::scratch_folder()?,
            progress,
        })
    }

    fn say(&self, line: &str) -> io::Result<()> {
        self.progress.suspend(|| writeln!(io::stdout(), "{line}"))
    }

    /// `None` if the solution passes, or if the case proves to have no answer.
    fn try_case(&self, input: String) -> Result<Option<Failure>> {
        let case = Case {
            name: String::new(),
            input: self.scratch.path().join("case.in"),
            answer: None,
        };
        fs::write(&case.input, &input)?;
        let report = self.suite.judge(&case, &self.solution);
        fs::remove_file(&case.input)?;
        if report.verdict == Verdict::JudgeError {
            ensure!(
                self.problem.refute(input.as_bytes()).is_some(),
                report.message
            );
            return Ok(None);
        }
        Ok((!report.is_accepted()).then_some(Failure { input, report }))
    }

    /// Takes the first simpler case that gets the same verdict, until there is none or time is up.
    fn shrink(&self, mut failure: Failure) -> Result<Failure> {
        let start = Instant::now();
        loop {
            self.progress
                .set_message(format!("shrinking: {} bytes", failure.input.len()));
            let candidates = self
                .problem
                .smaller(&failure.input)
                .take_while(|_| start.elapsed() < SHRINKING_TIME);
            let failures = candidates.filter_map(|input| self.try_case(input).transpose());
            let same = failures
                .filter_ok(|next| next.report.verdict == failure.report.verdict)
                .next();
            match same {
                Some(simpler) => failure = simpler?,
                None => return Ok(failure),
            }
        }
    }
}

impl Args {
    /// The kinds that were asked for, or else the routine ones.
    fn generators(&self) -> Result<Vec<Generator>> {
        if !self.kinds.is_empty() {
            return self
                .problem
                .generators_named(&self.kinds)
                .map_err(Error::msg);
        }
        let mut routine = self.problem.generators();
        routine.retain(|kind| kind.difficulty == Difficulty::Routine);
        ensure!(
            !routine.is_empty(),
            "{} has no routine kind of case: name one with --kind",
            self.problem
        );
        Ok(routine)
    }

    /// Each kind in turn with each seed in turn, until the cases or the time are used up.
    fn schedule<'a>(&self, kinds: &'a [Generator]) -> impl Iterator<Item = (&'a Generator, u64)> {
        let (cases, time) = match (self.cases, self.seconds) {
            (None, None) => (DEFAULT_CASES, DEFAULT_TIME),
            (cases, time) => (
                cases.map_or(usize::MAX, Into::into),
                time.unwrap_or(Duration::MAX),
            ),
        };
        let start = Instant::now();
        let seeds = (0..).map(|round| self.seed.wrapping_add(round));
        let rounds = seeds.flat_map(move |seed| kinds.iter().map(move |kind| (kind, seed)));
        rounds
            .take(cases)
            .take_while(move |_| start.elapsed() < time)
    }

    /// Shows and saves the failing case, and says how to repeat it.
    fn conclude(&self, name: &str, failure: &Failure) -> Result<()> {
        let mut out = io::stdout().lock();
        writeln!(out, "shrunk, it fails with: {}\n", failure.summary())?;
        if failure.input.len() <= PRINTED_BYTES {
            writeln!(out, "{}", failure.input)?;
        }
        let is_free =
            |path: &PathBuf| fs::read(path).map_or(true, |held| held == failure.input.as_bytes());
        let suffixes = [String::new()]
            .into_iter()
            .chain((2..).map(|number| format!("-{number}")));
        let path = suffixes
            .map(|suffix| self.out.join(format!("{name}{suffix}.in")))
            .find(is_free);
        let path = path.expect("the names are endless");
        save_case(&path, &failure.input)?;
        writeln!(
            out,
            "Saved as {}. To repeat it:\n{}",
            path.display(),
            self.repeat_command(&path)
        )?;
        Ok(())
    }

    fn repeat_command(&self, case: &Path) -> Program {
        let judge = std::env::args_os().next().unwrap_or("judge".into());
        Program::new(judge)
            .args(["run", self.problem.name()])
            .arg(case)
            .args(["--cmd", &self.cmd])
            .args(self.overrides.words())
    }
}
