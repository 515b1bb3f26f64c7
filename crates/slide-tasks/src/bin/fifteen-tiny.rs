//! programming.in.th 2026: any answer of under 5,000 moves for one 4×4 board.

use slide_tasks::{input, one_board};

fn main() {
    let moves = solver_fifteen::stages::solve(one_board(&input()));
    println!("{}", moves.as_deref().unwrap_or("unsolvable"));
}
