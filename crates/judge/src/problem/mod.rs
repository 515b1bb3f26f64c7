//! The one model of a problem. Each layout or format is a file here that reads into it.

mod folder;
mod library;
pub(crate) mod limits;
mod toml_file;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::check::Checker;
use crate::process::{Limits, Program};

pub(crate) use folder::answer_beside;
pub(crate) use library::Library;

/// Everything needed to judge a solution.
pub(crate) struct Problem {
    pub name: String,
    pub limits: Limits,
    /// The solution that `problem.toml` names.
    pub command: Option<Program>,
    pub checker: Checker,
    /// In natural order.
    pub cases: Vec<Case>,
}

impl Problem {
    /// The usual limits, a comparison word by word, and no cases yet.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            limits: Limits::new(Duration::from_secs(2), 256),
            command: None,
            checker: Checker::Tokens(Default::default()),
            cases: Vec::new(),
        }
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
    problems.retain_mut(|Problem { cases, .. }| {
        cases.retain(|case| patterns.is_empty() || is_picked(case));
        !cases.is_empty()
    });
    Ok(())
}

/// An input file, and its answer file if it has one.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// The input's path within the folder, without `.in`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Case {
    /// Whether `pattern`, a name or a glob, picks this case or a folder that holds it.
    pub fn is_picked_by(&self, pattern: &str) -> bool {
        let pattern = pattern.trim_end_matches('/');
        let glob = glob::Pattern::new(pattern).ok();
        let matches = |name: &str| {
            name == pattern
                || pattern.strip_suffix(".in") == Some(name)
                || glob.as_ref().is_some_and(|glob| glob.matches(name))
        };
        let folders = self
            .name
            .match_indices('/')
            .map(|(end, _)| &self.name[..end]);
        let last_part = self.name.rsplit('/').take(1);
        folders
            .chain(last_part)
            .chain([&self.name[..]])
            .any(matches)
    }

    /// Reading a pipe or a device could take for ever.
    pub fn require_plain_files(&self) -> Result<()> {
        for file in self.answer.iter().chain([&self.input]) {
            let kind = file
                .metadata()
                .with_context(|| format!("cannot read {}", file.display()))?;
            ensure!(kind.is_file(), "{} is not a regular file", file.display());
        }
        Ok(())
    }
}
