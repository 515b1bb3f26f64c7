//! Reads standard input as the statements give it, and panics on what is no board.

use std::io::{self, Read};

/// All of the input.
pub fn input() -> String {
    read(io::stdin())
}

fn read(mut source: impl Read) -> String {
    let mut text = String::new();
    source.read_to_string(&mut text).expect("text");
    text.replace('\u{FEFF}', "")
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
    let board = [0; CELLS].map(|_| tiles.next().expect("a whole board"));
    let is_whole = (0..CELLS as u8).all(|tile| board.contains(&tile));
    assert!(is_whole, "a tile is missing");
    board
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(text: &str) -> [u8; 4] {
        next_board(&mut read(text.as_bytes()).split_ascii_whitespace())
    }

    #[test]
    fn a_file_from_notepad_reads_as_a_clean_one() {
        assert_eq!(board("\u{FEFF}1 2 \r\n0 3\r\n"), [1, 2, 0, 3]);
    }

    #[test]
    #[should_panic = "a tile is missing"]
    fn a_repeated_tile_is_refused() {
        board("1 2 2 0");
    }
}
