//! What a checker says of an answer.

use std::fmt;

/// The judge's word on one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    /// `AC`
    Accepted,
    /// `PC`: right, but for part of the score.
    Partial,
    /// `WA`
    WrongAnswer,
    /// `TLE`
    TimeLimit,
    /// `MLE`
    MemoryLimit,
    /// `OLE`
    OutputLimit,
    /// `RE`: a crash, or an exit code other than 0.
    RuntimeError,
    /// `JE`: the test or the checker is at fault, not the solution.
    JudgeError,
}

impl Verdict {
    /// The abbreviation that reports show.
    pub(crate) fn code(self) -> &'static str {
        ["AC", "PC", "WA", "TLE", "MLE", "OLE", "RE", "JE"][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// A verdict with its score and its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grade {
    /// The verdict.
    pub verdict: Verdict,
    /// For a right answer, its number of moves or its block area. Lower is better.
    pub score: Option<u64>,
    /// One line for the user. For a wrong answer it names the first bad move.
    pub message: String,
}

impl Grade {
    /// A grade without a score.
    pub(crate) fn new(verdict: Verdict, message: impl ToString) -> Self {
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
