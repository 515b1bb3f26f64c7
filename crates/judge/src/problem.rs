//! The built-in problems, and what the commands need of each.
//!
//! To add a problem, implement [`Rules`] in a module of its own and list it in [`Problem::ALL`].

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

use crate::process::Program;
use crate::{Grade, InputError, Verdict, fifteen, seals, shove_quine};

/// A problem whose rules the judge knows.
#[derive(Clone, Copy)]
pub struct Problem(&'static dyn AnyRules);

impl Problem {
    /// Every built-in problem.
    pub const ALL: &[Self] = &[
        Self(&fifteen::Fifteen),
        Self(&shove_quine::ShoveQuine),
        Self(&seals::Seals),
    ];

    /// The name on the command line and in `judge-tests/`.
    pub fn name(self) -> &'static str {
        self.0.facts().name
    }

    /// The CPU time that a solution has for a case.
    pub fn time_limit(self) -> Duration {
        self.0.facts().time_limit
    }

    /// The memory that a solution has, in megabytes.
    pub fn memory_limit_mb(self) -> u64 {
        self.0.facts().memory_limit_mb
    }

    /// The case in the statement's exact format, however the file was saved.
    pub fn clean_input(self, input: &[u8]) -> Result<String, InputError> {
        self.0.clean_input(input)
    }

    /// Grades a solution's output. An input that breaks the statement is `JE`.
    pub fn check(self, input: &[u8], output: &[u8], options: &CheckOptions) -> Grade {
        let grade = self
            .0
            .check(input, output, options)
            .and_then(|grade| match grade.verdict {
                Verdict::WrongAnswer => self.refute(input).map_or(Ok(grade), Err),
                _ => Ok(grade),
            });
        grade.unwrap_or_else(|error| Grade::new(Verdict::JudgeError, format!("bad input: {error}")))
    }

    /// The score of a reference answer, where one has a meaning, or why that answer is wrong.
    pub fn reference_score(self, input: &[u8], answer: &[u8]) -> Result<Option<u64>, String> {
        if !self.0.facts().has_reference_answers {
            return Ok(None);
        }
        let grade = self.check(input, answer, &CheckOptions::default());
        match grade.verdict {
            Verdict::Accepted | Verdict::Partial => Ok(grade.score),
            _ => Err(format!("the reference answer is wrong: {}", grade.message)),
        }
    }

    /// Tries to prove that a well-formed input has no answer, and so breaks the statement.
    /// It takes a search, so it is worth calling only once a solution has failed.
    pub fn refute(self, input: &[u8]) -> Option<InputError> {
        self.0.refute(input)
    }
}

impl FromStr for Problem {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .iter()
            .copied()
            .find(|problem| problem.name() == name)
            .ok_or_else(|| {
                format!(
                    "the built-in problems are {}",
                    Self::ALL.iter().format(", ")
                )
            })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a checker may use beyond the input and the output. Only the shove quine's needs any.
#[derive(Clone, Default)]
pub struct CheckOptions {
    /// The solution, to be asked for a block that the case's grid does not show.
    pub solution: Option<Program>,
    /// The shell command that runs an entry, with `{}` for its file. By default the entry is
    /// taken for Rust or for Perl.
    pub entry_command: Option<String>,
}

/// The fixed facts of a problem.
pub(crate) struct Facts {
    pub(crate) name: &'static str,
    pub(crate) time_limit: Duration,
    pub(crate) memory_limit_mb: u64,
    pub(crate) has_reference_answers: bool,
}

/// A problem's rules.
pub(crate) trait Rules: Sync + 'static {
    /// An input. It displays in the statement's format.
    type Case: fmt::Display;

    const FACTS: Facts;

    /// Reads an input, and holds it to the statement.
    fn read(input: &[u8]) -> Result<Self::Case, InputError>;

    fn check(case: &Self::Case, output: &[u8], options: &CheckOptions) -> Grade;

    /// A proof that the case has no answer, where that is too slow for [`Rules::read`].
    fn refute(_case: &Self::Case) -> Option<InputError> {
        None
    }
}

/// [`Rules`] with text in the place of each problem's own type, so that one list holds them all.
trait AnyRules: Sync {
    fn facts(&self) -> Facts;
    fn clean_input(&self, input: &[u8]) -> Result<String, InputError>;
    fn check(
        &self,
        input: &[u8],
        output: &[u8],
        options: &CheckOptions,
    ) -> Result<Grade, InputError>;
    fn refute(&self, input: &[u8]) -> Option<InputError>;
}

impl<R: Rules> AnyRules for R {
    fn facts(&self) -> Facts {
        R::FACTS
    }

    fn clean_input(&self, input: &[u8]) -> Result<String, InputError> {
        Ok(R::read(input)?.to_string())
    }

    fn check(
        &self,
        input: &[u8],
        output: &[u8],
        options: &CheckOptions,
    ) -> Result<Grade, InputError> {
        Ok(R::check(&R::read(input)?, output, options))
    }

    fn refute(&self, input: &[u8]) -> Option<InputError> {
        R::refute(&R::read(input).ok()?)
    }
}
