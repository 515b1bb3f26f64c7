//! The three ways of checking an output, behind one interface.

mod outside;
mod tokens;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::process::{Input, Program, Run};
use crate::saved::{self, tidy};
use crate::{CheckOptions, Grade, Puzzle, Verdict};

pub(crate) use outside::{Convention, Outside};
pub(crate) use tokens::Tokens;

pub(crate) enum Checker {
    BuiltIn(Puzzle, CheckOptions),
    Tokens(Tokens),
    Outside(Outside),
}

/// A case whose files have been read and found sound.
pub(crate) struct Test<'a> {
    checker: &'a Checker,
    file: &'a Path,
    /// What stands in for the file, unless that is fit to use.
    cleaned: Option<Vec<u8>>,
    answer: Vec<u8>,
    /// The score of the answer file.
    pub reference: Option<u64>,
}

impl Checker {
    /// Fails if an outside checker is not there.
    pub fn require_found(&self) -> Result<()> {
        match self {
            Self::Outside(checker) => checker.program.require_found().context("the checker"),
            _ => Ok(()),
        }
    }

    /// Reads a case. An error means that the test is at fault.
    pub fn prepare<'a>(&'a self, file: &'a Path, answer: Option<&Path>) -> Result<Test<'a>> {
        let answer = answer.map(saved::read).transpose()?;
        let (cleaned, reference) = match (self, &answer) {
            (Self::BuiltIn(puzzle, _), answer) => {
                let input = puzzle
                    .clean_input(&saved::read(file)?)
                    .context("bad input")?;
                let score = answer
                    .as_ref()
                    .map(|a| puzzle.reference_score(input.as_bytes(), a));
                let reference = score.transpose().map_err(|why| anyhow!(why))?.flatten();
                (Some(input.into_bytes()), reference)
            }
            (Self::Tokens(_), None) => {
                bail!("there is no expected output (NAME.ans, .out, .sol or .a) to compare with")
            }
            _ if file.is_file() && saved::is_tidy(file).unwrap_or(false) => (None, None),
            _ => (Some(tidy(saved::read(file)?)), None),
        };
        Ok(Test {
            checker: self,
            file,
            cleaned,
            answer: tidy(answer.unwrap_or_default()),
            reference,
        })
    }
}

impl Test<'_> {
    /// What the solution reads.
    pub fn input(&self) -> Input<'_> {
        self.cleaned
            .as_deref()
            .map_or(Input::File(self.file), Input::Bytes)
    }

    /// Grades a run of `solution`: how it ended, and then its output.
    pub fn grade(&self, run: &Run, solution: &Program) -> Result<Grade> {
        match run.failure() {
            Some((verdict, message)) => Ok(self.excuse().unwrap_or(Grade::new(verdict, message))),
            None => self.check(&run.stdout, Some(solution)),
        }
    }

    /// Grades an output. An error means that the checker is at fault.
    pub fn check(&self, output: &[u8], solution: Option<&Program>) -> Result<Grade> {
        match self.checker {
            Checker::BuiltIn(puzzle, options) => {
                let mut options = options.clone();
                options.solution = solution.cloned();
                Ok(puzzle.check(
                    self.cleaned.as_deref().unwrap_or_default(),
                    output,
                    &options,
                ))
            }
            Checker::Tokens(tokens) => Ok(tokens.compare(&tidy(output.into()), &self.answer)),
            Checker::Outside(checker) => checker.check(self.input(), output, &self.answer),
        }
    }

    /// `JE`, if the input has no answer, so that a solution could not but fail.
    fn excuse(&self) -> Option<Grade> {
        let (Checker::BuiltIn(puzzle, _), None) = (self.checker, self.reference) else {
            return None;
        };
        let proof = puzzle.refute(self.cleaned.as_deref()?)?;
        Some(Grade::new(
            Verdict::JudgeError,
            format!("bad input: {proof}"),
        ))
    }
}
