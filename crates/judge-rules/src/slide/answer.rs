//! Reads an answer: perhaps its length, and then its moves in one of three notations.
//!
//! The notations share no symbol, so the first move tells which one an answer uses.

use std::fmt;

use puzzle_core::slidy;

use crate::{Direction, text};

const COMPASS: [char; 4] = ['N', 'S', 'W', 'E'];
/// Where the tile goes when the blank goes up, down, left or right.
const SLIDY: [char; 4] = ['D', 'U', 'R', 'L'];

/// A move as it was written, legal or not.
#[derive(Clone, Copy)]
pub(crate) enum Move<'a> {
    /// Where the blank goes, if this is `N`, `S`, `W` or `E`.
    Letter(char),
    /// Where the blank goes, though the answer said where the tile goes.
    Slidy(Direction),
    /// The tile that moves.
    Push(usize),
    /// Text that is no move, and what should stand in its place.
    Invalid(&'a str, &'static str),
}

impl Move<'_> {
    /// Where the blank goes, if the move says so.
    pub(super) fn direction(self) -> Option<Direction> {
        match self {
            Move::Letter(letter) => Direction::from_letter(letter, COMPASS),
            Move::Slidy(direction) => Some(direction),
            Move::Push(_) | Move::Invalid(..) => None,
        }
    }

    /// Why the move cannot be played, to follow the words "move 7".
    pub(super) fn fault(self) -> String {
        match self {
            Move::Letter(letter) if self.direction().is_none() => {
                format!("is {letter:?}, not N, E, W or S")
            }
            Move::Letter(_) => format!("({self}) takes the blank off the board"),
            Move::Slidy(_) => format!("({self}) has no tile to move that way"),
            Move::Push(_) => format!("pushes {self}, which is not beside the blank"),
            Move::Invalid(_, expected) => format!("is {self}, not {expected}"),
        }
    }
}

impl fmt::Display for Move<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Move::Letter(letter) => letter.escape_debug().fmt(f),
            Move::Slidy(direction) => SLIDY[direction as usize].fmt(f),
            Move::Push(tile) => write!(f, "tile {tile}"),
            Move::Invalid(text, _) => text::quote(text).fmt(f),
        }
    }
}

pub(super) struct Answer<'a> {
    pub stated_length: Option<usize>,
    moves: &'a str,
}

impl<'a> Answer<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim();
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let stated_length = first.parse().ok();
        Self {
            stated_length,
            moves: stated_length.map_or(text, |_| rest.trim_start()),
        }
    }

    /// The moves are read as they are played, so a long answer takes no memory beyond its text.
    pub fn moves(&self) -> Box<dyn Iterator<Item = Move<'a>> + 'a> {
        let words = self.moves.split_whitespace();
        if self.moves.starts_with(SLIDY) {
            Box::new(slidy::read(self.moves).map(|step| match step {
                Ok(direction) => Move::Slidy(Direction::ALL[direction.index()]),
                Err(part) => Move::Invalid(part, "U, D, L or R with perhaps a count"),
            }))
        } else if self.stated_length.is_some()
            && self.moves.starts_with(|c: char| c.is_ascii_digit())
        {
            Box::new(words.map(|word| {
                word.parse()
                    .map_or(Move::Invalid(word, "a tile"), Move::Push)
            }))
        } else {
            Box::new(words.flat_map(str::chars).map(Move::Letter))
        }
    }

    /// The moves, if `U`, `D`, `L` and `R` said where the blank goes, as they do on some judges.
    pub fn as_blank_moves(&self) -> Option<impl Iterator<Item = Move<'a>>> {
        let opposite = |step| match step {
            Move::Slidy(direction) => Move::Slidy(direction.opposite()),
            _ => step,
        };
        (self.moves.starts_with(SLIDY)).then(|| self.moves().map(opposite))
    }
}
