//! A problem, whichever format it came from.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_runner::{Limits, Program};

use super::case::Case;
use super::checker::{Checker, External};
use super::groups::Groups;
use super::objective::Objective;
use super::settings::Timing;
use super::solution::Solution;
use crate::source::Builder;

/// Everything needed to judge a solution.
pub(crate) struct Problem {
    pub name: String,
    pub limits: Limits,
    /// Whether the output limit is only a default, which grows to fit a large answer.
    pub output_limit_grows: bool,
    /// This is set until the time limit has been derived from the times of `solutions`.
    pub timing: Option<Timing>,
    /// The solution that `problem.toml` names.
    pub command: Option<Program>,
    /// The files that a solution uses in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// With this, the checker's number is a case's score, and every valid answer is accepted.
    pub objective: Option<Objective>,
    /// Whether solutions run in the real working folder, and not each in a private one.
    pub shares_working_folder: bool,
    pub checker: Checker,
    pub interactor: Option<External>,
    pub builder: Arc<Builder>,
    /// The cases to judge, in order.
    pub cases: Vec<Case>,
    /// The cases that the user did not select.
    pub(super) other_cases: Vec<Case>,
    /// Whether `cases` came from elsewhere, in place of the problem's own.
    pub(super) cases_are_foreign: bool,
    /// This is `None` in a problem without points.
    pub groups: Option<Groups>,
    /// The problem's own solutions, right and wrong.
    pub solutions: Vec<Solution>,
}

impl Problem {
    /// A problem with the default limits, the `tokens` checker and no cases.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            limits: Limits::new(Duration::from_secs(2), 256),
            output_limit_grows: true,
            timing: None,
            command: None,
            input_file: None,
            output_file: None,
            objective: None,
            shares_working_folder: false,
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

    /// All of the problem's own cases, whether or not they are selected.
    pub fn own_cases(&self) -> impl Iterator<Item = &Case> + Clone {
        let picked = self.cases.iter().filter(|_| !self.cases_are_foreign);
        picked.chain(&self.other_cases)
    }

    /// Every case that was loaded: the selected ones, and the rest of the problem's own.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(&self.other_cases)
    }

    /// The limits for one case. A default output limit is at least twice the size of the answer.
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
        let interactor = self.interactor.iter().try_for_each(External::require_found);
        interactor.context("the interactor")
    }

    pub(super) fn keep_cases(&mut self, is_kept: impl Fn(&Case) -> bool) {
        let others = self.cases.extract_if(.., |case| !is_kept(case));
        (self.other_cases).extend(others.filter(|_| !self.cases_are_foreign));
    }
}

/// Keeps the cases that match one of `patterns`, and drops the problems that then have none.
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
