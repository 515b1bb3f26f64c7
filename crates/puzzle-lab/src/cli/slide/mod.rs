//! `puzzle-lab slide`: answers sliding puzzles of any size.

mod goal;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use puzzle_core::direction::{Direction, Spelling};
use puzzle_lab::slide::{Answer, Progress, Puzzle, Size, Solver};

use self::goal::Goal;
use super::boards::{self, Entry};
use super::tables::TableArgs;
use super::{Jobs, catch_interrupts, note, parse_seconds};

/// What `--effort 1` allows a board.
const WORK_PER_EFFORT: f64 = 30e6;

/// A terminal's line is drawn no sooner and no more often.
const REDRAW: Duration = Duration::from_millis(100);

/// Solve sliding puzzles of any size from 2x2 to 100x100
///
/// Prints `LENGTH MOVES` for each board, in order; a move is where the blank goes: N, S, W or E.
/// An unsolvable board gets the line `unsolvable`. Up to 4x4 the answers are proven shortest. For
/// one that is not, standard error gives a lower bound. Ctrl-C prints the best answers so far.
///
/// Exits 0 if every answer is proven shortest, 3 if one is not, 1 if a board is unsolvable, and 2
/// for bad input.
#[derive(clap::Args)]
#[command(mut_arg("tables", |tables| tables.default_value("small")))]
pub struct Args {
    /// Boards in rows, or one a line, perhaps between an index and the expected length
    /// [default: standard input]
    file: Option<PathBuf>,

    /// The columns and rows of boards that do not show them
    #[arg(long, value_name = "WxH", value_parser = boards::parse_size)]
    size: Option<Size>,

    /// Search each board for this long
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,

    /// Without --seconds: the counted work for each board beyond 4x4; 1 takes a core about a second
    #[arg(long, value_name = "N", default_value_t = 1.0, conflicts_with = "seconds", value_parser = parse_effort)]
    effort: f64,

    /// blank-last, blank-first, spiral (clockwise, with the blank inside), or a file with a board
    #[arg(long, default_value = "blank-last")]
    goal: PathBuf,

    /// Print the tiles to push instead of the blank's moves
    #[arg(long)]
    tiles: bool,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    tables: TableArgs,
}

fn parse_effort(text: &str) -> Result<f64> {
    let effort = text.parse().ok().filter(|&effort| effort >= 0.0);
    effort.context("an effort is a number from 0 up")
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.jobs.start()?;
    let entries = boards::read(args.file.as_deref(), args.size)?;
    let goal = Goal::find(&args.goal, entries[0].size)?;
    let puzzles: Vec<Puzzle> = entries
        .iter()
        .map(|entry| puzzle(entry, &goal))
        .try_collect()?;
    let needs_tables =
        |(entry, puzzle): (&Entry, &Puzzle)| Solver::proves(entry.size) && puzzle.is_solvable();
    let needs_tables = entries.iter().zip(&puzzles).any(needs_tables);
    let prover = needs_tables.then(|| args.tables.open()).transpose()?;

    let (mut solver, interrupted) = (Solver::new(prover.as_ref()), catch_interrupts()?);
    let (mut any_unsolvable, mut any_unproven) = (false, false);
    for (index, (entry, puzzle)) in entries.iter().zip(&puzzles).enumerate() {
        let title = format!("board {} of {}", index + 1, entries.len());
        let stop = stopper(&args, &interrupted, title)?;
        // On a thread of the pool, a beam's many short jobs cost no hand-over.
        let answer = rayon::scope(|_| solver.solve(puzzle, stop));
        let (line, remark) = match &answer {
            Some(answer) => (
                spell(&answer.moves, entry, puzzle, args.tiles),
                remark(answer, entry),
            ),
            None => ("unsolvable".into(), Some(why_unsolvable(entry))),
        };
        writeln!(io::stdout(), "{line}").context("cannot write the answers")?;
        if let Some(remark) = remark {
            note(format!("line {}: {remark}", entry.line));
        }
        any_unsolvable |= answer.is_none();
        any_unproven |= answer.is_some_and(|answer| answer.moves.len() > answer.lower_bound);
    }
    Ok(ExitCode::from(match (any_unsolvable, any_unproven) {
        (true, _) => 1,
        (false, true) => 3,
        (false, false) => 0,
    }))
}

fn puzzle(entry: &Entry, goal: &Goal) -> Result<Puzzle> {
    let goal = goal
        .tiles(entry.size)
        .with_context(|| format!("line {}", entry.line))?;
    Ok(Puzzle::new(entry.size, &entry.tiles, &goal).expect("an entry has every tile"))
}

/// Says when one board's search is to stop, and shows it on a terminal until then.
fn stopper(
    args: &Args,
    interrupted: &AtomicBool,
    title: String,
) -> Result<impl FnMut(Progress) -> bool> {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}")?;
    let spinner = ProgressBar::new_spinner()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let (started, mut next_draw) = (Instant::now(), REDRAW);
    Ok(move |progress: Progress| {
        let elapsed = started.elapsed();
        if elapsed >= next_draw {
            next_draw = elapsed + REDRAW;
            spinner.set_message(format!(
                "{title}: {}",
                bounds(progress.lower_bound, progress.length)
            ));
            spinner.tick();
        }
        interrupted.load(Relaxed)
            || match args.seconds {
                Some(limit) => elapsed >= limit,
                None => progress.work as f64 > args.effort * WORK_PER_EFFORT,
            }
    })
}

fn bounds(lower: usize, upper: usize) -> String {
    format!("lower bound {lower}, upper bound {upper}")
}

fn spell(moves: &[Direction], entry: &Entry, puzzle: &Puzzle, as_tiles: bool) -> String {
    let spelt = match as_tiles {
        true => {
            let mut tiles = entry.tiles.clone();
            let mut blank = tiles.iter().take_while(|&&tile| tile != 0).count();
            let mut pushed = puzzle.pushed_cells(moves).map(|cell| {
                let tile = tiles[cell];
                tiles.swap(std::mem::replace(&mut blank, cell), cell);
                tile
            });
            pushed.join(" ")
        }
        false => moves
            .iter()
            .map(|&way| Spelling::COMPASS.spell(way))
            .collect(),
    };
    match moves.len() {
        0 => "0".into(),
        length => format!("{length} {spelt}"),
    }
}

/// What there is to say beside an answer.
fn remark(answer: &Answer, entry: &Entry) -> Option<String> {
    let length = answer.moves.len();
    let is_proven = length == answer.lower_bound;
    let verdict = match is_proven {
        true => format!("proven shortest, of length {length}"),
        false => format!(
            "stopped before a proof: {}",
            bounds(answer.lower_bound, length)
        ),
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

fn why_unsolvable(entry: &Entry) -> String {
    let is_reached = |(_, goal): &(_, Goal)| puzzle(entry, goal).is_ok_and(|it| it.is_solvable());
    let hint = (Goal::NAMED.iter().find(|&goal| is_reached(goal)))
        .map_or_else(String::new, |(name, _)| {
            format!(", but it is solvable with --goal {name}")
        });
    format!(
        "the board is unsolvable: it has the wrong parity{hint}{}",
        entry.other_reading()
    )
}
