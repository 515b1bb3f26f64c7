//! Checkers that are programs of their own, in testlib's convention or in Kattis's.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Mark, Ruling, Test, ending};
use crate::Verdict;
use crate::process::{self, Input, Limits, Program, Run};
use crate::source::Tool;

const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";

#[derive(Clone, Copy)]
pub(crate) enum Convention {
    /// `CHECKER input output answer`
    Testlib,
    /// `CHECKER input answer feedback_folder/ < output`
    Kattis,
}

/// A checker or an interactor.
pub(crate) struct Outside {
    pub convention: Convention,
    pub tool: Tool,
    /// These follow the files, unless a case has its own.
    pub arguments: Vec<String>,
    pub limits: Limits,
    /// The points that it gives for a full answer, if they are not the case's own.
    pub out_of: Option<f64>,
}

impl Outside {
    /// Builds it, and fails if it cannot be run.
    pub fn require_found(&self) -> Result<()> {
        Ok(self.tool.program()?.require_found()?)
    }

    /// Asks the checker about `output`. A case with no answer file shows it an empty one.
    pub(super) fn check(&self, test: &Test, output: &[u8]) -> Result<Ruling> {
        let scratch = process::scratch_folder()?;
        let call = self.call(scratch.path(), test, output)?;
        let file = scratch.path().join(OUTPUT);
        let stdin = match self.convention {
            Convention::Testlib => Input::Bytes(b""),
            Convention::Kattis => Input::File(&file),
        };
        self.ruling(&call.run(stdin, self.limits)?, scratch.path(), output)
    }

    /// Saves a case's files in `scratch`, and gives the program their paths.
    pub fn call(&self, scratch: &Path, test: &Test, output: &[u8]) -> Result<Program> {
        let save = |name: &str, bytes: &[u8]| {
            let file = scratch.join(name);
            fs::write(&file, bytes).map(|()| file)
        };
        let input: PathBuf = match test.input() {
            Input::File(file) => std::path::absolute(file)?,
            Input::Bytes(bytes) | Input::Typed(bytes) => save("input", bytes)?,
        };
        let (output, answer) = (save(OUTPUT, output)?, save("answer", &test.answer)?);
        let files = match self.convention {
            Convention::Testlib => [input, output, answer],
            Convention::Kattis => {
                fs::create_dir(scratch.join(FEEDBACK))?;
                [input, answer, scratch.join(FEEDBACK)]
            }
        };
        let arguments = test.case.checker_arguments.as_ref();
        let program = self.tool.program()?.clone().args(files);
        Ok(program.args(arguments.unwrap_or(&self.arguments)))
    }

    /// What the output file of a [call](Self::call) now holds.
    pub fn output_in(scratch: &Path) -> Result<Vec<u8>> {
        crate::saved::read(&scratch.join(OUTPUT))
    }

    /// What the end of a [call](Self::call) about `output` means. An error means that the program is at fault.
    pub fn ruling(&self, run: &Run, scratch: &Path, output: &[u8]) -> Result<Ruling> {
        let mut ruling = match (run.broken_limit(), self.convention) {
            (Some((_, how)), _) => bail!("the checker {how}"),
            (None, Convention::Testlib) => ending::testlib(run, output)?,
            (None, Convention::Kattis) => ending::kattis(run, &scratch.join(FEEDBACK))?,
        };
        if let Some(full) = self.out_of {
            let is_full = ruling.grade.verdict == Verdict::Accepted;
            let is_silent = ruling.grade.verdict == Verdict::Partial;
            let usual = (!is_silent).then_some(if is_full { full } else { 0.0 });
            let points = ruling.mark.map(|mark| mark.points).or(usual);
            ruling.mark = points.map(|points| Mark {
                points,
                out_of: Some(full),
            });
        }
        Ok(ruling)
    }
}
