//! `judge show`: an answer, replayed.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Error, Result};
use judge_rules::replay::{svg, terminal};
use judge_rules::{CheckOptions, Puzzle};
use judge_runner::{Limits, Program};

use super::overrides::Settings;
use crate::problem::{answer_beside, limits};
use crate::run::solution::checked;
use crate::warning::warn;
use crate::{backup, run};
use crate::{output, saved};

/// A replay is no test of speed, so the solution gets generous limits.
const LIMITS: Limits = Limits::new(Duration::from_secs(60), 1024);

/// Replay an answer in the terminal, or as an animated SVG
#[derive(clap::Args)]
#[command(after_help = "A wrong answer stops at its bad move, and marks it.\n\
    For shove-quine, OUTPUT is a program, which is run, or a list of directions such as `down 3`.\n\
    Exits 0 once it has drawn, whatever the verdict.")]
pub struct Args {
    /// A built-in problem
    problem: Puzzle,
    /// The case
    input: PathBuf,
    /// The answer; - for standard input [default: the case's answer file, if it has one]
    output: Option<PathBuf>,
    /// Replay the answer of this solution, a shell command line
    #[arg(long, value_name = "COMMAND", conflicts_with = "output")]
    cmd: Option<String>,
    /// Write an animation that a browser plays; - for standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The time that a move takes
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds)]
    pace: Option<Duration>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let input = args.problem.clean_input(&saved::read(&args.input)?);
    let input = input.with_context(|| format!("bad input: {}", args.input.display()))?;
    let mut options = CheckOptions::default();
    options.solution = args
        .cmd
        .as_deref()
        .map(|line| checked(Program::shell(line)))
        .transpose()?;
    let own_answer = answer_beside(&args.input);
    for file in own_answer.iter().chain(&args.output).chain([&args.input]) {
        output::note_input(file);
        backup::protect(file)?;
    }
    args.svg
        .as_deref()
        .map(output::require_writable)
        .transpose()?;
    args.settings.set(&mut options);
    let answer = match &options.solution {
        Some(solution) => {
            let mut limits = LIMITS;
            limits.memory_mb = limits.memory_mb.max(args.problem.limits().memory_mb);
            limits.output_mb = args.problem.limits().output_mb;
            let answer = run::output_of(solution, input.as_bytes(), limits);
            Some(answer.context("the solution gives no answer to show")?)
        }
        None => {
            let file = args.output.or(own_answer);
            if file.is_none() {
                warn("there is no answer to show, only the case: give OUTPUT or --cmd COMMAND");
            }
            file.map(|file| saved::read(&file)).transpose()?
        }
    };
    let replay = args
        .problem
        .replay(input.as_bytes(), answer.as_deref(), &options)
        .map_err(Error::msg)?;
    let pace = args
        .pace
        .unwrap_or_else(|| replay.limit_pace(args.problem.pace()));
    let Some(file) = &args.svg else {
        terminal::play(&replay, pace)?;
        return Ok(ExitCode::SUCCESS);
    };
    output::save(file, |to| {
        to.write_all(svg::draw(&replay, args.problem.name(), pace).as_bytes())
    })?;
    if let Some(line) = replay.verdict_line() {
        writeln!(io::stderr(), "{line}")?;
    }
    Ok(ExitCode::SUCCESS)
}
