//! The verdicts. Four of them follow from the run alone, and the others from checking its output.

use std::fmt;

/// The result of one case.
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
    #[doc(hidden)]
    pub fn code(self) -> &'static str {
        ["AC", "PC", "WA", "TLE", "MLE", "OLE", "RE", "JE"][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
