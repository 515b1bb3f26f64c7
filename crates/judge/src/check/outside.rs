//! Checkers that are programs of their own, in testlib's convention or in Kattis's.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::process::{self, Input, Limits, Program, Run, last_words};
use crate::{Grade, Verdict, saved};

const LIMITS: Limits = Limits::new(Duration::from_secs(10), 2048);
const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";

/// Interpreters exit with 1 or 2 when a script is missing or broken, which to testlib means a wrong
/// answer. These are the words with which they do.
const BROKEN_SCRIPT: [&str; 11] = [
    "Traceback (most recent call last)",
    "SyntaxError: ",
    "IndentationError: ",
    ": can't open file ",
    ": cannot open ",
    ": Syntax error: ",
    ": syntax error near ",
    "Can't open perl script",
    "Exception in thread \"main\"",
    "Could not find or load main class",
    "\nNode.js v",
];

#[derive(Clone, Copy)]
pub(crate) enum Convention {
    /// `CHECKER input output answer`
    Testlib,
    /// `CHECKER input answer feedback_folder/ < output`
    Kattis,
}

pub(crate) struct Outside {
    pub convention: Convention,
    pub program: Program,
}

impl Outside {
    /// Asks the checker about `output`. A case with no answer file shows it an empty one.
    pub(super) fn check(&self, input: Input, output: &[u8], answer: &[u8]) -> Result<Grade> {
        let scratch = process::scratch_folder()?;
        let call = self.call(scratch.path(), input, output, answer)?;
        let output = scratch.path().join(OUTPUT);
        let stdin = match self.convention {
            Convention::Testlib => Input::Bytes(b""),
            Convention::Kattis => Input::File(&output),
        };
        self.grade(&call.run(stdin, LIMITS)?, scratch.path())
    }

    /// Saves a case's files in `scratch`, and gives the program their paths.
    fn call(&self, scratch: &Path, input: Input, output: &[u8], answer: &[u8]) -> Result<Program> {
        let save = |name: &str, bytes: &[u8]| {
            let file = scratch.join(name);
            fs::write(&file, bytes).map(|()| file)
        };
        let input: PathBuf = match input {
            Input::File(file) => std::path::absolute(file)?,
            Input::Bytes(bytes) | Input::Typed(bytes) => save("input", bytes)?,
        };
        let (output, answer) = (save(OUTPUT, output)?, save("answer", answer)?);
        Ok(self.program.clone().args(match self.convention {
            Convention::Testlib => [input, output, answer],
            Convention::Kattis => {
                fs::create_dir(scratch.join(FEEDBACK))?;
                [input, answer, scratch.join(FEEDBACK)]
            }
        }))
    }

    /// What the end of a [call](Self::call) means. An error means that the program is at fault.
    fn grade(&self, run: &Run, scratch: &Path) -> Result<Grade> {
        match (run.broken_limit(), self.convention) {
            (Some((_, how)), _) => bail!("the checker {how}"),
            (None, Convention::Testlib) => testlib_grade(run),
            (None, Convention::Kattis) => kattis_grade(run, &scratch.join(FEEDBACK)),
        }
    }
}

fn testlib_grade(run: &Run) -> Result<Grade> {
    let is_broken = BROKEN_SCRIPT.iter().any(|words| run.stderr.contains(words));
    let verdict = match run.exit_code() {
        Some(0) => Verdict::Accepted,
        // Wrong, badly formed, followed by more, cut short.
        Some(1 | 2 | 4 | 8) if !is_broken => Verdict::WrongAnswer,
        Some(7) => Verdict::Partial,
        _ => bail!("the checker failed: {}", run.crash().unwrap_or_default()),
    };
    Ok(Grade::new(verdict, remark(run)))
}

fn kattis_grade(run: &Run, feedback: &Path) -> Result<Grade> {
    let notes = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"].iter();
    let mut notes = notes.filter_map(|name| saved::read(&feedback.join(name)).ok());
    let note = notes.find(|note| !note.trim_ascii().is_empty());
    let note = note.map(|note| last_words(&String::from_utf8_lossy(&note)).to_owned());
    let verdict = match run.exit_code() {
        Some(42) => Verdict::Accepted,
        Some(43) => Verdict::WrongAnswer,
        _ => {
            let cause = run.crash().unwrap_or("exit code 0, not 42 or 43".into());
            bail!(
                "the checker failed: {cause}{}",
                note.map_or(String::new(), |n| format!("; {n}"))
            )
        }
    };
    Ok(Grade::new(verdict, note.unwrap_or_else(|| remark(run))))
}

/// What the checker said, on standard error or else on standard output.
fn remark(run: &Run) -> String {
    match last_words(&run.stderr) {
        "" => last_words(&String::from_utf8_lossy(&run.stdout)).into(),
        words => words.into(),
    }
}
