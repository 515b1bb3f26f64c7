//! The built-in puzzles, and what the commands need of each.
//!
//! To add a puzzle, implement `Rules` in a module of its own and list it in [`Puzzle::ALL`].

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;
use judge_runner::Limits;
use puzzle_core::size::Size;

use crate::replay::Replay;
use crate::rules::{Generator, Rules};
use crate::{
    CheckOptions, InputError, Judgement, Setting, Verdict, fifteen, seals, shove_quine, slide,
};

/// A problem whose rules the judge knows.
// This is `Rules` with its `Case` type erased to text, so that one list can hold every puzzle.
#[derive(Clone, Copy)]
pub struct Puzzle {
    name: &'static str,
    limits: Limits,
    settings: &'static [Setting],
    has_reference_answers: bool,
    pace: Duration,
    clean_input: fn(&[u8]) -> Result<String, InputError>,
    check: CheckFn,
    prove_unsolvable: fn(&[u8]) -> Option<InputError>,
    generators: fn() -> Vec<Generator>,
    generator_of_size: fn(Size) -> Option<Generator>,
    shrink: fn(&str) -> Box<dyn Iterator<Item = String>>,
    replay: ReplayFn,
}

type CheckFn = fn(&[u8], &[u8], &CheckOptions) -> Result<Judgement, InputError>;
type ReplayFn = fn(&[u8], Option<&[u8]>, &CheckOptions) -> Result<Replay, String>;

impl Puzzle {
    /// Every built-in puzzle.
    pub const ALL: &[Self] = &[
        Self::of::<fifteen::Fifteen>(),
        Self::of::<shove_quine::ShoveQuine>(),
        Self::of::<seals::Seals>(),
        Self::of::<slide::Slide>(),
        Self::of::<crate::uva::Uva10181>(),
    ];

    const fn of<R: Rules>() -> Self {
        Self {
            name: R::NAME,
            limits: R::LIMITS,
            settings: R::SETTINGS,
            has_reference_answers: R::HAS_REFERENCE_ANSWERS,
            pace: R::PACE,
            clean_input: |input| Ok(R::read(input)?.to_string()),
            check: |input, output, options| Ok(R::check(&R::read(input)?, output, options)),
            prove_unsolvable: |input| R::prove_unsolvable(&R::read(input).ok()?),
            generators: || R::KINDS.iter().map(Generator::new).collect(),
            generator_of_size: Generator::of_size::<R>,
            shrink: |input| {
                let cases = R::read(input.as_bytes()).into_iter().flat_map(R::shrink);
                Box::new(cases.map(|case| case.to_string()))
            },
            replay: |input, answer, options| {
                let case = R::read(input).map_err(|error| format!("bad input: {error}"))?;
                R::replay(&case, answer, options)
            },
        }
    }

    /// The name on the command line and in `judge-tests/`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The options of all the puzzles' checkers.
    pub fn all_settings() -> impl Iterator<Item = Setting> {
        let lists = Self::ALL.iter().map(|puzzle| puzzle.settings);
        lists.flatten().copied()
    }

    /// The statement's limits.
    pub fn limits(self) -> Limits {
        self.limits
    }

    /// The case in the statement's exact format, however the file was saved.
    pub fn clean_input(self, input: &[u8]) -> Result<String, InputError> {
        (self.clean_input)(input)
    }

    /// Judges a solution's output. An input that breaks the statement is `JE`.
    pub fn check(self, input: &[u8], output: &[u8], options: &CheckOptions) -> Judgement {
        let judgement =
            (self.check)(input, output, options).and_then(|judgement| match judgement.verdict {
                Verdict::WrongAnswer => self.prove_unsolvable(input).map_or(Ok(judgement), Err),
                _ => Ok(judgement),
            });
        judgement.unwrap_or_else(|error| {
            Judgement::new(Verdict::JudgeError, format!("bad input: {error}"))
        })
    }

    /// The score of a reference answer, or why that answer is wrong. It is `None` for a puzzle whose
    /// answers are not compared.
    pub fn reference_score(
        self,
        input: &[u8],
        answer: &[u8],
        options: &CheckOptions,
    ) -> Result<Option<u64>, String> {
        if !self.has_reference_answers {
            return Ok(None);
        }
        let judgement = self.check(input, answer, options);
        match judgement.verdict {
            Verdict::Accepted | Verdict::Partial => Ok(judgement.score),
            _ => Err(format!(
                "the reference answer is wrong: {}",
                judgement.message
            )),
        }
    }

    /// Tries to prove that a well-formed input has no answer, and so breaks the statement.
    /// It takes a search, so it is worth calling only once a solution has failed.
    pub fn prove_unsolvable(self, input: &[u8]) -> Option<InputError> {
        (self.prove_unsolvable)(input)
    }

    /// The kinds of case that it can make. The first is the default.
    pub fn generators(self) -> Vec<Generator> {
        (self.generators)()
    }

    /// The generator of random cases of `size`, if this puzzle has one.
    pub fn generator_of_size(self, size: Size) -> Option<Generator> {
        (self.generator_of_size)(size)
    }

    /// The generators of these kinds, or an error that lists the known kinds.
    #[doc(hidden)]
    pub fn generators_named(self, kinds: &[String]) -> Result<Vec<Generator>, String> {
        let known = self.generators().iter().map(|it| it.name).join(", ");
        let generator = |kind: &String| {
            let found = self.generators().into_iter().find(|it| it.name == kind);
            found.ok_or_else(|| format!("{self} has no kind {kind:?}: its kinds are {known}"))
        };
        kinds.iter().unique().map(generator).collect()
    }

    /// Simpler cases that obey the statement, the simplest first.
    pub fn shrink(self, input: &str) -> Box<dyn Iterator<Item = String>> {
        (self.shrink)(input)
    }

    /// The replay of an answer, or without one a picture of the case.
    #[doc(hidden)]
    pub fn replay(
        self,
        input: &[u8],
        answer: Option<&[u8]>,
        options: &CheckOptions,
    ) -> Result<Replay, String> {
        (self.replay)(input, answer, options)
    }

    /// The time that a move takes in a replay.
    #[doc(hidden)]
    pub fn pace(self) -> Duration {
        self.pace
    }
}

impl FromStr for Puzzle {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().copied().find(|it| it.name == name);
        found.ok_or_else(|| format!("the built-in problems are {}", Self::ALL.iter().join(", ")))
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
