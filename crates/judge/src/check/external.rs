//! Runs external checkers and interactors, in the conventions of testlib, Kattis and AtCoder.

use std::fs;
use std::path::{self, Path};

use anyhow::{Result, bail};
use judge_rules::Verdict;
use judge_runner::{Input, Program, Run};

use super::conventions;
use super::result::{CasePoints, CheckResult};
use crate::problem::{Case, Convention, External};
use crate::saved;
use crate::workdir::Pool;

const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";

static SCORER_FOLDERS: Pool = Pool::new();

/// What an external checker is told about a case.
pub(super) struct CaseData<'a> {
    pub case: &'a Case,
    pub input: Input<'a>,
    /// This is empty if the case has no answer file.
    pub answer: &'a [u8],
    /// The folder that holds the solution's files, if it has one of its own.
    pub solution_folder: Option<&'a Path>,
}

impl External {
    /// Runs the checker on `output`.
    pub(super) fn check(&self, data: &CaseData, output: &[u8]) -> Result<CheckResult> {
        let scratch = judge_runner::scratch_folder()?;
        let command = self.command(scratch.path(), data, output)?;
        let file = scratch.path().join(OUTPUT);
        let stdin = match self.convention {
            Convention::Testlib | Convention::AtCoder => Input::Bytes(b""),
            Convention::Kattis | Convention::Kattis2025 => Input::File(&file),
        };
        let run = match self.convention {
            // A contest's scorer draws the answer into `vis.html`, in its working folder.
            Convention::AtCoder => {
                let real = command.folder().unwrap_or(".".as_ref());
                SCORER_FOLDERS.with_private(real, |folder| {
                    Ok(command.clone().in_folder(folder).run(stdin, self.limits)?)
                })?
            }
            _ => command.run(stdin, self.limits)?,
        };
        self.result(data.case, &run, scratch.path(), output)
    }

    /// Saves a case's files in `scratch`, and returns the program with their paths as its arguments.
    pub(super) fn command(
        &self,
        scratch: &Path,
        data: &CaseData,
        output: &[u8],
    ) -> Result<Program> {
        let save = |name: &str, bytes: &[u8]| {
            let file = scratch.join(name);
            fs::write(&file, bytes).map(|()| file)
        };
        let input = match data.input {
            Input::File(file) => path::absolute(file)?,
            Input::Bytes(bytes) | Input::Typed(bytes) => save("input", bytes)?,
        };
        let (output, answer) = (save(OUTPUT, output)?, save("answer", data.answer)?);
        let files = match self.convention {
            Convention::Testlib => vec![input, output, answer],
            Convention::AtCoder => vec![input, output],
            Convention::Kattis | Convention::Kattis2025 => {
                fs::create_dir(scratch.join(FEEDBACK))?;
                vec![input, answer, scratch.join(FEEDBACK)]
            }
        };
        let arguments = data.case.checker_arguments.as_ref();
        let program = self.tool.program()?.clone().args(files);
        let program = program.args(arguments.unwrap_or(&self.arguments));
        Ok(match self.convention {
            Convention::Kattis2025 => program.in_folder(data.solution_folder.unwrap_or(scratch)),
            _ => program,
        })
    }

    /// What a testlib interactor has written to its output file in `scratch`.
    pub fn output_in(scratch: &Path) -> Result<Vec<u8>> {
        saved::read(&scratch.join(OUTPUT))
    }

    /// Interprets a finished run of this program. An error means that the program itself is at fault.
    pub fn result(
        &self,
        case: &Case,
        run: &Run,
        scratch: &Path,
        output: &[u8],
    ) -> Result<CheckResult> {
        let feedback = scratch.join(FEEDBACK);
        let mut result = match (run.exceeded_limit(), self.convention) {
            (Some((_, how)), _) => bail!("the checker {how}"),
            (None, Convention::Testlib) => conventions::testlib(run, output)?,
            (None, Convention::Kattis) => conventions::kattis(run, &feedback, case)?,
            (None, Convention::Kattis2025) => conventions::kattis_2025(run, &feedback, case)?,
            (None, Convention::AtCoder) => conventions::atcoder(run)?,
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
        if result.is_accepted() && result.points.is_none() {
            result.points = (case.default_points).map(|earned| CasePoints::new(earned, None));
        }
        Ok(result)
    }
}
