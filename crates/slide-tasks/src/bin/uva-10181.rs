//! UVa 10181, "15-Puzzle Problem": any answer of at most 50 moves for each 4×4 board. None of them
//! needs over 45.

use puzzle_core::board::Board;
use puzzle_core::direction::Spelling;
use slide_tasks::{counted_boards, input};
use solver_fifteen::exact::Exact;
use solver_fifteen::Solver;

const MAX_MOVES: usize = 50;
const BEAM_WIDTHS: [usize; 4] = [4, 16, 128, 2048];

fn main() {
    let solver = Solver::new();
    let mut output = String::new();
    for tiles in counted_boards(&input()) {
        let board = Board::from_tiles(tiles).expect("0 to 15, once each");
        if !board.is_solvable() {
            output += "This puzzle is not solvable.\n";
            continue;
        }
        // A narrow beam nearly always does it. The exact search cannot fail.
        let guess = |&width| solver.guess(board, MAX_MOVES, width);
        let moves = BEAM_WIDTHS
            .iter()
            .find_map(guess)
            .or_else(|| Exact::new().shortest(board));
        output += &moves.expect("it is solvable").spell(Spelling::INITIALS);
        output += "\n";
    }
    print!("{}", output);
}
