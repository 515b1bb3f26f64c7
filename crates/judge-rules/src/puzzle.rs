//! The built-in puzzles, and what the commands need of each.
//!
//! To add a puzzle, implement `Rules` in a module of its own and list it in [`Puzzle::ALL`].

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

use crate::film::Film;
use crate::rules::{AnyRules, Generator};
use crate::{CheckOptions, Grade, InputError, Setting, Verdict, fifteen, seals, shove_quine};
use judge_runner::Limits;

/// A problem whose rules the judge knows.
#[derive(Clone, Copy)]
pub struct Puzzle(&'static dyn AnyRules);

impl Puzzle {
    /// Every built-in puzzle.
    pub const ALL: &[Self] = &[
        Self(&fifteen::Fifteen),
        Self(&shove_quine::ShoveQuine),
        Self(&seals::Seals),
    ];

    /// The name on the command line and in `judge-tests/`.
    pub fn name(self) -> &'static str {
        self.0.facts().name
    }

    /// The commands that the puzzles' checkers let the user choose.
    pub fn all_settings() -> impl Iterator<Item = Setting> {
        let lists = Self::ALL.iter().map(|puzzle| puzzle.0.facts().settings);
        lists.flatten().copied()
    }

    /// The statement's limits.
    pub fn limits(self) -> Limits {
        self.0.facts().limits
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

    /// The kinds of case that it can make. The first is the default.
    pub fn generators(self) -> Vec<Generator> {
        self.0.generators()
    }

    /// The generator of a kind, or else the kinds that there are.
    fn generator(self, kind: &str) -> Result<Generator, String> {
        self.generators()
            .into_iter()
            .find(|known| known.name == kind)
            .ok_or_else(|| {
                let kinds = self.generators().iter().map(|known| known.name).join(", ");
                format!("{self} has no kind {kind:?}: its kinds are {kinds}")
            })
    }

    /// The generators of these kinds, or else the kinds that there are.
    pub fn generators_named(self, kinds: &[String]) -> Result<Vec<Generator>, String> {
        kinds
            .iter()
            .unique()
            .map(|kind| self.generator(kind))
            .collect()
    }

    /// Simpler cases that obey the statement, the simplest first.
    pub fn smaller(self, input: &str) -> Box<dyn Iterator<Item = String>> {
        self.0.smaller(input)
    }

    #[doc(hidden)]
    pub fn film(
        self,
        input: &[u8],
        answer: Option<&[u8]>,
        options: &CheckOptions,
    ) -> Result<Film, String> {
        self.0.film(input, answer, options)
    }

    #[doc(hidden)]
    pub fn pace(self) -> Duration {
        self.0.facts().pace
    }
}

impl FromStr for Puzzle {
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

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
