//! Sequences of directions, packed two bits each.

use std::iter::FromIterator;

use crate::direction::{Direction, Spelling};

const PER_WORD: usize = 32;

/// A sequence of any length. Move `i` is bits `2i` and `2i + 1`; bits past the end are zero.
///
/// ```
/// use puzzle_core::direction::{Direction, Spelling};
/// use puzzle_core::moves::Moves;
///
/// let moves: Moves = vec![Direction::Up, Direction::Left].into_iter().collect();
/// assert_eq!(moves.spell(Spelling::COMPASS), "NW");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moves {
    words: Vec<u64>,
    len: usize,
}

impl Moves {
    /// The empty sequence.
    pub fn new() -> Moves {
        Moves::default()
    }

    /// The number of moves.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no moves.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Appends a move.
    pub fn push(&mut self, direction: Direction) {
        self.words.resize(self.len / PER_WORD + 1, 0);
        self.words[self.len / PER_WORD] |= (direction.index() as u64) << shift(self.len);
        self.len += 1;
    }

    /// The moves, first to last.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Direction> + '_ {
        (0..self.len)
            .map(move |at| Direction::from_bits((self.words[at / PER_WORD] >> shift(at)) as usize))
    }

    /// One character a move.
    pub fn spell(&self, spelling: Spelling) -> String {
        self.iter().map(|step| spelling.spell(step)).collect()
    }
}

fn shift(at: usize) -> usize {
    at % PER_WORD * 2
}

impl Extend<Direction> for Moves {
    fn extend<I: IntoIterator<Item = Direction>>(&mut self, directions: I) {
        directions.into_iter().for_each(|step| self.push(step));
    }
}

impl FromIterator<Direction> for Moves {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Moves {
        let mut moves = Moves::new();
        moves.extend(directions);
        moves
    }
}
