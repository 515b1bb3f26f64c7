//! The ways of checking an output, behind one interface.

mod ending;
mod outside;
mod ruling;
mod tokens;

use anyhow::{Context, Result, anyhow, bail};

use crate::problem::Case;
use crate::process::{Input, Program, Run};
use crate::saved::{self, tidy};
use crate::{CheckOptions, Grade, Puzzle, Verdict};

pub(crate) use outside::{Convention, Outside};
pub(crate) use ruling::{Mark, POINTS_SLACK, Ruling};
pub(crate) use tokens::Tokens;

pub(crate) enum Checker {
    BuiltIn(Puzzle, CheckOptions),
    Tokens(Tokens),
    Outside(Outside),
    /// The interactor's word is the last.
    None,
}

/// A case whose files have been read and found sound.
pub(crate) struct Test<'a> {
    checker: &'a Checker,
    pub case: &'a Case,
    /// What stands in for the file, unless that is fit to use.
    cleaned: Option<Vec<u8>>,
    pub answer: Vec<u8>,
    /// The score of the answer file.
    pub reference: Option<u64>,
}

impl Checker {
    /// Fails if an outside checker is not there.
    pub fn require_found(&self) -> Result<()> {
        match self {
            Self::Outside(checker) => checker.require_found().context("the checker"),
            _ => Ok(()),
        }
    }

    /// How words are compared in this case, if they are.
    pub fn tokens_for(&self, case: &Case) -> Result<Option<Tokens>> {
        match (self, &case.checker_arguments) {
            (Self::Tokens(own), Some(flags)) if own.is_kattis() => Tokens::kattis(flags).map(Some),
            (Self::Tokens(own), _) => Ok(Some(*own)),
            _ => Ok(None),
        }
    }

    /// Reads a case. An error means that the test is at fault.
    pub fn prepare<'a>(&'a self, case: &'a Case) -> Result<Test<'a>> {
        let file = &case.input;
        let answer = case.answer.as_deref().map(saved::read).transpose()?;
        let (cleaned, reference) = match (self, &answer) {
            (Self::BuiltIn(puzzle, options), answer) => {
                let input = puzzle
                    .clean_input(&saved::read(file)?)
                    .context("bad input")?;
                let score = answer
                    .as_ref()
                    .map(|a| puzzle.reference_score_with(input.as_bytes(), a, options));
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
            case,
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
            .map_or(Input::File(&self.case.input), Input::Bytes)
    }

    pub fn has_checker(&self) -> bool {
        !matches!(self.checker, Checker::None)
    }

    /// Grades a run of `solution`: how it ended, and then its output.
    pub fn rule(&self, run: &Run, solution: &Program) -> Result<Ruling> {
        match run.failure() {
            Some((verdict, why)) => Ok(self.excuse().unwrap_or(Grade::new(verdict, why)).into()),
            None => self.check(&run.stdout, Some(solution)),
        }
    }

    /// The same, with the verdict that the case's points make of it.
    pub fn grade(&self, run: &Run, solution: &Program) -> Result<Grade> {
        let mut ruling = self.rule(run, solution)?;
        ruling.award(self.case.worth).map(|()| ruling.grade)
    }

    /// Grades an output. An error means that the checker is at fault.
    pub fn check(&self, output: &[u8], solution: Option<&Program>) -> Result<Ruling> {
        match self.checker {
            Checker::BuiltIn(puzzle, options) => {
                let mut options = options.clone();
                options.solution = solution.cloned();
                let input = self.cleaned.as_deref().unwrap_or_default();
                Ok(puzzle.check(input, output, &options).into())
            }
            Checker::Tokens(_) => Ok(self.tokens().compare(output, &self.answer).into()),
            Checker::Outside(checker) => checker.check(self, output),
            Checker::None => Ok(Grade::new(Verdict::Accepted, "").into()),
        }
    }

    /// The comparison of words that is this case's, or else the plain one.
    pub fn tokens(&self) -> Tokens {
        let own = self.checker.tokens_for(self.case);
        own.expect("checked with the settings").unwrap_or_default()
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
