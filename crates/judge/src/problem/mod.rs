//! The one model of a problem. Each layout or format is read into it by a file in `formats`.

mod assemble;
mod case;
mod formats;
mod groups;
mod library;
pub(crate) mod limits;
mod settings;
mod solution;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::check::{Checker, Outside};
use crate::process::{Limits, Program};
use crate::source::{Builder, Role, Source};

pub(crate) use case::Case;
pub(crate) use formats::naming::answer_beside;
pub(crate) use formats::zip::is_zip;
pub(crate) use groups::{Earned, Groups, Total};
pub(crate) use library::Library;
pub(crate) use settings::Timing;
pub(crate) use solution::{Expectation, Solution};

/// Everything needed to judge a solution.
pub(crate) struct Problem {
    pub name: String,
    pub limits: Limits,
    /// Whether nobody set the output limit, so that it may grow with the answer.
    pub output_limit_grows: bool,
    /// Set while the time limit is yet to be worked out from `solutions`.
    pub timing: Option<Timing>,
    /// The solution that `problem.toml` names.
    pub command: Option<Program>,
    /// The files that a solution uses in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub checker: Checker,
    pub interactor: Option<Outside>,
    pub builder: Arc<Builder>,
    /// The cases to judge, in order.
    pub cases: Vec<Case>,
    /// The cases that the user did not pick.
    other_cases: Vec<Case>,
    /// Whether `cases` came from elsewhere, in place of the problem's own.
    cases_are_foreign: bool,
    /// Only in a problem that has points.
    pub groups: Option<Groups>,
    /// The problem's own solutions, right and wrong.
    pub solutions: Vec<Solution>,
}

impl Problem {
    /// The usual limits, a comparison word by word, and no cases yet.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            limits: Limits::new(Duration::from_secs(2), 256),
            output_limit_grows: true,
            timing: None,
            command: None,
            input_file: None,
            output_file: None,
            checker: Checker::Tokens(Default::default()),
            interactor: None,
            builder: Arc::default(),
            cases: Vec::new(),
            other_cases: Vec::new(),
            cases_are_foreign: false,
            groups: None,
            solutions: Vec::new(),
        }
    }

    /// The whole problem's cases, whichever are to be judged.
    pub fn own_cases(&self) -> impl Iterator<Item = &Case> + Clone {
        let picked = self.cases.iter().filter(|_| !self.cases_are_foreign);
        picked.chain(&self.other_cases)
    }

    /// A default output limit leaves room for twice the answer.
    pub fn limits_for(&self, case: &Case) -> Limits {
        let mut limits = self.limits;
        let answer = case.answer.as_ref().filter(|_| self.output_limit_grows);
        if let Some(answer) = answer.and_then(|file| file.metadata().ok()) {
            limits.output_mb = limits.output_mb.max((2 * answer.len()).div_ceil(1 << 20));
        }
        limits
    }

    /// Builds the checker and the interactor, and fails if one of them cannot be run.
    pub fn require_tools(&self) -> Result<()> {
        self.checker.require_found()?;
        let interactor = self.interactor.iter().try_for_each(Outside::require_found);
        interactor.context("the interactor")
    }

    /// Builds a user's solution from its source file or folder.
    pub fn build_solution(&self, path: &Path) -> Result<Program> {
        (self.builder).build(
            &Source::new(path),
            Role::UsersSolution,
            self.limits.memory_mb,
        )
    }

    fn keep_cases(&mut self, is_kept: impl Fn(&Case) -> bool) {
        let others = self.cases.extract_if(.., |case| !is_kept(case));
        (self.other_cases).extend(others.filter(|_| !self.cases_are_foreign));
    }
}

/// Keeps the cases that one of `patterns` picks, and the problems that then have any.
pub(crate) fn pick_cases(problems: &mut Vec<Problem>, patterns: &[String]) -> Result<()> {
    for pattern in patterns {
        let mut cases = problems.iter().flat_map(|problem| &problem.cases);
        let is_known = cases.any(|case| case.is_picked_by(pattern));
        ensure!(is_known, "no case is named `{pattern}`");
    }
    let is_picked = |case: &Case| patterns.iter().any(|pattern| case.is_picked_by(pattern));
    problems.retain_mut(|problem| {
        problem.keep_cases(|case| patterns.is_empty() || is_picked(case));
        !problem.cases.is_empty()
    });
    Ok(())
}
