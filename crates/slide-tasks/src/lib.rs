//! Internal: reads input as the statements give it.

use std::io::{self, Read};

/// All of the input.
pub fn input() -> String {
    let mut text = String::new();
    let read = io::stdin().read_to_string(&mut text);
    or_exit(read.map_err(|_| "the input is not UTF-8".into()));
    text.trim_start_matches('\u{FEFF}').into()
}

/// Reads one board.
pub fn one_board<const CELLS: usize>(text: &str) -> [u8; CELLS] {
    or_exit(next_board(&mut words(text)))
}

/// Reads a count, and then that many boards.
pub fn counted_boards<const CELLS: usize>(text: &str) -> Vec<[u8; CELLS]> {
    let words = &mut words(text);
    let count = or_exit(next_number(words, "a count", |_| true));
    (0..count).map(|_| or_exit(next_board(words))).collect()
}

/// Each word with its line.
type Words<'a> = Box<dyn Iterator<Item = (&'a str, usize)> + 'a>;

fn words(text: &str) -> Words<'_> {
    let lines = text.lines().zip(1..);
    Box::new(lines.flat_map(|(line, at)| line.split_whitespace().map(move |word| (word, at))))
}

fn next_number(
    words: &mut Words,
    what: &str,
    fits: impl Fn(usize) -> bool,
) -> Result<usize, String> {
    let (word, line) = words.next().ok_or("the input ends too early")?;
    let number = word.parse().ok().filter(|&number| fits(number));
    number.ok_or_else(|| format!("line {}: {:?} is not {}", line, word, what))
}

fn next_board<const CELLS: usize>(words: &mut Words) -> Result<[u8; CELLS], String> {
    let mut board = [0; CELLS];
    for at in 0..CELLS {
        let is_new = |tile| tile < CELLS && !board[..at].contains(&(tile as u8));
        board[at] = next_number(words, "an unused tile", is_new)? as u8;
    }
    Ok(board)
}

fn or_exit<T>(result: Result<T, String>) -> T {
    result.unwrap_or_else(|cause| {
        eprintln!("{}", cause);
        std::process::exit(2)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_white_space_separates_tiles() {
        assert_eq!(one_board("1 2 \r\n\r\n0\t3"), [1, 2, 0, 3]);
        assert_eq!(counted_boards("2\n1 0\n\n0 1\n9"), [[1, 0], [0, 1]]);
    }

    #[test]
    fn a_bad_board_is_refused_with_its_line() {
        for (text, cause) in [
            ("1 2\n2 0", "line 2: \"2\" is not an unused tile"),
            ("1 256\n3 2", "line 1: \"256\" is not an unused tile"),
            ("1 2\n\n3 x", "line 3: \"x\" is not an unused tile"),
            ("1 2\n3", "the input ends too early"),
        ] {
            assert_eq!(next_board::<4>(&mut words(text)), Err(cause.into()));
        }
    }
}
