//! The replay of a sliding puzzle's answer.

use itertools::Itertools;

use super::answer::Move;
use super::board::Board;
use crate::Judgement;
use crate::replay::{Background, Motion, Replay, Sprite};

/// A picture of a board, without moves. Its tiles take their colours from the rows of the usual goal.
pub(crate) fn unplayed(board: &Board) -> Replay {
    opening(board, &Board::in_order(board.size))
}

fn opening(board: &Board, goal: &Board) -> Replay {
    let by_tile = |board: &Board| board.cells().sorted_by_key(|cell| cell.1).skip(1);
    let pieces = by_tile(board).zip(by_tile(goal));
    let pieces = pieces
        .map(|((place, tile), ((_, home_row), _))| (Sprite::Number { tile, home_row }, place));
    Replay::new(
        (board.size.width, board.size.height),
        Background::Frame,
        pieces,
    )
}

pub(crate) fn replay<'a>(
    start: &Board,
    moves: impl IntoIterator<Item = Move<'a>>,
    goal: &Board,
    judgement: Judgement,
) -> Replay {
    let (mut replay, mut board) = (opening(start, goal), start.clone());
    let outcome = start.play(moves, goal, |step, blank, next| {
        let Some(next) = next else {
            replay.add_step(step, []);
            replay.marks.push(blank);
            replay.bad_direction = step.direction();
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
        replay.add_step(step, [motion]);
    });
    if outcome.is_err() && replay.marks.is_empty() {
        replay.marks.extend(board.misplaced(goal));
    }
    replay.judgement = Some(judgement);
    replay
}
