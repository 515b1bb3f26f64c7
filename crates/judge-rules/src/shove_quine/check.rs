//! The checker, which recovers an entry's blocks from a solution's program and then runs the entry.

use std::time::Duration;

use judge_runner::{Input, Limits, Program};

use super::blocks::{Block, Blocks};
use super::entry::{Entry, Fault};
use super::grid::Grid;
use super::language::Language;
use super::launch::wrong;
use crate::{CheckOptions, Direction, Judgement, Setting, Verdict, text};

pub(super) const LIMITS: Limits = Limits::new(Duration::from_secs(2), 256);

/// How to run an entry, as in [`Language::Command`]. By default its language is guessed.
pub(super) const ENTRY_COMMAND: Setting = Setting {
    key: "entry_command",
    flag: "entry-cmd",
    value: "COMMAND",
    about: "For shove-quine: how to run an entry, with {} for its file",
};

/// The shoves along which the generations are followed. Each turns a corner, so that it moves
/// tiles whenever a shove can.
pub(super) const ALL_SHOVES: [Direction; 4] = [
    Direction::Down,
    Direction::Right,
    Direction::Up,
    Direction::Left,
];

/// The judgement of a right program, or its fault.
pub(super) fn check_program(
    grid: &Grid,
    output: &[u8],
    options: &CheckOptions,
) -> Result<Judgement, Fault> {
    let program = text::decode(output);
    let [empty, tile] = Block::recover(&program, grid).map_err(wrong)?;
    let is_partial = options.solution.is_none() && (tile.is_none() || empty.is_none());
    let (tile, empty) = match (tile, empty, &options.solution) {
        (Some(tile), Some(empty), _) => (tile, empty),
        (tile, empty, Some(solution)) => (ask(solution, "T", tile)?, ask(solution, "E", empty)?),
        (Some(tile), None, None) => (tile.clone(), tile.placeholder()),
        (None, Some(empty), None) => (empty.placeholder(), empty),
        (None, None, None) => unreachable!("a grid has a cell"),
    };
    let blocks = Blocks::pair(tile, empty).map_err(wrong)?;
    let language = Language::choose(options.get(ENTRY_COMMAND), &blocks);
    let entry = Entry::new(blocks, language)
        .with_final_newline(program.ends_with('\n'))
        .sharing(options.memo());
    entry.walk(grid, &ALL_SHOVES)?;
    let mut judgement = entry.accepted();
    if is_partial {
        judgement.message += ", of which this grid shows only one";
    }
    Ok(judgement)
}

/// The solution's program for a grid of one cell, which must equal `shown`, the block seen in this case.
fn ask(solution: &Program, cell: &str, shown: Option<Block>) -> Result<Block, Judgement> {
    let name = format!("the program for the grid {cell}");
    let limits = Limits::new(5 * LIMITS.time, 4 * LIMITS.memory_mb);
    let run = solution.run(Input::Bytes(format!("{cell}\n").as_bytes()), limits);
    let why = |error| format!("cannot ask for {name}: {error}");
    let run = run.map_err(|error| Judgement::new(Verdict::JudgeError, why(error)))?;
    if let Some((_, failure)) = run.failure() {
        return Err(wrong(format!(
            "asked for {name}, the solution fails: {failure}"
        )));
    }
    let block = Block::read(&text::decode(&run.stdout), &name).map_err(wrong)?;
    if shown.is_some_and(|shown| shown != block) {
        return Err(wrong(format!(
            "{name} is not the block that this case's program repeats"
        )));
    }
    Ok(block)
}
