//! A case that has been read and validated, ready to be run and checked any number of times.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use judge_rules::Verdict;
use judge_rules::tokens::TokenComparison;
use judge_runner::{Input, Program, Run};

use super::external::CaseData;
use super::result::CheckResult;
use super::tokens;
use crate::problem::{Case, Checker, External};
use crate::saved::{self, normalize};

pub(crate) struct PreparedCase<'a> {
    checker: &'a Checker,
    pub case: &'a Case,
    /// The normalized input, if the file cannot be used as it is.
    input: Option<Vec<u8>>,
    pub answer: Vec<u8>,
    /// The score of the answer file.
    pub reference: Option<u64>,
}

impl<'a> PreparedCase<'a> {
    /// Reads a case. An error means that the test data is at fault.
    pub fn new(checker: &'a Checker, case: &'a Case) -> Result<Self> {
        let file = &case.input;
        let answer = case.answer.as_deref().map(saved::read).transpose()?;
        let (input, reference) = match (checker, &answer) {
            (Checker::BuiltIn(puzzle, options), answer) => {
                let input = puzzle
                    .clean_input(&saved::read(file)?)
                    .context("bad input")?;
                let score = answer
                    .as_ref()
                    .map(|a| puzzle.reference_score(input.as_bytes(), a, options));
                let reference = score.transpose().map_err(|why| anyhow!(why))?.flatten();
                (Some(input.into_bytes()), reference)
            }
            (Checker::Tokens(_), None) => {
                bail!("there is no expected output (NAME.ans, .out, .sol or .a) to compare with")
            }
            _ if file.is_file() && saved::is_normalized(file).unwrap_or(false) => (None, None),
            _ => (Some(normalize(saved::read(file)?)), None),
        };
        Ok(Self {
            checker,
            case,
            input,
            answer: normalize(answer.unwrap_or_default()),
            reference,
        })
    }

    /// What the solution reads.
    pub fn input(&self) -> Input<'_> {
        (self.input.as_deref()).map_or(Input::File(&self.case.input), Input::Bytes)
    }

    pub fn has_checker(&self) -> bool {
        !matches!(self.checker, Checker::None)
    }

    /// Checks how a run of `solution` ended, and then its output.
    pub fn check_run(&self, run: &Run, solution: &Program) -> Result<CheckResult> {
        match run.failure() {
            Some((verdict, why)) => Ok(self.unsolvable().unwrap_or(CheckResult::new(verdict, why))),
            None => self.check_output(&run.stdout, Some(solution)),
        }
    }

    /// Checks an output. An error means that the checker is at fault.
    pub fn check_output(&self, output: &[u8], solution: Option<&Program>) -> Result<CheckResult> {
        match self.checker {
            Checker::BuiltIn(puzzle, options) => {
                let mut options = options.clone();
                options.solution = solution.cloned();
                let input = self.input.as_deref().unwrap_or_default();
                Ok(puzzle.check(input, output, &options).into())
            }
            Checker::Tokens(_) => Ok(tokens::compare(self.tokens(), output, &self.answer)),
            Checker::External(checker) => checker.check(&self.data(solution), output),
            Checker::None => Ok(CheckResult::new(Verdict::Accepted, "")),
        }
    }

    /// The command that starts `interactor` on this case. Its files are saved in `scratch`.
    pub fn interactor_command(
        &self,
        interactor: &External,
        solution: &Program,
        scratch: &Path,
    ) -> Result<Program> {
        interactor.command(scratch, &self.data(Some(solution)), b"")
    }

    /// How this case's tokens are compared, or the exact comparison if it has another kind of checker.
    pub fn tokens(&self) -> TokenComparison {
        let own = self.checker.tokens_for(self.case);
        own.expect("validated with the settings")
            .unwrap_or_default()
    }

    fn data<'b>(&'b self, solution: Option<&'b Program>) -> CaseData<'b> {
        CaseData {
            case: self.case,
            input: self.input(),
            answer: &self.answer,
            solution_folder: solution.and_then(Program::folder),
        }
    }

    /// `JE` if the input provably has no answer, so that every solution must fail on it.
    fn unsolvable(&self) -> Option<CheckResult> {
        let (Checker::BuiltIn(puzzle, _), None) = (self.checker, self.reference) else {
            return None;
        };
        let message = format!(
            "bad input: {}",
            puzzle.prove_unsolvable(self.input.as_deref()?)?
        );
        Some(CheckResult::new(Verdict::JudgeError, message))
    }
}
