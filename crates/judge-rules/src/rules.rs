//! What a built-in problem provides.

use std::fmt;
use std::time::Duration;

use judge_runner::Limits;
use puzzle_core::size::Size;

use crate::replay::Replay;
use crate::{CheckOptions, InputError, Judgement, Rng, Setting};

/// A problem's rules, with its generators and its replay.
pub(crate) trait Rules: Sync + 'static {
    /// An input. It displays in the statement's format, with the final newline.
    type Case: fmt::Display + 'static;

    /// The name on the command line and in `judge-tests/`.
    const NAME: &'static str;

    const LIMITS: Limits;

    const SETTINGS: &'static [Setting] = &[];

    /// Whether an answer file has a score to compare with.
    const HAS_REFERENCE_ANSWERS: bool = true;

    /// The time that a move takes in a replay.
    const PACE: Duration = Duration::from_secs(1);

    /// What `judge gen` and `judge stress` can make. The first is the default.
    const KINDS: &'static [Kind<Self::Case>];

    /// Makes a random case of the size that `judge gen --size` asks for.
    const OF_SIZE: Option<fn(Size, &mut Rng) -> Self::Case> = None;

    /// Reads an input, and validates it against the statement.
    fn read(input: &[u8]) -> Result<Self::Case, InputError>;

    /// Judges an output. A right one has a score, and a wrong one's message names its first fault.
    fn check(case: &Self::Case, output: &[u8], options: &CheckOptions) -> Judgement;

    /// A proof that the case has no answer, where that is too slow for [`Rules::read`].
    fn prove_unsolvable(_case: &Self::Case) -> Option<InputError> {
        None
    }

    /// Simpler cases that obey the statement, the simplest first. Repeated shrinking must end.
    fn shrink(_case: Self::Case) -> impl Iterator<Item = Self::Case> + 'static {
        std::iter::empty()
    }

    /// The replay of an answer, or without one a picture of the case.
    fn replay(
        _case: &Self::Case,
        _answer: Option<&[u8]>,
        _options: &CheckOptions,
    ) -> Result<Replay, String> {
        Err(format!("{} has no pictures", Self::NAME))
    }
}

/// A kind of generated case, named for the weakness that it aims at.
pub(crate) struct Kind<Case> {
    name: &'static str,
    about: &'static str,
    make: fn(&mut Rng) -> Case,
    difficulty: Difficulty,
}

/// What to expect of a kind of case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Difficulty {
    /// Any correct solution should pass, so `judge stress` uses these by default.
    Routine,
    /// A correct solution may run out of time.
    Hard,
    /// Hard, and the case may be unsolvable.
    MayHaveNoAnswer,
}

impl<Case> Kind<Case> {
    pub(crate) const fn new(
        name: &'static str,
        about: &'static str,
        make: fn(&mut Rng) -> Case,
    ) -> Self {
        Self {
            name,
            about,
            make,
            difficulty: Difficulty::Routine,
        }
    }

    pub(crate) const fn with_difficulty(self, difficulty: Difficulty) -> Self {
        Self { difficulty, ..self }
    }
}

/// A kind of case, made from a seed.
pub struct Generator {
    /// Its name on the command line.
    pub name: &'static str,
    /// The weakness that it aims at.
    pub about: &'static str,
    /// What to expect of it.
    pub difficulty: Difficulty,
    make: Box<dyn Fn(&mut Rng) -> String>,
}

impl Generator {
    pub(crate) fn new<Case: fmt::Display>(kind: &'static Kind<Case>) -> Self {
        Self {
            name: kind.name,
            about: kind.about,
            difficulty: kind.difficulty,
            make: Box::new(|rng| (kind.make)(rng).to_string()),
        }
    }

    pub(crate) fn of_size<R: Rules>(size: Size) -> Option<Self> {
        let make = R::OF_SIZE?;
        Some(Self {
            name: "size",
            about: "a random case of the given size",
            difficulty: Difficulty::Routine,
            make: Box::new(move |rng| make(size, rng).to_string()),
        })
    }

    /// The case for `seed`, which is the same on every machine and in every release.
    pub fn make(&self, seed: u64) -> String {
        // The name is mixed in, or kinds that filter one generator would often share their cases.
        let mix = |mixed, byte| Rng::new(mixed ^ u64::from(byte)).next_u64();
        (self.make)(&mut Rng::new(
            self.name.bytes().fold(Rng::new(seed).next_u64(), mix),
        ))
    }
}
