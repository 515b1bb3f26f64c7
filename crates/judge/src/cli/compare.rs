//! `judge compare`: two solutions on one folder of cases.

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_runner::Program;

use crate::compare::{self, Benchmark, Report};
use crate::problem::{Loader, Problem, limits};
use crate::run::solution::SolutionOptions;
use crate::run::timing;
use crate::{output, parallel};

pub(super) const EXIT_CODES: &str = "Exits 1 if a case fails now, if instructions grow by more \
    than 3% or peak memory by more than 10%, or if the total score gets worse; 2 if it could not compare.";

/// Compare two solutions on a folder of cases
#[derive(clap::Args)]
#[command(after_help = EXIT_CODES)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("solutions").required(true).multiple(true))]
pub struct Args {
    /// A problem's name, or a folder of cases
    problem: PathBuf,
    /// The cases [default: judge-tests/PROBLEM]
    folder: Option<PathBuf>,
    /// The solution to beat, as a shell command line [default: the one in problem.toml, or our solver]
    #[arg(long, value_name = "COMMAND", group = "solutions")]
    base: Option<String>,
    /// The same, as a source file to build
    #[arg(
        long,
        value_name = "FILE",
        group = "solutions",
        conflicts_with = "base"
    )]
    base_source: Option<PathBuf>,
    /// The solution to test, shown as "now" [default: as for --base]
    #[arg(long, value_name = "COMMAND", group = "solutions")]
    cmd: Option<String>,
    /// The same, as a source file to build
    #[arg(long, value_name = "FILE", group = "solutions", conflicts_with = "cmd")]
    source: Option<PathBuf>,
    /// Do not count instructions: this needs no valgrind, and suits slow programs
    #[arg(long)]
    no_count: bool,
    /// Compare only the scores, from one run of each case under the problem's own limits
    #[arg(long, conflicts_with = "rounds")]
    score_only: bool,
    #[command(flatten)]
    options: Options,
}

/// What `judge compare` and `scripts/perf.sh` share.
#[derive(clap::Args)]
pub(super) struct Options {
    /// How many times each case is timed on each side
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// CPU time for one run [default: 60, or the problem's own limit with --score-only]
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds)]
    time_limit: Option<Duration>,
    /// How many untimed runs to make at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Also write the table as Markdown; - for standard output
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the results as JSON; - for standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    [&args.problem]
        .into_iter()
        .chain(&args.folder)
        .for_each(|it| output::note_input(it));
    let mut problem = Loader::new(None).problem(&args.problem, args.folder.as_deref())?;
    problem.protect_cases()?;
    problem.require_tools()?;
    let side = match args.base.is_some() || args.base_source.is_some() {
        true => "the base",
        false => "neither --base nor --base-source is given",
    };
    let (base_name, base) = solution(&problem, args.base, args.base_source).context(side)?;
    let (name, now) = solution(&problem, args.cmd, args.source)?;
    let benchmark = args.options.prepare(!args.no_count && !args.score_only)?;
    let comparison = if args.score_only {
        match benchmark.time_limit {
            Some(limit) => problem.limits.time = limit,
            None => timing::derive_time_limit(&mut problem)?,
        }
        benchmark.score(&problem, &[base, now])?
    } else {
        benchmark.run(&mut problem, [base, now])?
    };
    (args.options).publish(&Report::new([base_name, name], vec![comparison]))
}

/// One side's name in the report, and its program, which is found or built as for `judge run`.
fn solution(
    problem: &Problem,
    cmd: Option<String>,
    source: Option<PathBuf>,
) -> Result<(String, Program)> {
    let name = source.as_ref().map(|file| file.display().to_string());
    let options = SolutionOptions {
        cmd,
        source,
        bundle: false,
        rustc: None,
        checkout: None,
    };
    let program = options.find(std::slice::from_ref(problem))?.remove(0);
    Ok((name.unwrap_or_else(|| program.to_string()), program))
}

impl Options {
    /// Fails now, not after a long run, if a tool is missing or a report cannot be written.
    pub fn prepare(&self, counts_instructions: bool) -> Result<Benchmark> {
        if counts_instructions {
            compare::require_valgrind()?;
        }
        let both = self.json.as_ref().zip(self.markdown.as_ref());
        let is_shared = both.is_some_and(|(json, markdown)| output::is_same_place(json, markdown));
        ensure!(!is_shared, "--json and --markdown name the same file");
        self.files()
            .try_for_each(|file| output::require_writable(file))?;
        Ok(Benchmark {
            rounds: self.rounds.into(),
            time_limit: self.time_limit,
            counts_instructions,
            jobs: self.jobs.map_or_else(parallel::processors, Into::into),
        })
    }

    pub fn publish(&self, report: &Report) -> Result<ExitCode> {
        if let Some(file) = &self.markdown {
            output::save(file, |to| report.write_markdown(to))?;
        }
        if let Some(file) = &self.json {
            output::save(file, |to| report.write_json(to))?;
        }
        match self
            .files()
            .any(|file| file == "-" || file == "/dev/stdout")
        {
            true => report.write_text(&mut io::stderr())?,
            false => report.write_text(&mut io::stdout())?,
        }
        Ok(ExitCode::from(u8::from(!report.passed)))
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.markdown.iter().chain(&self.json)
    }
}
