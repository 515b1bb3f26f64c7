//! Runs external checkers and interactors, in the conventions of testlib, Kattis and AtCoder.

use std::fs;
use std::path::{self, Path};

use anyhow::{Result, bail};
use judge_rules::Verdict;
use judge_runner::{Input, Program, Run};

use super::conventions;
use super::result::{CasePoints, CheckResult};
use crate::problem::{Convention, External};
use crate::saved;

const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";

/// What an external checker is told about a case.
pub(super) struct CaseData<'a> {
    pub input: Input<'a>,
    /// This is empty if the case has no answer file.
    pub answer: &'a [u8],
    pub arguments: Option<&'a [String]>,
}

impl External {
    /// Runs the checker on `output`.
    pub(super) fn check(&self, case: &CaseData, output: &[u8]) -> Result<CheckResult> {
        let scratch = judge_runner::scratch_folder()?;
        let command = self.command(scratch.path(), case, output)?;
        let file = scratch.path().join(OUTPUT);
        let stdin = match self.convention {
            Convention::Testlib | Convention::AtCoder => Input::Bytes(b""),
            Convention::Kattis => Input::File(&file),
        };
        self.result(&command.run(stdin, self.limits)?, scratch.path(), output)
    }

    /// Saves a case's files in `scratch`, and returns the program with their paths as its arguments.
    pub(super) fn command(
        &self,
        scratch: &Path,
        case: &CaseData,
        output: &[u8],
    ) -> Result<Program> {
        let save = |name: &str, bytes: &[u8]| {
            let file = scratch.join(name);
            fs::write(&file, bytes).map(|()| file)
        };
        let input = match case.input {
            Input::File(file) => path::absolute(file)?,
            Input::Bytes(bytes) | Input::Typed(bytes) => save("input", bytes)?,
        };
        let (output, answer) = (save(OUTPUT, output)?, save("answer", case.answer)?);
        let files = match self.convention {
            Convention::Testlib => vec![input, output, answer],
            Convention::AtCoder => vec![input, output],
            Convention::Kattis => {
                fs::create_dir(scratch.join(FEEDBACK))?;
                vec![input, answer, scratch.join(FEEDBACK)]
            }
        };
        let program = self.tool.program()?.clone().args(files);
        Ok(program.args(case.arguments.unwrap_or(&self.arguments)))
    }

    /// What a testlib interactor has written to its output file in `scratch`.
    pub fn output_in(scratch: &Path) -> Result<Vec<u8>> {
        saved::read(&scratch.join(OUTPUT))
    }

    /// Interprets a finished run of this program. An error means that the program itself is at fault.
    pub fn result(&self, run: &Run, scratch: &Path, output: &[u8]) -> Result<CheckResult> {
        let mut result = match (run.exceeded_limit(), self.convention) {
            (Some((_, how)), _) => bail!("the checker {how}"),
            (None, Convention::Testlib) => conventions::testlib(run, output)?,
            (None, Convention::AtCoder) => conventions::atcoder(run)?,
            (None, Convention::Kattis) => conventions::kattis(run, &scratch.join(FEEDBACK))?,
        };
        if let Some(max) = self.out_of {
            let implied = match result.verdict {
                Verdict::Accepted => Some(max),
                Verdict::Partial => None,
                _ => Some(0.0),
            };
            let earned = result.points.map(|points| points.earned).or(implied);
            result.points = earned.map(|earned| CasePoints::new(earned, Some(max)));
        }
        Ok(result)
    }
}
