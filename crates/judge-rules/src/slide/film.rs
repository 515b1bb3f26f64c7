//! An answer as a film of sliding tiles.

use itertools::Itertools;

use super::answer::Move;
use super::board::Board;
use crate::Grade;
use crate::film::{Film, Look, Motion, Scenery};

/// A board alone. Its tiles take their colours from the rows of the usual goal.
pub(crate) fn still(board: &Board) -> Film {
    opening(board, &Board::in_order(board.size))
}

fn opening(board: &Board, goal: &Board) -> Film {
    let by_tile = |board: &Board| board.cells().sorted_by_key(|cell| cell.1).skip(1);
    let pieces = by_tile(board).zip(by_tile(goal));
    let pieces =
        pieces.map(|((place, tile), ((_, home_row), _))| (Look::Number { tile, home_row }, place));
    Film::new(
        (board.size.width, board.size.height),
        Scenery::Frame,
        pieces,
    )
}

pub(crate) fn film(start: &Board, moves: &[Move], goal: &Board, grade: Grade) -> Film {
    let (mut film, mut board) = (opening(start, goal), start.clone());
    let outcome = start.replay(moves, goal, |step, blank, next| {
        let Some(next) = next else {
            film.add_step(step, []);
            film.marks.push(blank);
            film.bad_direction = step.direction();
            return;
        };
        let tile = std::mem::take(board.at(next));
        *board.at(blank) = tile;
        let motion = Motion {
            piece: usize::from(tile - 1),
            from: next,
            to: blank,
            sinks: false,
        };
        film.add_step(step, [motion]);
    });
    if outcome.is_err() && film.marks.is_empty() {
        film.marks.extend(board.misplaced(goal));
    }
    film.grade = Some(grade);
    film
}
