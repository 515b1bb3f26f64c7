//! A problem's own solutions, and the verdicts that each is expected to get.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judge_rules::Verdict::{self, *};
use serde::{Deserialize, Deserializer, de};

use super::case::{Case, is_within};
use crate::source::Source;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Solution {
    #[serde(default)]
    pub name: String,
    pub(super) source: PathBuf,
    #[serde(default)]
    pub(super) with: Vec<PathBuf>,
    pub(super) language: Option<String>,
    pub(super) entry: Option<String>,
    /// This is short for: this verdict on some case, and `AC` on all the others.
    #[serde(default, deserialize_with = "verdict")]
    pub(super) verdict: Option<Verdict>,
    /// All must hold. A solution without any is not run.
    #[serde(default)]
    pub expect: Vec<Expectation>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Expectation {
    /// Patterns of the cases or groups that it applies to. If this is empty, it applies to all.
    pub cases: Vec<String>,
    /// Every case gets one of these. If this is empty, any verdict but `JE` is permitted.
    #[serde(deserialize_with = "verdicts")]
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these, unless this is empty.
    #[serde(deserialize_with = "verdicts")]
    pub required: Vec<Verdict>,
    /// Whether judging ends at the first required verdict, as it does in a contest.
    pub stop_when_met: bool,
    /// The minimum and the maximum points.
    pub points: Option<[f64; 2]>,
    /// Whether it passes as a whole, with less than full points.
    pub partial: bool,
    /// Text that the checker's message must contain on some case.
    pub message: Option<String>,
    /// Whether these cases' times count towards a derived time limit.
    pub timed: bool,
}

impl Solution {
    pub fn source(&self) -> Source {
        Source {
            path: self.source.clone(),
            with: self.with.clone(),
            language: self.language.clone(),
            entry: self.entry.clone(),
        }
    }

    /// Expands the short forms, and resolves the paths against `home`.
    pub(super) fn resolve(&mut self, home: &Path) -> Result<()> {
        if self.name.is_empty() {
            self.name = self.source.to_string_lossy().into();
        }
        for file in self.with.iter_mut().chain([&mut self.source]) {
            *file = home.join(&file);
        }
        self.expect.extend(self.verdict.take().map(|verdict| {
            let mut expectation = Expectation::of(&[verdict], &[verdict]);
            expectation.timed = verdict == Accepted;
            expectation
        }));
        let mut ranges = self.expect.iter().filter_map(|it| it.points);
        let is_valid = ranges.all(|[min, max]| min <= max);
        ensure!(is_valid, "{}: points are [minimum, maximum]", self.name);
        Ok(())
    }
}

impl Expectation {
    pub const FAILURES: [Verdict; 5] = [
        WrongAnswer,
        TimeLimit,
        MemoryLimit,
        OutputLimit,
        RuntimeError,
    ];

    /// An expectation on all cases. `AC` is always permitted.
    pub(super) fn of(permitted: &[Verdict], required: &[Verdict]) -> Self {
        Self {
            permitted: [&[Accepted], permitted].concat(),
            required: required.into(),
            ..Self::default()
        }
    }

    pub fn is_about(&self, case: &Case) -> bool {
        let matches = |name| self.cases.iter().any(|pattern| is_within(name, pattern));
        self.cases.is_empty() || case.group.iter().chain([&case.name]).any(|it| matches(it))
    }

    /// Whether its `points` apply to the group of this name. The whole problem has the empty name.
    pub fn is_about_total(&self, name: &str) -> bool {
        if name.is_empty() {
            return self.cases.is_empty();
        }
        let is_level = |pattern: &str| pattern.split('/').count() == name.split('/').count();
        (self.cases.iter()).any(|it| is_level(it) && is_within(name, it))
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.contains(&verdict) || self.permitted.is_empty() && verdict != JudgeError
    }
}

fn parse<E: de::Error>(code: &str) -> Result<Verdict, E> {
    let mut all = [Accepted, Partial, JudgeError]
        .into_iter()
        .chain(Expectation::FAILURES);
    (all.find(|verdict| verdict.code() == code))
        .ok_or_else(|| E::custom("expected AC, PC, WA, TLE, MLE, OLE, RE or JE"))
}

fn verdict<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Verdict>, D::Error> {
    parse(&String::deserialize(from)?).map(Some)
}

fn verdicts<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Verdict>, D::Error> {
    let codes = Vec::<String>::deserialize(from)?;
    codes.iter().map(|code| parse(code)).collect()
}
