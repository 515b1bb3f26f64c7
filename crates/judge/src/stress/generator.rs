//! The sources of generated cases.

use anyhow::{Context, Error, Result, ensure};
use judge_rules::{Difficulty, Generator, Puzzle};
use judge_runner::{Limits, Program};

use crate::problem::{Checker, Problem};
use crate::run::output_of;

pub(crate) enum CaseGenerator {
    Kind(Generator),
    /// A command line, in which `{seed}` stands for the seed.
    Line(String),
    /// A program that takes the seed as its argument.
    Program(Program),
}

pub(super) fn puzzle_of(problem: &Problem) -> Option<Puzzle> {
    match problem.checker {
        Checker::BuiltIn(puzzle, _) => Some(puzzle),
        _ => problem.name.parse().ok(),
    }
}

impl CaseGenerator {
    /// The kinds that were asked for, or else the routine ones.
    pub fn built_in(problem: &Problem, kinds: &[String]) -> Result<Vec<Self>> {
        let advice = "give --gen 'COMMAND {seed}' to make the cases, or name a built-in problem";
        let puzzle = puzzle_of(problem).context(advice)?;
        let mut generators = puzzle.generators_named(kinds).map_err(Error::msg)?;
        if kinds.is_empty() {
            generators = puzzle.generators();
            generators.retain(|kind| kind.difficulty == Difficulty::Routine);
        }
        ensure!(
            !generators.is_empty(),
            "{puzzle} has no routine kind of case: name one with --kind"
        );
        Ok(generators.into_iter().map(Self::Kind).collect())
    }

    pub(super) fn make(&self, seed: u64, limits: Limits) -> Result<Vec<u8>> {
        let program = match self {
            Self::Kind(kind) => return Ok(kind.make(seed).into()),
            Self::Line(line) => Program::shell(&line.replace("{seed}", &seed.to_string())),
            Self::Program(program) => program.clone().arg(seed.to_string()),
        };
        output_of(&program, b"", limits).context("the generator")
    }

    /// The options that make this case again.
    pub(super) fn options(&self, seed: u64) -> String {
        match self {
            Self::Kind(kind) => format!("--kind {} --seed {seed}", kind.name),
            _ => format!("--seed {seed}"),
        }
    }

    pub(super) fn file_stem(&self, problem: &Problem, seed: u64) -> String {
        match self {
            Self::Kind(kind) => format!("{}-{}-{seed}", problem.name, kind.name),
            _ => format!("seed-{seed}"),
        }
    }

    pub(super) fn may_have_no_answer(&self) -> bool {
        matches!(self, Self::Kind(kind) if kind.difficulty == Difficulty::MayHaveNoAnswer)
    }
}
