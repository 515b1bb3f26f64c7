//! Reads standard input as the statements give it, and panics on anything else.

use std::io::{self, Read};

/// All of the input.
pub fn input() -> String {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).expect("text");
    text
}

/// An input that is one board.
pub fn one_board<const CELLS: usize>() -> [u8; CELLS] {
    next_board(&mut input().split_ascii_whitespace())
}

/// An input that is a count, and then so many boards.
pub fn counted_boards<const CELLS: usize>() -> Vec<[u8; CELLS]> {
    let text = input();
    let mut words = text.split_ascii_whitespace();
    let count = words.next().and_then(|word| word.parse().ok());
    let count: usize = count.expect("a count");
    (0..count).map(|_| next_board(&mut words)).collect()
}

fn next_board<const CELLS: usize>(words: &mut dyn Iterator<Item = &str>) -> [u8; CELLS] {
    let mut tiles = words.map(|word| word.parse().expect("a tile"));
    [0; CELLS].map(|_| tiles.next().expect("a whole board"))
}
