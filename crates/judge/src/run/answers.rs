//! Answers from a model solution.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressIterator;
use judge_runner::{Limits, Program, Run};

use crate::backup;
use crate::check::PreparedCase;
use crate::output;
use crate::problem::{Case, Checker, Problem};
use crate::warning::warn;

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
        case.restore()?;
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
            Run::with_retry(|| self.run_once(&case, &model, prepared.input(), limits))?;
        if let (None, Some(why)) = (run.failure(), unwritten) {
            bail!(why);
        }
        prepared.answer.clone_from(&run.stdout);
        let result = prepared.check_run(&run, &model)?;
        ensure!(result.is_valid(), "{} {}", result.verdict, result.message);
        Ok(run.stdout)
    }
}

/// The hint for a model or a reference whose every answer is empty.
pub(crate) const SILENCE: &str =
    "prints nothing on any case; if it writes a file, set `output_file` in problem.toml";

pub(crate) fn is_empty(answer: &[u8]) -> bool {
    answer.trim_ascii().is_empty()
}

/// Writes the answers of `model` to `cases`, and returns how many it wrote. It warns about each case that
/// gets none. A model that prints nothing on any of the problem's cases gives no answers.
pub(crate) fn write(problem: &Problem, cases: &[&Case], model: &Program) -> Result<usize> {
    let answer_to = |case: &Case| problem.model_answer(case, model, problem.limits);
    let (mut written, mut held_back, mut has_printed) = (0, Vec::new(), false);
    for &case in cases.iter().progress() {
        match output::require_replaceable(&case.answer_place()).and_then(|()| answer_to(case)) {
            Ok(answer) if is_empty(&answer) => held_back.push((case, answer)),
            Ok(answer) => {
                save(case, &answer)?;
                (written, has_printed) = (written + 1, true);
            }
            Err(why) => warn(format_args!("no answer for {}: {why:#}", case.name)),
        }
    }
    let mut others =
        (problem.cases.iter()).filter(|case| cases.iter().all(|it| it.name != case.name));
    let prints = |case: &Case| answer_to(case).is_ok_and(|answer| !is_empty(&answer));
    if !held_back.is_empty() && !has_printed && !others.any(prints) {
        warn(format_args!("the model {SILENCE}"));
        return Ok(0);
    }
    (held_back.iter()).try_for_each(|(case, answer)| save(case, answer))?;
    Ok(written + held_back.len())
}

fn save(case: &Case, answer: &[u8]) -> Result<()> {
    let file = case.answer_place();
    output::replace(&file, |to| to.write_all(answer))
        .with_context(|| format!("cannot write {}", file.display()))?;
    backup::protect_anew(&file)
}
