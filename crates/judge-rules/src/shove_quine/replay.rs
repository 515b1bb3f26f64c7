//! The replay of an entry's generations, as a grid that is shoved.

use std::collections::HashMap;

use super::blocks::places;
use super::check::{ALL_SHOVES, check_program};
use super::grid::Grid;
use crate::replay::{Background, Motion, Replay, Sprite};
use crate::{CheckOptions, Direction, text};

const MAX_CELLS: usize = 128 * 128;

/// The answer is a program, which is run, or else a list of directions to shove the grid by.
pub(super) fn replay(
    grid: &Grid,
    answer: Option<&[u8]>,
    options: &CheckOptions,
) -> Result<Replay, String> {
    if grid.width() * grid.height() > MAX_CELLS {
        return Err(format!(
            "the grid is too large to draw: it has more than {MAX_CELLS} cells"
        ));
    }
    let Some(answer) = answer else {
        return Ok(shoved(grid, &ALL_SHOVES));
    };
    if let Some(shoves) = read_directions(&text::decode(answer)) {
        return Ok(shoved(grid, &shoves));
    }
    let (mut replay, judgement) = match check_program(grid, answer, options) {
        Ok(judgement) => (shoved(grid, &ALL_SHOVES), judgement),
        Err(mut fault) => {
            fault.history.extend(fault.direction);
            let mut replay = shoved(grid, &fault.history);
            replay.marks = fault.wrong_cells;
            (replay, fault.judgement)
        }
    };
    replay.judgement = Some(judgement);
    replay.score_unit = "character";
    Ok(replay)
}

fn read_directions(text: &str) -> Option<Vec<Direction>> {
    let direction = |word: &str| {
        let names = |&(number, known): &(u8, Direction)| {
            word == number.to_string() || word == known.to_string()
        };
        (1..)
            .zip(Direction::ALL)
            .find(names)
            .map(|(_, direction)| direction)
    };
    let shoves: Vec<_> = text
        .split_whitespace()
        .map(direction)
        .collect::<Option<_>>()?;
    (!shoves.is_empty()).then_some(shoves)
}

fn shoved(start: &Grid, shoves: &[Direction]) -> Replay {
    let tiles = places(start).filter(|&(column, row)| start.is_tile(column, row));
    let size = (start.width(), start.height());
    let mut replay = Replay::new(
        size,
        Background::Frame,
        tiles.clone().map(|place| (Sprite::Block, place)),
    );
    let mut piece_at: HashMap<_, _> = tiles.zip(0..).collect();
    let mut grid = start.clone();
    for &direction in shoves {
        let mut motions = Vec::new();
        grid.slide_tiles(direction, |from, to| {
            let [from, to] = [from, to].map(|cell| (cell % size.0, cell / size.0));
            motions.push(Motion {
                piece: piece_at[&from],
                from,
                to,
                sinks: false,
            });
        });
        piece_at = motions
            .iter()
            .map(|motion| (motion.to, motion.piece))
            .collect();
        replay.add_step(direction, motions);
        grid = grid.shove(direction);
    }
    replay
}
