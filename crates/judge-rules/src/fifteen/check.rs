//! The checker: `P`, `S` or `-`.

use super::Board;
use crate::{Direction, Grade, Verdict, text};

/// A letter says where the blank goes.
pub(super) const LETTERS: [char; 4] = ['N', 'S', 'W', 'E'];

/// A right answer of this many moves, or more, earns only `S`.
const PARTIAL_FROM: usize = 5000;

impl Board {
    /// Replays an answer. The message begins with the statement's mark: `P`, `S` or `-`.
    pub fn check(&self, answer: impl AsRef<[u8]>) -> Grade {
        self.replay(answer.as_ref(), |_, _| {})
    }

    /// Checks an answer, and shows `watch` each letter with the board after it, if it is a legal move.
    pub(super) fn replay(&self, answer: &[u8], mut watch: impl FnMut(char, Option<Self>)) -> Grade {
        let wrong = |cause| Grade::new(Verdict::WrongAnswer, format!("-: {cause}"));
        let mut board = *self;
        let mut moves = 0;
        for letter in text::decode(answer).trim_ascii().chars() {
            moves += 1;
            let direction = Direction::spelled(letter, LETTERS);
            let next = direction.and_then(|direction| board.step(direction));
            watch(letter, next);
            board = match (direction, next) {
                (_, Some(next)) => next,
                (Some(_), None) => {
                    return wrong(format!(
                        "move {moves} ({letter}) takes the blank off the board"
                    ));
                }
                (None, None) => {
                    return wrong(format!("move {moves} is {letter:?}, not N, E, W or S"));
                }
            };
        }
        let counted = text::count(moves, "move");
        if board != Self::GOAL {
            let misplaced = text::count(board.misplaced().count(), "tile");
            wrong(format!(
                "the board is not solved after {counted}: {misplaced} out of place"
            ))
        } else if moves < PARTIAL_FROM {
            Grade::scored(Verdict::Accepted, moves, "P")
        } else {
            let message = format!("S: solved in {counted}, but P needs fewer than {PARTIAL_FROM}");
            Grade::scored(Verdict::Partial, moves, message)
        }
    }
}
