//! Luogu P1379: the fewest moves for one 3×3 board, given as nine digits, to a spiral.

use solver_fifteen::eight::{fewest_moves, Tiles};

const GOAL: Tiles = [1, 2, 3, 8, 0, 4, 7, 6, 5];

fn main() {
    let text = slide_tasks::input();
    let mut digits = text.bytes().filter(u8::is_ascii_digit);
    let board = [0; 9].map(|_| digits.next().expect("nine digits") - b'0');
    match fewest_moves(board, GOAL) {
        Some(moves) => println!("{}", moves),
        None => println!("unsolvable"),
    }
}
