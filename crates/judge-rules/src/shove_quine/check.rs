//! The checker: from a solution's program for one grid to the entry behind it.

use super::blocks::Block;
use super::entry::Fault;
use super::launch::wrong;
use super::{Blocks, ENTRY_COMMAND, Entry, Grid, Language, ShoveQuine};
use crate::rules::Rules;
use crate::{CheckOptions, Direction, Grade, Verdict, text};
use judge_runner::{Input, Limits, Program};

/// The shoves along which the generations are followed. Each turns a corner, so that it moves
/// tiles whenever a shove can.
pub(super) const TOUR: [Direction; 4] = [
    Direction::Down,
    Direction::Right,
    Direction::Up,
    Direction::Left,
];

/// The grade of a right program, or its fault.
pub(super) fn examine(grid: &Grid, output: &[u8], options: &CheckOptions) -> Result<Grade, Fault> {
    let program = text::decode(output);
    let [empty, tile] = Block::recover(&program, grid).map_err(wrong)?;
    let is_partial = options.solution.is_none() && (tile.is_none() || empty.is_none());
    let (tile, empty) = match (tile, empty, &options.solution) {
        (Some(tile), Some(empty), _) => (tile, empty),
        (tile, empty, Some(solution)) => (ask(solution, "T", tile)?, ask(solution, "E", empty)?),
        (Some(tile), None, None) => (tile.clone(), tile.stand_in()),
        (None, Some(empty), None) => (empty.stand_in(), empty),
        (None, None, None) => unreachable!("a grid has a cell"),
    };
    let blocks = Blocks::pair(tile, empty).map_err(wrong)?;
    let language = Language::choose(options.get(ENTRY_COMMAND), &blocks);
    let entry = Entry::new(blocks, language)
        .with_final_newline(program.ends_with('\n'))
        .sharing(options.memo());
    entry.walk(grid, &TOUR)?;
    let mut grade = entry.accepted();
    if is_partial {
        grade.message += ", of which this grid shows only one";
    }
    Ok(grade)
}

/// The solution's program for a grid of one cell, which must be the block that the case `shown`.
fn ask(solution: &Program, cell: &str, shown: Option<Block>) -> Result<Block, Grade> {
    let name = format!("the program for the grid {cell}");
    let usual = ShoveQuine::LIMITS;
    let limits = Limits::new(5 * usual.time, 4 * usual.memory_mb);
    let run = solution.run(Input::Bytes(format!("{cell}\n").as_bytes()), limits);
    let why = |error| format!("cannot ask for {name}: {error}");
    let run = run.map_err(|error| Grade::new(Verdict::JudgeError, why(error)))?;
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
