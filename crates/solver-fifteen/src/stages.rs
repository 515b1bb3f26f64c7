//! The answer that cannot fail: tiles go home two at a time, and then stay there.
//!
//! Each stage is a complete breadth-first search over the cells of its tiles and the blank.
//! A test runs every stage from every such state, which shows that all of them end.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::moves::Moves;

/// With 11, 12 and the rest at home, 15 and the blank share the last two cells.
const STAGES: [[u8; 2]; 7] = [[1, 2], [3, 4], [5, 6], [7, 8], [9, 13], [10, 14], [11, 12]];

/// Solves a solvable board.
pub fn solve(mut board: Board) -> Moves {
    let mut moves = Moves::new();
    let mut settled = 0;
    for &pair in &STAGES {
        for step in bring_home(board, pair, settled).expect("every stage can be finished") {
            board = board.slide(step).expect("the move was tried");
            moves.push(step);
        }
        settled |= 1 << pair[0] | 1 << pair[1];
    }
    if board != Board::GOAL {
        moves.push(Direction::Right);
    }
    moves
}

/// The fewest moves that take `pair` home and leave alone the tiles in the bit set `settled`.
fn bring_home(start: Board, pair: [u8; 2], settled: u16) -> Option<Vec<Direction>> {
    let state = |board: Board| [board.cell(pair[0]), board.cell(pair[1]), board.blank()];
    let mut seen = [[[false; 16]; 16]; 16];
    let mut queue = vec![(start, 0, Direction::Up)];
    let mut at = 0;
    while state(queue.get(at)?.0)[..2] != state(Board::GOAL)[..2] {
        let board = queue[at].0;
        for &step in &Direction::ALL {
            if let Some(next) = board.slide(step) {
                let [first, second, blank] = state(next);
                if settled >> board.tile(blank) & 1 == 0 && !seen[first][second][blank] {
                    seen[first][second][blank] = true;
                    queue.push((next, at, step));
                }
            }
        }
        at += 1;
    }
    let mut steps = Vec::new();
    while at > 0 {
        steps.insert(0, queue[at].2);
        at = queue[at].1;
    }
    Some(steps)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// The most moves that `pair` can need, over all placements on solvable boards.
    fn longest_stage(pair: [u8; 2], settled: u16) -> usize {
        let is_loose = |&tile: &u8| settled >> tile & 1 == 0;
        let loose: Vec<u8> = (0..16).filter(is_loose).collect();
        let followed = [pair[0], pair[1], 0];
        let cells: Vec<usize> = loose.iter().map(|&tile| Board::GOAL.cell(tile)).collect();
        let boards = cells.into_iter().permutations(3).map(|places| {
            let mut board = Board::GOAL;
            for (tile, place) in followed.into_iter().zip(places) {
                let mut tiles = board.tiles();
                tiles.swap(board.cell(tile), place);
                board = Board::from_tiles(tiles).unwrap();
            }
            board
        });
        // With two other loose tiles to exchange, every placement occurs on a solvable board.
        boards
            .filter(|board| loose.len() >= 5 || board.is_solvable())
            .map(|board| bring_home(board, pair, settled).unwrap().len())
            .max()
            .unwrap()
    }

    #[test]
    fn every_stage_ends_from_every_state() {
        let (mut settled, mut longest) = (0, 1);
        for pair in STAGES {
            longest += longest_stage(pair, settled);
            settled |= 1 << pair[0] | 1 << pair[1];
        }
        assert_eq!(longest, 162, "the bound that the README states");
    }
}
