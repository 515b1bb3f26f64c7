//! programming.in.th 2026: any answer of under 5,000 moves for one 4×4 board.

fn main() {
    let moves = solver_fifteen::stages::solve(slide_tasks::one_board());
    println!("{}", moves.as_deref().unwrap_or("unsolvable"));
}
