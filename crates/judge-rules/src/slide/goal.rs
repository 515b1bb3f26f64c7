//! The goals that have names, and one from a file.

use std::fs::File;
use std::io::Read;

use puzzle_core::size::Size;

use super::board::Board;
use crate::Direction;

/// Far more than the largest board takes.
const MAX_BYTES: u64 = 1 << 22;

/// The goal of this name, which `board` must be able to reach.
pub(super) fn for_board(board: &Board, name: Option<&str>) -> Result<Board, String> {
    let mut goal = Board::in_order(board.size);
    match name {
        None | Some("blank-last") => {}
        Some("blank-first") => goal.tiles.sort(),
        Some("spiral") => goal = spiral(board.size),
        Some(path) => {
            goal =
                from_file(path, board.size).map_err(|cause| format!("the goal {path}: {cause}"))?
        }
    }
    match board.parity() == goal.parity() {
        true => Ok(goal),
        false => Err("the board is unsolvable, by parity".into()),
    }
}

/// Clockwise from the top left corner, with the blank at the inner end.
fn spiral(size: Size) -> Board {
    use Direction::{Down, Left, Right, Up};
    let mut goal = Board {
        size,
        tiles: vec![0; size.cells()],
    };
    let (mut place, mut ways) = ((0, 0), [Right, Down, Left, Up]);
    for tile in 1..goal.tiles.len() as u16 {
        *goal.at(place) = tile;
        place = loop {
            match ways[0].step(place, (size.width, size.height)) {
                Some(next) if *goal.at(next) == 0 => break next,
                _ => ways.rotate_left(1),
            }
        };
    }
    goal
}

fn from_file(path: &str, size: Size) -> Result<Board, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    read.map_err(|cause| {
        format!("it is not blank-last, blank-first or spiral, and as a file: {cause}")
    })?;
    match Board::parse(&bytes, Some(size)).map_err(|error| error.to_string())? {
        goal if goal.size == size => Ok(goal),
        goal => Err(format!("it is {}, but the board is {size}", goal.size)),
    }
}
