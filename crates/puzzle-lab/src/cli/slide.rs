//! `puzzle-lab slide`: answers sliding puzzles of any size.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use puzzle_core::tiles::{SavedBoard, read_list};
use puzzle_lab::prove::{MAX_CELLS, MAX_EASY_CELLS, Prover};
use puzzle_lab::slide::{Answer, Progress, Puzzle, Size, Solver};

use super::answers::{Notation, Printer, spell_tiles};
use super::goal::Goal;
use super::input;
use super::options::{Jobs, catch_interrupts, parse_seconds};
use super::progress::{Bars, bounds};
use super::tables::TableArgs;
use super::watch::Watch;

/// Solve sliding puzzles of any size from 2x2 to 100x100
///
/// Prints `LENGTH MOVES` for each board, in order; a move is where the blank goes: N, S, W or E.
/// An unsolvable board gets the line `unsolvable`. Answers are proven shortest up to 16 cells, and
/// with --prove up to 25. For one that is not, standard error gives a lower bound. Ctrl-C prints the
/// best answers so far.
///
/// Exits 0 if every answer is proven shortest, 3 if one is not, 1 if a board is unsolvable, and 2
/// for bad input.
#[derive(clap::Args)]
#[command(mut_arg("tables", |tables| tables.default_value("small").default_value_if("prove", "true", "large")))]
pub struct Args {
    /// Boards in rows, or one a line, perhaps between an index and the expected length
    /// [default: standard input]
    file: Option<PathBuf>,

    /// The columns and rows of boards that do not show them
    #[arg(long, value_name = "WxH", value_parser = Size::parse)]
    size: Option<Size>,

    /// Search each board for this long
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,

    /// Without --seconds: the counted work for each board beyond 16 cells; 1 takes a core about a
    /// second, and up to 25 s at 100x100
    #[arg(long, value_name = "N", default_value_t = 1.0, conflicts_with = "seconds", value_parser = parse_effort)]
    effort: f64,

    /// Search until there is a proof, on boards of up to 25 cells; the large tables become the default
    #[arg(long, conflicts_with = "effort")]
    prove: bool,

    /// blank-last, blank-first, spiral (clockwise, with the blank inside), or a file with a board
    #[arg(long, default_value = "blank-last")]
    goal: PathBuf,

    /// Print the tiles to push instead of the blank's moves
    #[arg(long)]
    tiles: bool,

    /// How to write the moves
    #[arg(long, value_enum, default_value_t, conflicts_with = "tiles")]
    notation: Notation,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    tables: TableArgs,
}

impl Args {
    /// Whether the search of one board has used up its time or its work.
    fn is_spent(&self, started: Instant, work_per_effort: u64, progress: Progress) -> bool {
        match self.seconds {
            Some(limit) => started.elapsed() >= limit,
            None => progress.work as f64 > self.effort * work_per_effort as f64,
        }
    }
}

fn parse_effort(text: &str) -> Result<f64> {
    let effort = text.parse().ok().filter(|&effort| effort >= 0.0);
    effort.context("an effort is a number from 0 up")
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.jobs.start()?;
    let entries = input::read(args.file.as_deref(), |text| read_list(text, args.size))?;
    let goal = Goal::find(&args.goal, entries[0].size)?;
    let puzzles: Vec<Puzzle> = entries
        .iter()
        .map(|entry| goal.puzzle(entry))
        .try_collect()?;
    let prover = open_prover(&args, &entries, &puzzles)?;

    let (mut solver, interrupted) = (Solver::new(prover.as_ref()), catch_interrupts()?);
    let (mut any_unsolvable, mut any_unproven) = (false, false);
    let bars = Bars::new(entries.len());
    let mut printer = Printer::new(&bars);
    for (entry, puzzle) in entries.iter().zip(&puzzles) {
        let (mut watch, args, interrupted) = (Watch::new(&bars, entry.line), &args, &interrupted);
        let work_per_effort = Solver::work_per_effort(puzzle);
        let stop = |progress: Progress| {
            watch.show(progress, args.prove);
            interrupted.load(Relaxed) || args.is_spent(watch.started, work_per_effort, progress)
        };
        // Started from a thread of the pool, a beam's many short jobs need no wake-up.
        let Some(answer) = rayon::scope(|_| solver.solve(puzzle, stop)) else {
            any_unsolvable = true;
            printer.unsolvable(entry)?;
            continue;
        };
        let line = match args.tiles {
            true => spell_tiles(entry, puzzle.pushed_cells(&answer.moves)),
            false => args.notation.spell(&answer.moves),
        };
        let remark = remark(&answer, entry, watch.into_time_left());
        printer.answer(entry, &line, remark)?;
        any_unproven |= answer.moves.len() > answer.lower_bound;
    }
    Ok(ExitCode::from(match (any_unsolvable, any_unproven) {
        (true, _) => 1,
        (false, true) => 3,
        (false, false) => 0,
    }))
}

/// A prover with the tables for every board that is to be proven, if there is any.
fn open_prover(args: &Args, entries: &[SavedBoard], puzzles: &[Puzzle]) -> Result<Option<Prover>> {
    let mut libraries = Vec::new();
    for (entry, puzzle) in entries.iter().zip(puzzles) {
        let (line, size) = (entry.line, entry.size);
        ensure!(
            !args.prove || size.cells() <= MAX_CELLS,
            "line {line}: the board is {size}, but --prove is for boards of up to {MAX_CELLS} cells"
        );
        if (args.prove || size.cells() <= MAX_EASY_CELLS) && puzzle.is_solvable() {
            libraries.extend(
                puzzle
                    .library(args.tables.set())
                    .filter(|it| !libraries.contains(it)),
            );
        }
    }
    (!libraries.is_empty())
        .then(|| args.tables.open_all(libraries))
        .transpose()
}

/// The remark for standard error, unless the answer is proven and has the expected length.
fn remark(answer: &Answer, entry: &SavedBoard, time_left: Option<String>) -> Option<String> {
    let length = answer.moves.len();
    let is_proven = length == answer.lower_bound;
    let verdict = match is_proven {
        true => format!("proven shortest, of length {length}"),
        false => {
            let bounds = bounds(answer.lower_bound, Some(length));
            let why = answer
                .ended_early
                .map(|why| format!("it ended early because {why}"));
            let parts = [Some(bounds), time_left, why]
                .into_iter()
                .flatten()
                .join("; ");
            format!("stopped before a proof: {parts}")
        }
    };
    let against = match entry.expected {
        Some(expected) if expected < length => {
            format!("{} more than the expected {expected}", length - expected)
        }
        Some(expected) if expected > length => {
            format!("{} fewer than the expected {expected}", expected - length)
        }
        _ if is_proven => return None,
        Some(_) => return Some(format!("{verdict}; as expected")),
        None => return Some(verdict),
    };
    Some(format!("{verdict}; {against}{}", entry.other_reading()))
}
