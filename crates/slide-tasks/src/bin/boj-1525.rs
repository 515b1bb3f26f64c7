//! Baekjoon Online Judge 1525: the fewest moves for one 3×3 board, or -1.

use slide_tasks::{input, one_board};
use solver_fifteen::eight::{fewest_moves, GOAL};

fn main() {
    match fewest_moves(one_board(&input()), GOAL) {
        Some(moves) => println!("{}", moves),
        None => println!("-1"),
    }
}
