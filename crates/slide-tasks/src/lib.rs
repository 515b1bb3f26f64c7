//! Internal: reads the tasks' input.

use std::io::{self, Read};
use std::str::SplitAsciiWhitespace as Words;

/// All of the input.
pub fn input() -> String {
    let mut text = String::new();
    let read = io::stdin().read_to_string(&mut text);
    or_exit(read.map_err(|_| "the input is not UTF-8".into()));
    text.trim_start_matches('\u{FEFF}').into()
}

/// Reads one board.
pub fn one_board<const N: usize>(text: &str) -> [u8; N] {
    or_exit(board(text, &mut text.split_ascii_whitespace()))
}

/// Reads a count, and then that many boards.
pub fn counted_boards<const N: usize>(text: &str) -> Vec<[u8; N]> {
    let words = &mut text.split_ascii_whitespace();
    let count = or_exit(number(text, words, |_| true));
    (0..count).map(|_| or_exit(board(text, words))).collect()
}

fn board<const N: usize>(text: &str, words: &mut Words) -> Result<[u8; N], String> {
    let mut tiles = [0; N];
    for at in 0..N {
        let is_new = |tile| tile < N && !tiles[..at].contains(&(tile as u8));
        tiles[at] = number(text, words, is_new)? as u8;
    }
    Ok(tiles)
}

fn number(text: &str, words: &mut Words, fits: impl Fn(usize) -> bool) -> Result<usize, String> {
    let word = words.next().ok_or("the input ends too early")?;
    word.parse().ok().filter(|&n| fits(n)).ok_or_else(|| {
        let line = text[..word.as_ptr() as usize - text.as_ptr() as usize].split('\n');
        format!("line {}: bad or repeated number {:?}", line.count(), word)
    })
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
            ("1 2\n2 0", "line 2: bad or repeated number \"2\""),
            ("1 256\n3 2", "line 1: bad or repeated number \"256\""),
            ("1 2\n\n3 x", "line 3: bad or repeated number \"x\""),
            ("1 2\n3", "the input ends too early"),
        ] {
            assert_eq!(
                board::<4>(text, &mut text.split_ascii_whitespace()),
                Err(cause.into())
            );
        }
    }
}
