//! `problem.toml`: a problem's name, limits, solution and checker.

use std::path::{self, Path};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de};
use toml::de::{DeTable, Deserializer};

use super::Problem;
use super::limits::{size_limit, time_limit};
use crate::check::{Checker, Convention, Outside, Tokens};
use crate::process::Program;
use crate::{CheckOptions, Puzzle, saved, text};

pub(super) const FILE_NAME: &str = "problem.toml";
const VERSION: u32 = 1;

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
    /// The keys that built-in puzzles declare.
    #[serde(skip)]
    options: CheckOptions,
    checker: Option<CheckerTable>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
#[serde(expecting = r#"a [checker] table, with type = "tokens", "testlib" or "kattis""#)]
enum CheckerTable {
    Tokens(Tokens),
    Testlib { command: String },
    Kattis { command: String },
}

/// The problem called `name`, with the settings of `folder`'s `problem.toml` if it has one.
pub(super) fn load(name: &str, folder: Option<&Path>) -> Result<Problem> {
    let Some(folder) = folder.filter(|folder| has_spec(folder)) else {
        return File::default().into_problem(name, Path::new("."));
    };
    let path = folder.join(FILE_NAME);
    let file = File::parse(&text::decode(&saved::read(&path)?));
    let problem = file.and_then(|file| file.into_problem(name, &path::absolute(folder)?));
    problem.with_context(|| path.display().to_string())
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
        let (mut table, mut options) = (DeTable::parse(text)?, CheckOptions::default());
        for setting in Puzzle::all_settings() {
            let key = setting.key;
            if let Some(value) = table.get_mut().remove(key) {
                let value = value.get_ref().as_str();
                options.set(
                    setting,
                    value.with_context(|| format!("{key} must be a string"))?,
                );
            }
        }
        let file = Self::deserialize(Deserializer::from(table)).map_err(|mut error| {
            error.set_input(Some(text));
            error
        })?;
        Ok(Self { options, ..file })
    }

    fn into_problem(self, name: &str, folder: &Path) -> Result<Problem> {
        let (name, puzzle) = self.identify(name)?;
        let mut problem = Problem::new(&name);
        if let Some(puzzle) = puzzle {
            problem.limits = puzzle.limits();
            problem.checker = Checker::BuiltIn(puzzle, self.options);
        }
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory_mb = self.memory_limit.unwrap_or(limits.memory_mb);
        limits.output_mb = self.output_limit.unwrap_or(limits.output_mb);
        problem.command = self
            .command
            .map(|line| Program::shell(&line).in_folder(folder));
        if let Some(table) = self.checker {
            problem.checker = table.into_checker(folder)?;
        }
        Ok(problem)
    }

    /// The name to report, and the built-in problem if either the caller or the file names one.
    fn identify(&self, asked: &str) -> Result<(String, Option<Puzzle>)> {
        let own = self.problem.as_deref().map(str::trim);
        let own = own.filter(|name| !name.is_empty()).unwrap_or(asked);
        let built_in = |name: &str| name.to_lowercase().parse::<Puzzle>().ok();
        match (built_in(asked), built_in(own)) {
            (Some(asked), Some(own)) if own.name() != asked.name() => {
                bail!("these cases are for {own}, not for {asked}")
            }
            (Some(problem), _) | (_, Some(problem)) => Ok((problem.to_string(), Some(problem))),
            (None, None) => Ok((own.into(), None)),
        }
    }
}

impl CheckerTable {
    fn into_checker(self, folder: &Path) -> Result<Checker> {
        let (convention, command) = match self {
            Self::Testlib { command } => (Convention::Testlib, command),
            Self::Kattis { command } => (Convention::Kattis, command),
            Self::Tokens(tokens) => {
                let is_sound = tokens.tolerance.is_none_or(|t| t.is_finite() && t >= 0.0);
                ensure!(
                    is_sound,
                    "the tolerance must be a number from 0 up, such as 1e-6"
                );
                return Ok(Checker::Tokens(tokens));
            }
        };
        let program = Program::shell(&command).in_folder(folder);
        Ok(Checker::Outside(Outside {
            convention,
            program,
        }))
    }
}
