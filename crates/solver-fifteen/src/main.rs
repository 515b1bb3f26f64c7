//! Reads a board on standard input and prints its moves.

use std::io;

use puzzle_core::board::Board;
use puzzle_core::command::{self, Failure};
use puzzle_core::direction::Spelling;

const HELP: &str = "\
Solves the 15-puzzle, almost always in the fewest moves.

Usage: solver-fifteen < BOARD

BOARD is four rows of four numbers, with 0 for the blank. The goal is 1 to 15 in
reading order. The answer is one line of N, E, W and S: where the blank goes.

Exit codes: 0 solved, 1 unsolvable, 2 bad input.
Set PUZZLE_NO_CLOCK to search in full however slow the machine is.
";

fn main() {
    command::run("solver-fifteen", HELP, |arguments| {
        command::no_arguments(arguments)?;
        let board = Board::read(io::stdin())?;
        let moves = solver_fifteen::solve(board).ok_or_else(|| {
            let reason = "the board is unsolvable: it has the wrong parity, as if two tiles were \
                swapped; if the blank should end first, use puzzle-lab fifteen --goal blank-first";
            Failure::Unsolvable(reason.to_string())
        })?;
        command::print(&(moves.spell(Spelling::COMPASS) + "\n"))
    })
}
