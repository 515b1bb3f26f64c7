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
    /// Whether standard error counts towards the output limit.
    pub output_includes_stderr: Option<bool>,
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
    pub missing: Option<Missing>,
}

/// What a package lacks, with the error message.
pub(super) enum Missing {
    Inputs(String),
    /// Every input is there, so `judge answers` can write the rest.
    Answers(String),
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
    #[serde(default, deserialize_with = "size_limit")]
    pub output_limit: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CheckerKind {
    Tokens,
    Testlib,
    Kattis,
    #[serde(rename = "kattis-2025")]
    Kattis2025,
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
    /// What an accepted case earns when an external checker gives it no points.
    pub default_points: Option<f64>,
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
#[serde(rename_all = "kebab-case")]
pub(super) enum Aggregation {
    Sum,
    Min,
    Max,
    Average,
    /// The group earns all of its points if every case passes, and otherwise none.
    PassFail,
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
            output_limit: None,
        }
    }
}

impl Settings {
    pub fn has_kattis_interactor(&self) -> bool {
        (self.interactor.as_ref())
            .is_some_and(|it| matches!(it.kind, CheckerKind::Kattis | CheckerKind::Kattis2025))
    }

    /// Sets `missing` if the package in `home` lists files that it does not hold.
    pub fn note_missing_files(&mut self, home: &Path, advice: &str) {
        let is_missing = |file: &&PathBuf| !home.join(file).exists();
        let input = self.case.iter().map(|case| &case.input).find(is_missing);
        let answer = || self.case.iter().flat_map(|it| &it.answer).find(is_missing);
        self.missing = input.or_else(answer).map(|file| {
            let file = file.display();
            match input {
                Some(_) => Missing::Inputs(format!(
                    "its cases are not generated yet ({file} is missing): {advice}"
                )),
                None => Missing::Answers(format!(
                    "its answers are not generated yet ({file} is missing): {advice}, or use `judge answers`"
                )),
            }
        });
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
            output_includes_stderr: self
                .output_includes_stderr
                .or(package.output_includes_stderr),
            input_file: self.input_file.or(package.input_file),
            output_file: self.output_file.or(package.output_file),
            objective: self.objective.or(package.objective),
            checker: self.checker.or(package.checker),
            interactor: self.interactor.or(package.interactor),
            build: self.build.or(package.build),
            missing: package.missing.filter(|_| self.case.is_empty()),
            group: either(self.group, package.group),
            case: either(self.case, package.case),
            solution: either(self.solution, package.solution),
            ..self
        }
    }
}
