//! Luogu P1379: the fewest moves for one 3×3 board, given as nine digits, to a spiral.

use slide_tasks::{input, one_board};
use solver_fifteen::eight::{fewest_moves, Tiles};

const GOAL: Tiles = [1, 2, 3, 8, 0, 4, 7, 6, 5];

fn main() {
    // The digits become words.
    let board = one_board(&input().replace("", " "));
    match fewest_moves(board, GOAL) {
        Some(moves) => println!("{}", moves),
        None => println!("unsolvable"),
    }
}
