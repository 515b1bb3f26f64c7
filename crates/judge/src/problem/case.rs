//! One case of a problem.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};

/// An input file, its answer file if it has one, and the settings that apply to this case alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// The solution's command-line arguments.
    pub arguments: Vec<String>,
    /// These replace the checker's own arguments.
    pub checker_arguments: Option<Vec<String>>,
    /// A folder whose files the solution finds in its working folder.
    pub files: Option<PathBuf>,
    /// If this is `None`, the group follows from the case's name.
    pub group: Option<String>,
    /// The points for a perfect answer, in a problem that has groups. They are infinite if there is no maximum.
    pub max_points: Option<f64>,
    /// The points for an accepted answer to which an external checker gives none.
    pub default_points: Option<f64>,
    /// Whether it is in a pass-fail group, where a checker may not give points.
    pub is_pass_fail: bool,
}

impl Case {
    pub fn new(name: impl Into<String>, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self {
            name: name.into(),
            input,
            answer,
            ..Self::default()
        }
    }

    /// Whether `pattern`, a name or a glob on the command line, selects this case or a folder that holds it.
    pub fn is_picked_by(&self, pattern: &str) -> bool {
        let pattern = pattern.trim_end_matches('/');
        let glob = Pattern::new(pattern).ok();
        let matches = |name: &str| {
            name == pattern
                || pattern.strip_suffix(".in") == Some(name)
                || glob.as_ref().is_some_and(|glob| glob.matches(name))
        };
        let last_part = self.name.rsplit('/').take(1);
        let mut names = self_and_folders(&self.name).chain(last_part);
        names.any(matches) || self.group.as_deref() == Some(pattern)
    }

    /// Fails unless the files are regular ones, because reading a pipe or a device could block for ever.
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

/// For `a/b/c`, this yields `a/b/c`, `a/b` and `a`.
pub(super) fn self_and_folders(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0))
}

/// Whether a pattern from a problem's files matches `name` or a folder that holds it. `*` stops at a `/`.
pub(super) fn is_within(name: &str, pattern: &str) -> bool {
    let options = MatchOptions {
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    let pattern = pattern.trim_end_matches('/');
    let glob = Pattern::new(pattern).ok();
    let matches = |name| (glob.as_ref()).is_some_and(|glob| glob.matches_with(name, options));
    self_and_folders(name).any(|name| name == pattern || matches(name))
}
