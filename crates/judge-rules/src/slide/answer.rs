//! An answer: `MOVES`, `LENGTH MOVES`, or `LENGTH` and the tiles to push.

use std::fmt;

use crate::{Direction, text};

/// A letter says where the blank goes.
const LETTERS: [char; 4] = ['N', 'S', 'W', 'E'];

/// A move as it was written, legal or not.
#[derive(Clone, Copy)]
pub(crate) enum Move {
    Letter(char),
    Push(usize),
}

impl Move {
    pub(super) fn direction(self) -> Option<Direction> {
        match self {
            Move::Letter(letter) => Direction::from_letter(letter, LETTERS),
            Move::Push(_) => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Letter(letter) => letter.escape_debug().fmt(f),
            Move::Push(tile) => write!(f, "tile {tile}"),
        }
    }
}

pub(super) struct Answer {
    pub stated_length: Option<usize>,
    pub moves: Vec<Move>,
}

pub(super) fn read(text: &str) -> Result<Answer, String> {
    let mut words = text.split_whitespace().peekable();
    let stated_length = words.next_if(|word| word.parse::<usize>().is_ok());
    let has_tiles = words
        .peek()
        .is_some_and(|word| word.parse::<usize>().is_ok());
    let push = |(word, number): (&str, usize)| {
        let fault = |_| format!("move {number} is {}, not a tile", text::quote(word));
        word.parse().map(Move::Push).map_err(fault)
    };
    let moves = match has_tiles {
        true => words.zip(1..).map(push).collect::<Result<_, _>>()?,
        false => words.flat_map(str::chars).map(Move::Letter).collect(),
    };
    Ok(Answer {
        stated_length: stated_length.and_then(|word| word.parse().ok()),
        moves,
    })
}
