//! `puzzle-lab fifteen`: prints a proven shortest answer for each board.

mod batch;
mod goal;
mod progress;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use puzzle_core::direction::Spelling;
use puzzle_lab::fifteen::{Proof, Prover};

use self::goal::Goal;
use self::progress::Bars;
use super::boards::{self, Entry, Size};
use super::tables::TableArgs;
use super::{Jobs, note};

/// Prove the shortest answer to a 15-puzzle, or to each of a file of them
///
/// Prints `LENGTH MOVES` for each board, in order; a move is where the blank goes: N, S, W or E.
/// An unsolvable board gets the line `unsolvable`.
///
/// Exits 0 if all is well, 1 if a board is unsolvable or its length is not the expected one, and 2
/// for bad input.
#[derive(clap::Args)]
pub struct Args {
    /// Boards as 4 rows of 4, or one a line, perhaps between an index and the expected length
    /// [default: standard input]
    file: Option<PathBuf>,

    /// Where the blank ends up; the tiles go in reading order
    #[arg(long, value_enum, default_value_t)]
    goal: Goal,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    tables: TableArgs,

    /// Report the nodes expanded, and the times for loading and for searching, on standard error
    #[arg(long)]
    stats: bool,

    /// Only check every byte of the cached tables; exits 1 if they are damaged
    #[arg(long, conflicts_with_all = ["file", "stats"])]
    verify: bool,
}

const SIZE: Size = Size {
    width: 4,
    height: 4,
};

pub fn run(args: Args) -> Result<ExitCode> {
    args.jobs.start()?;
    if args.verify {
        return args.tables.verify();
    }
    let tasks = boards::read(args.file.as_deref(), Some(SIZE))?;
    let started = Instant::now();
    let needs_tables = tasks.iter().any(|task| args.goal.turn(task).is_solvable());
    let prover = needs_tables.then(|| args.tables.open()).transpose()?;
    let loaded = Instant::now();
    let tally = prove_all(prover.as_ref(), &tasks, args.goal)?;
    if args.stats {
        note(format!(
            "boards {}, nodes {}, threads {}, loading {:.4} s, search {:.4} s",
            tally.boards,
            tally.nodes,
            rayon::current_num_threads(),
            (loaded - started).as_secs_f64(),
            loaded.elapsed().as_secs_f64(),
        ));
    }
    Ok(ExitCode::from(u8::from(tally.faults > 0)))
}

#[derive(Default)]
struct Tally {
    boards: usize,
    nodes: u64,
    faults: usize,
}

/// There is no prover if no board is solvable.
fn prove_all(prover: Option<&Prover>, tasks: &[Entry], goal: Goal) -> Result<Tally> {
    let bars = Bars::new(tasks.len())?;
    let shares_terminal = io::stdout().is_terminal();
    let mut tally = Tally::default();
    let prove = |task: &Entry| prover?.prove_watched(goal.turn(task), bars.watcher(task.line));
    batch::map_in_order(tasks, prove, |task, proof| {
        let print = || writeln!(io::stdout(), "{}", answer(proof.as_ref(), goal));
        match shares_terminal {
            true => bars.suspend(print)?,
            false => print()?,
        }
        if let Some(fault) = fault(task, proof.as_ref(), goal) {
            bars.suspend(|| {
                note(format!(
                    "line {}: {fault}{}",
                    task.line,
                    task.other_reading()
                ))
            });
            tally.faults += 1;
        }
        tally.nodes += proof.map_or(0, |proof| proof.nodes);
        tally.boards += 1;
        bars.count(tally.boards);
        io::Result::Ok(())
    })
    .context("cannot write the answers")?;
    Ok(tally)
}

fn answer(proof: Option<&Proof>, goal: Goal) -> String {
    match proof.map(|proof| goal.turn_back(&proof.moves)) {
        None => "unsolvable".into(),
        Some(moves) if moves.is_empty() => "0".into(),
        Some(moves) => format!("{} {}", moves.len(), moves.spell(Spelling::COMPASS)),
    }
}

fn fault(task: &Entry, proof: Option<&Proof>, goal: Goal) -> Option<String> {
    let Some(proof) = proof else {
        return Some(format!(
            "the board is unsolvable: it has the wrong parity, but {}",
            goal.alternative()
        ));
    };
    let length = proof.moves.len();
    let expected = task.expected.filter(|&expected| expected != length)?;
    Some(format!(
        "the shortest answer has length {length}, not the expected {expected}"
    ))
}
