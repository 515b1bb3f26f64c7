//! `puzzle-lab fifteen`: prints a proven shortest answer for each board.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::HumanCount;
use puzzle_core::board::Board;
use puzzle_core::size::Size;
use puzzle_core::tiles::{SavedBoard, read_list};
use puzzle_lab::fifteen::{Proof, Prover};

use super::answers::{Printer, spell_moves};
use super::batch;
use super::goal::NamedGoal;
use super::input;
use super::options::Jobs;
use super::progress::{Bars, note};
use super::tables::TableArgs;

/// An iteration of fewer nodes shows no status, and so never reads the clock.
const LONG_ITERATION: u64 = 1 << 20;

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

    /// Where the blank ends up; the tiles go in reading order. Korf's paper has the blank first
    #[arg(long, default_value = "blank-last", value_parser = corner_goal())]
    goal: NamedGoal,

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

fn corner_goal() -> impl TypedValueParser<Value = NamedGoal> {
    let names = PossibleValuesParser::new(["blank-last", "blank-first"]);
    names.try_map(|name| NamedGoal::from_str(&name, false))
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.jobs.start()?;
    if args.verify {
        return args.tables.verify();
    }
    let tasks = input::read(args.file.as_deref(), |text| {
        read_list(text, Some(Size::FIFTEEN))
    })?;
    let started = Instant::now();
    let needs_tables = tasks
        .iter()
        .any(|task| standard_board(task, args.goal).is_solvable());
    let prover = needs_tables.then(|| args.tables.open()).transpose()?;
    let loaded = Instant::now();
    let tally = prove_all(prover.as_ref(), &tasks, args.goal)?;
    if args.stats {
        note(format!(
            "boards {}, nodes {}, threads {}, loading {:.4} s, search {:.4} s",
            tasks.len(),
            tally.nodes,
            rayon::current_num_threads(),
            (loaded - started).as_secs_f64(),
            loaded.elapsed().as_secs_f64(),
        ));
    }
    Ok(ExitCode::from(u8::from(tally.failures > 0)))
}

#[derive(Default)]
struct Tally {
    nodes: u64,
    failures: usize,
}

/// There is no prover if no board is solvable.
fn prove_all(prover: Option<&Prover>, tasks: &[SavedBoard], goal: NamedGoal) -> Result<Tally> {
    let bars = Bars::new(tasks.len());
    let (mut printer, mut tally) = (Printer::new(&bars), Tally::default());
    let prove = |task: &SavedBoard| prove(prover?, task, goal, &bars);
    batch::map_in_order(tasks, prove, |task, proof| {
        let Some(Proof { moves, nodes, .. }) = proof else {
            tally.failures += 1;
            return printer.unsolvable(task);
        };
        let mismatch = mismatch(task, moves.len());
        tally.nodes += nodes;
        tally.failures += usize::from(mismatch.is_some());
        printer.answer(task, &spell_moves(moves.iter()), mismatch)
    })?;
    Ok(tally)
}

fn prove(prover: &Prover, task: &SavedBoard, goal: NamedGoal, bars: &Bars) -> Option<Proof> {
    let mut status = bars.status();
    let mut proof = prover.prove_watched(standard_board(task, goal), |progress| {
        if progress.nodes >= LONG_ITERATION {
            status.show(|| {
                let (line, bound) = (task.line, progress.bound);
                let [nodes, all] = [progress.nodes, progress.expected_nodes].map(HumanCount);
                format!("line {line}: trying {bound} moves, {nodes} of about {all} nodes")
            });
        }
    })?;
    if goal == NamedGoal::BlankFirst {
        proof.moves = proof.moves.iter().map(|it| it.opposite()).collect();
    }
    Some(proof)
}

/// The equivalent board for the prover's goal. Half a turn, with each tile `t` renamed `16 - t`,
/// makes the blank-first goal into the blank-last one.
fn standard_board(entry: &SavedBoard, goal: NamedGoal) -> Board {
    let tiles = std::array::from_fn(|cell| match goal {
        NamedGoal::BlankFirst => (16 - entry.tiles[15 - cell] as u8) % 16,
        _ => entry.tiles[cell] as u8,
    });
    Board::from_tiles(tiles).expect("an entry has every tile")
}

fn mismatch(task: &SavedBoard, length: usize) -> Option<String> {
    let expected = task.expected.filter(|&expected| expected != length)?;
    let other_reading = task.other_reading();
    Some(format!(
        "the shortest answer has length {length}, not the expected {expected}{other_reading}"
    ))
}
