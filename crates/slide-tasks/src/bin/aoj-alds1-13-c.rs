//! Aizu Online Judge ALDS1_13_C, "15 Puzzle": the fewest moves for one 4×4 board.

use puzzle_core::board::Board;
use slide_tasks::{input, one_board};
use solver_fifteen::exact::Exact;

fn main() {
    let board = Board::from_tiles(one_board(&input())).expect("0 to 15, once each");
    match Exact::new().shortest(board) {
        Some(moves) => println!("{}", moves.len()),
        None => println!("unsolvable"),
    }
}
