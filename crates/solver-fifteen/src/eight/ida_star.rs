//! IDA* on the Manhattan distance, for one board.

use super::board::{are_connected, cell, Tiles};

#[rustfmt::skip]
const NEIGHBOURS: [&[usize]; 9] = [
    &[1, 3], &[0, 2, 4], &[1, 5],
    &[0, 4, 6], &[1, 3, 5, 7], &[2, 4, 8],
    &[3, 7], &[4, 6, 8], &[5, 7],
];

/// The fewest moves from `board` to `goal`, or `None` if it is unsolvable.
pub fn fewest_moves(board: Tiles, goal: Tiles) -> Option<usize> {
    if !are_connected(&board, &goal) {
        return None;
    }
    let mut search = Search {
        board,
        steps: [[0; 9]; 9],
    };
    for tile in 1..9 {
        let home = cell(&goal, tile);
        let apart = |at: usize| (at / 3).abs_diff(home / 3) + (at % 3).abs_diff(home % 3);
        search.steps[tile as usize] = std::array::from_fn(apart);
    }
    let distance = (0..9).map(|at| search.steps[board[at] as usize][at]).sum();
    let blank = cell(&board, 0);
    // All answers to a board are even, or all are odd.
    (distance..)
        .step_by(2)
        .find(|&moves| search.reaches_goal(blank, blank, distance, moves))
}

struct Search {
    /// The blank's cell is stale.
    board: Tiles,
    /// Each tile's distance from home, by cell.
    steps: [[usize; 9]; 9],
}

impl Search {
    /// Whether `left` moves are enough, if the first does not take the blank `back`. The
    /// Manhattan `distance` is admissible, as a move changes it by one.
    fn reaches_goal(&mut self, blank: usize, back: usize, distance: usize, left: usize) -> bool {
        for &next in NEIGHBOURS[blank].iter().filter(|&&next| next != back) {
            let tile = self.board[next];
            let steps = &self.steps[tile as usize];
            let distance = distance + steps[blank] - steps[next];
            if distance < left {
                self.board[blank] = tile;
                if self.reaches_goal(next, blank, distance, left - 1) {
                    return true;
                }
                self.board[next] = tile;
            }
        }
        distance == 0
    }
}
