//! The result of checking an answer.

use crate::Verdict;

/// A verdict with its score and its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// For a right answer, its number of moves or its block area. Lower is better.
    pub score: Option<u64>,
    /// One line for the user. For a wrong answer it names the first bad move.
    pub message: String,
}

impl Judgement {
    /// A judgement without a score.
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self {
            verdict,
            score: None,
            message: message.to_string(),
        }
    }

    pub(crate) fn scored(verdict: Verdict, score: usize, message: impl ToString) -> Self {
        Self {
            score: Some(score as u64),
            ..Self::new(verdict, message)
        }
    }

    /// Whether the answer earns the full score.
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}
