//! The keys of `problem.toml`. Every package format is read into them too, so `problem.toml` can express
//! whatever a package can.

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_rules::CheckOptions;
use serde::{Deserialize, de};

use super::limits::{size_limit, time_limit};
use super::objective::Objective;
use super::solution::Solution;
use crate::source::{Builder, Languages};

/// Paths are relative to the problem's folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    pub version: de::IgnoredAny,
    pub problem: Option<String>,
    /// Whether to start from the package in the same folder.
    pub package: bool,
    #[serde(deserialize_with = "time_limit")]
    pub time_limit: Option<Duration>,
    pub timing: Option<Timing>,
    #[serde(deserialize_with = "size_limit")]
    pub memory_limit: Option<u64>,
    #[serde(deserialize_with = "size_limit")]
    pub output_limit: Option<u64>,
    pub command: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub objective: Option<Objective>,
    pub checker: Option<CheckerTable>,
    pub interactor: Option<CheckerTable>,
    pub build: Option<Builder>,
    pub language: Languages,
    pub group: Vec<GroupTable>,
    /// Without these, the cases are found by their names.
    pub case: Vec<CaseTable>,
    pub solution: Vec<Solution>,
    /// The keys that built-in puzzles declare.
    #[serde(skip)]
    pub options: CheckOptions,
    /// Why a package's cases cannot be used yet. Its other settings still apply to cases from elsewhere.
    #[serde(skip)]
    pub missing_cases: Option<String>,
}

/// How a time limit is derived from the times of the problem's own solutions.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Timing {
    pub factor: f64,
    /// The limit is rounded up to a multiple of this many seconds.
    pub step: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(expecting = r#"a [checker] table, with type = "tokens", "testlib" or "kattis""#)]
pub(super) struct CheckerTable {
    #[serde(rename = "type")]
    pub kind: CheckerKind,
    pub name: Option<String>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    pub command: Option<String>,
    pub source: Option<PathBuf>,
    pub language: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
    pub out_of: Option<f64>,
    #[serde(default, deserialize_with = "time_limit")]
    pub time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "size_limit")]
    pub memory_limit: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CheckerKind {
    Tokens,
    Testlib,
    Kattis,
    KattisDefault,
    Atcoder,
    BuiltIn,
}

/// Cases that earn points together. `a/b` is part of `a`, and the unnamed group is the whole problem.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GroupTable {
    pub name: String,
    /// Patterns of its cases, besides those in the folder of its name.
    pub cases: Vec<String>,
    pub points: Option<f64>,
    pub case_points: Option<f64>,
    /// What a case earns when it fails.
    pub failed_points: f64,
    pub scoring: Option<Aggregation>,
    pub pass: Pass,
    /// Whether the members after its first failure earn nothing.
    pub stop_at_failure: bool,
    /// Whether its parent group leaves it out.
    pub ignored: bool,
    /// Groups whose cases must all pass for this one to earn anything.
    pub requires: Vec<String>,
}

/// How a group's points are computed from its members' points.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Aggregation {
    Sum,
    Min,
    Max,
    Average,
}

/// Which members must pass for a group to pass. A group that does not pass earns nothing.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pass {
    #[default]
    Always,
    Any,
    All,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseTable {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub name: Option<String>,
    pub group: Option<String>,
    pub points: Option<f64>,
    #[serde(default)]
    pub args: Vec<String>,
    pub checker_args: Option<Vec<String>>,
    pub files: Option<PathBuf>,
}

impl CheckerTable {
    pub fn new(kind: CheckerKind, source: Option<PathBuf>) -> Self {
        Self {
            kind,
            source,
            name: None,
            tolerance: None,
            ignore_case: None,
            command: None,
            language: None,
            args: Vec::new(),
            out_of: None,
            time_limit: None,
            memory_limit: None,
        }
    }
}

impl Settings {
    pub fn has_kattis_interactor(&self) -> bool {
        (self.interactor.as_ref()).is_some_and(|it| it.kind == CheckerKind::Kattis)
    }

    /// The error message for a package that lists cases and does not hold their files.
    pub fn not_generated(&self, home: &Path, advice: &str) -> Option<String> {
        let files = self.case.iter();
        let mut files = files.flat_map(|case| [&case.input].into_iter().chain(&case.answer));
        let missing = files.find(|file| !home.join(file).exists())?.display();
        Some(format!(
            "its cases are not generated yet ({missing} is missing): {advice}"
        ))
    }

    /// These settings, with the package's value for each key that they leave out.
    pub fn over(self, mut package: Self) -> Self {
        fn either<T>(own: Vec<T>, other: Vec<T>) -> Vec<T> {
            if own.is_empty() { other } else { own }
        }
        // The cases' arguments were meant for the package's validator, and would hide the new one's.
        if self.interactor.is_some() || self.checker.is_some() && package.interactor.is_none() {
            (package.case.iter_mut()).for_each(|case| case.checker_args = None);
        }
        // A Kattis interactor decides the verdict alone.
        if self.has_kattis_interactor() {
            package.checker = None;
        }
        Self {
            problem: self.problem.or(package.problem),
            time_limit: (self.time_limit).or(package.time_limit.filter(|_| self.timing.is_none())),
            timing: self.timing.or(package.timing),
            memory_limit: self.memory_limit.or(package.memory_limit),
            output_limit: self.output_limit.or(package.output_limit),
            input_file: self.input_file.or(package.input_file),
            output_file: self.output_file.or(package.output_file),
            objective: self.objective.or(package.objective),
            checker: self.checker.or(package.checker),
            interactor: self.interactor.or(package.interactor),
            build: self.build.or(package.build),
            missing_cases: package.missing_cases.filter(|_| self.case.is_empty()),
            group: either(self.group, package.group),
            case: either(self.case, package.case),
            solution: either(self.solution, package.solution),
            ..self
        }
    }
}
