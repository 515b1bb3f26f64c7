//! LightOJ 1121, "15 Puzzle": for each of up to 100 4×4 boards, the shortest answer that comes
//! first in alphabetical order, if it has at most 35 moves.

use puzzle_core::board::Board;
use puzzle_core::direction::{Direction, Spelling};
use slide_tasks::{counted_boards, input};
use solver_fifteen::exact::Exact;

const ALPHABETICAL: [Direction; 4] = [
    Direction::Down,
    Direction::Left,
    Direction::Right,
    Direction::Up,
];
const MAX_MOVES: usize = 35;

fn main() {
    let mut exact = Exact::new();
    let mut output = String::new();
    for (tiles, case) in counted_boards(&input()).into_iter().zip(1..) {
        let board = Board::from_tiles(tiles).expect("0 to 15, once each");
        output += &match exact.first_shortest(board, ALPHABETICAL, MAX_MOVES) {
            Some(moves) => format!("Case {}: {}\n", case, moves.spell(Spelling::INITIALS)),
            None => format!("Case {}: This puzzle is not solvable.\n", case),
        };
    }
    print!("{}", output);
}
