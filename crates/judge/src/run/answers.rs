//! Answers from a model solution.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use judge_runner::{Limits, Program, Run};

use crate::check::PreparedCase;
use crate::problem::{Case, Checker, Problem};

/// The limits for a generator or a model solution, which may be a brute force.
pub(crate) fn generous_limits(mut limits: Limits) -> Limits {
    limits.time = limits.time.max(Duration::from_secs(60));
    limits.memory_mb = limits.memory_mb.max(4096);
    limits.output_mb = limits.output_mb.max(256);
    limits
}

impl Problem {
    /// The answer of `model` to a case. A failure is an error, and so is an answer that the checker rejects.
    pub fn model_answer(&self, case: &Case, model: &Program, limits: Limits) -> Result<Vec<u8>> {
        let case = Case {
            answer: None,
            ..case.clone()
        };
        case.require_plain_files()?;
        let is_compared = matches!(self.checker, Checker::Tokens(_));
        let checker = if is_compared {
            &Checker::None
        } else {
            &self.checker
        };
        let mut prepared = PreparedCase::new(checker, &case)?;
        let model = model.clone().args(&case.arguments);
        let (run, unwritten) =
            Run::with_retry(|| self.files(&case).run(&model, prepared.input(), limits))?;
        if let (None, Some(why)) = (run.failure(), unwritten) {
            bail!(why);
        }
        prepared.answer.clone_from(&run.stdout);
        let result = prepared.check_run(&run, &model)?;
        ensure!(result.is_valid(), "{} {}", result.verdict, result.message);
        Ok(run.stdout)
    }
}

/// Replaces `file` in one step, so that an interrupt leaves no half of an answer.
pub(crate) fn write(file: &Path, answer: &[u8]) -> Result<()> {
    let attempt = || {
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder)?;
        let workshop = tempfile::tempdir_in(folder)?;
        let draft = workshop.path().join(".draft");
        fs::write(&draft, answer)?;
        fs::rename(draft, file)
    };
    attempt().with_context(|| format!("cannot write {}", file.display()))
}
