//! `problem.toml`: a problem's name, limits, solution and checker.

use std::path::{self, Path};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, de};

use super::checker::Checker;
use super::outside::Convention;
use super::saved;
use super::tokens::Tokens;
use crate::process::{Limits, Program};
use crate::{CheckOptions, Problem, text};

pub(super) const FILE_NAME: &str = "problem.toml";
const VERSION: u32 = 1;
const DEFAULT_LIMITS: Limits = Limits::new(Duration::from_secs(2), 256);

/// A problem, apart from its cases.
pub(crate) struct Spec {
    pub name: String,
    pub limits: Limits,
    pub command: Option<Program>,
    pub checker: Checker,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: de::IgnoredAny,
    problem: Option<String>,
    #[serde(deserialize_with = "time_limit")]
    time_limit: Option<Duration>,
    #[serde(deserialize_with = "size_limit")]
    memory_limit: Option<u64>,
    #[serde(deserialize_with = "size_limit")]
    output_limit: Option<u64>,
    command: Option<String>,
    entry_command: Option<String>,
    checker: Option<CheckerTable>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
#[serde(expecting = r#"a [checker] table, with type = "tokens", "testlib" or "kattis""#)]
enum CheckerTable {
    Tokens {
        tolerance: Option<f64>,
        #[serde(default)]
        ignore_case: bool,
    },
    Testlib {
        command: String,
    },
    Kattis {
        command: String,
    },
}

impl Spec {
    /// The problem called `name`, with the settings of `folder`'s `problem.toml` if it has one.
    pub(super) fn load(name: &str, folder: Option<&Path>) -> Result<Self> {
        let Some(folder) = folder.filter(|folder| has_spec(folder)) else {
            return File::default().into_spec(name, Path::new("."));
        };
        let path = folder.join(FILE_NAME);
        let text = text::decode(&saved::read(&path)?);
        let spec =
            File::parse(&text).and_then(|file| file.into_spec(name, &path::absolute(folder)?));
        spec.with_context(|| path.display().to_string())
    }
}

pub(super) fn has_spec(folder: &Path) -> bool {
    folder.join(FILE_NAME).symlink_metadata().is_ok()
}

impl File {
    fn parse(text: &str) -> Result<Self> {
        // The version comes first: a later one may have keys that this one does not know.
        if let Some(version) = toml::from_str::<toml::Table>(text)?.get("version") {
            let is_known = version.as_integer() == Some(VERSION.into());
            ensure!(is_known, "this judge reads only `version = {VERSION}`");
        }
        Ok(toml::from_str(text)?)
    }

    fn into_spec(self, name: &str, folder: &Path) -> Result<Spec> {
        let (name, built_in) = self.identify(name)?;
        let mut limits = built_in.map_or(DEFAULT_LIMITS, Problem::limits);
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory_mb = self.memory_limit.unwrap_or(limits.memory_mb);
        limits.output_mb = self.output_limit.unwrap_or(limits.output_mb);
        let program = |line: String| Program::shell(&line).in_folder(folder);
        let mut checker = match (self.checker, built_in) {
            (None, Some(problem)) => Checker::BuiltIn {
                problem,
                options: CheckOptions::default(),
            },
            (None, None) => Checker::Tokens(Tokens::default()),
            (
                Some(CheckerTable::Tokens {
                    tolerance,
                    ignore_case,
                }),
                _,
            ) => {
                let is_sound = tolerance.is_none_or(|t| t.is_finite() && t >= 0.0);
                ensure!(
                    is_sound,
                    "the tolerance must be a number from 0 up, such as 1e-6"
                );
                Checker::Tokens(Tokens {
                    tolerance,
                    ignore_case,
                })
            }
            (Some(CheckerTable::Testlib { command }), _) => {
                Checker::Outside(Convention::Testlib, program(command))
            }
            (Some(CheckerTable::Kattis { command }), _) => {
                Checker::Outside(Convention::Kattis, program(command))
            }
        };
        checker.run_entries_with(self.entry_command.as_deref());
        Ok(Spec {
            name,
            limits,
            command: self.command.map(program),
            checker,
        })
    }

    /// The name to report, and the built-in problem if either the caller or the file names one.
    fn identify(&self, asked: &str) -> Result<(String, Option<Problem>)> {
        let own = self.problem.as_deref().map(str::trim);
        let own = own.filter(|name| !name.is_empty()).unwrap_or(asked);
        let built_in = |name: &str| name.to_lowercase().parse::<Problem>().ok();
        match (built_in(asked), built_in(own)) {
            (Some(asked), Some(own)) if own.name() != asked.name() => {
                bail!("these cases are for {own}, not for {asked}")
            }
            (Some(problem), _) | (_, Some(problem)) => Ok((problem.to_string(), Some(problem))),
            (None, None) => Ok((own.into(), None)),
        }
    }
}

/// Reads a time limit from the command line.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    as_seconds(text.parse().ok())
}

/// Reads a size limit from the command line.
pub(crate) fn megabytes(text: &str) -> Result<u64, &'static str> {
    as_megabytes(text.parse().ok())
}

fn as_seconds(number: Option<f64>) -> Result<Duration, &'static str> {
    let seconds = number.filter(|seconds| (0.001..=86_400.0).contains(seconds));
    let duration = seconds.map(|seconds| Duration::from_micros((seconds * 1e6).round() as u64));
    duration.ok_or("expected a number of seconds from 0.001 to 86400, such as 2 or 0.5")
}

fn as_megabytes(number: Option<f64>) -> Result<u64, &'static str> {
    let megabytes = number.filter(|size| size.fract() == 0.0 && (1.0..=1e6).contains(size));
    megabytes
        .map(|size| size as u64)
        .ok_or("expected a whole number of megabytes from 1 to 1000000, such as 256")
}

fn time_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    as_seconds(f64::deserialize(from).ok())
        .map(Some)
        .map_err(de::Error::custom)
}

fn size_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    as_megabytes(f64::deserialize(from).ok())
        .map(Some)
        .map_err(de::Error::custom)
}
