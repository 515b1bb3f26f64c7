//! `judge compare`: two commands on one folder of cases.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_runner::Program;

use crate::compare::{self, Benchmark, Report};
use crate::output;
use crate::problem::{Loader, Problem, limits};
use crate::run::solution::installed_solver;

pub(super) const EXIT_CODES: &str = "Exits 1 if a case fails now, if instructions grow by more \
    than 3% or peak memory by more than 10%, or if the answers get longer; 2 if it could not compare.";

/// Compare two solutions on a folder of cases
#[derive(clap::Args)]
#[command(after_help = EXIT_CODES)]
pub struct Args {
    /// A problem's name, or a folder of cases
    problem: PathBuf,
    /// The cases [default: judge-tests/PROBLEM]
    folder: Option<PathBuf>,
    /// The solution to beat, as a shell command line [default: the one in problem.toml, or our solver]
    #[arg(long, value_name = "COMMAND", required_unless_present = "cmd")]
    base: Option<String>,
    /// The solution to test, shown as "now" [default: as for --base]
    #[arg(long, value_name = "COMMAND")]
    cmd: Option<String>,
    /// Do not count instructions: this needs no valgrind, and suits slow programs
    #[arg(long)]
    no_count: bool,
    #[command(flatten)]
    options: Options,
}

/// What `judge compare` and `scripts/perf.sh` share.
#[derive(clap::Args)]
pub(super) struct Options {
    /// How many times each case is timed on each side
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// CPU time for one run; the problem's own limit does not apply
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = limits::seconds)]
    time_limit: Duration,
    /// Also write the table as Markdown; - for standard output
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the results as JSON; - for standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let benchmark = args.options.prepare(!args.no_count)?;
    let problem = Loader::new(None).problem(&args.problem, args.folder.as_deref())?;
    problem.checker.require_found()?;
    let programs = [
        solution(&problem, args.base, "--base")?,
        solution(&problem, args.cmd, "--cmd")?,
    ];
    let names = programs.each_ref().map(Program::to_string);
    args.options.publish(&Report::new(
        names,
        vec![benchmark.run(&problem, programs)?],
    ))
}

fn solution(problem: &Problem, line: Option<String>, option: &str) -> Result<Program> {
    let program = (line.as_deref().map(Program::shell))
        .or_else(|| problem.command.clone())
        .or_else(|| installed_solver(&problem.name).map(Program::new))
        .with_context(|| {
            format!(
                "no solver for {} is built or installed: give {option} COMMAND",
                problem.name
            )
        })?;
    program.require_found().with_context(|| option.to_owned())?;
    Ok(program)
}

impl Options {
    /// Fails now, not after a long run, if a tool is missing or a report cannot be written.
    pub fn prepare(&self, counts_instructions: bool) -> Result<Benchmark> {
        if counts_instructions {
            compare::require_valgrind()?;
        }
        ensure!(
            self.json.is_none() || self.json != self.markdown,
            "--json and --markdown name the same file"
        );
        self.files()
            .try_for_each(|file| output::require_writable(file))?;
        Ok(Benchmark {
            rounds: self.rounds.into(),
            time_limit: self.time_limit,
            counts_instructions,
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
