//! The checker: `P`, `S` or `-`.

use super::board::Board;
use crate::slide::Move;
use crate::{Judgement, Verdict, text};

/// A right answer of this many moves, or more, earns only `S`.
const PARTIAL_FROM: usize = 5000;

impl Board {
    /// Replays an answer. The message begins with the statement's mark: `P`, `S` or `-`.
    pub fn check(&self, answer: impl AsRef<[u8]>) -> Judgement {
        let moves = letters(answer.as_ref());
        match self
            .as_slide()
            .play(moves, &Self::GOAL.as_slide(), |_, _, _| {})
        {
            Err(cause) => Judgement::new(Verdict::WrongAnswer, format!("-: {cause}")),
            Ok(length) if length < PARTIAL_FROM => {
                Judgement::scored(Verdict::Accepted, length, "P")
            }
            Ok(length) => {
                let counted = text::count(length, "move");
                let message =
                    format!("S: solved in {counted}, but P needs fewer than {PARTIAL_FROM}");
                Judgement::scored(Verdict::Partial, length, message)
            }
        }
    }
}

/// The statement allows nothing but letters.
pub(super) fn letters(answer: &[u8]) -> Vec<Move<'static>> {
    text::decode(answer)
        .trim_ascii()
        .chars()
        .map(Move::Letter)
        .collect()
}
