//! Reads the Kattis, or ICPC, problem package format: its legacy, 2023-07 and 2025-09 versions.

mod data;
mod grading;
mod package;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};
use itertools::Itertools;

use crate::problem::limits::{as_megabytes, as_seconds};
use crate::problem::objective::Objective;
use crate::problem::settings::{CheckerKind, CheckerTable, Settings, Timing};
use crate::saved::read_text;
use crate::source::Builder;
use package::{Package, Version, entries, file_name};
use yaml::Map;

pub(super) const FILE_NAME: &str = "problem.yaml";

/// These keys affect no verdict.
const DESCRIPTIONS: &str = "name uuid version author credits source source_url license rights_owner \
    embargo_until embargo-until keywords allow_file_writing";
/// These limits are ignored: the judge is more generous, or they concern only the package's quality.
const IGNORED_LIMITS: &str =
    "time_safety_margin compilation_time compilation_memory validation_output";
/// The format's "typical system default".
const MEMORY_MB: u64 = 2048;

pub(super) fn read(home: &Path) -> Result<Settings> {
    let mut yaml = Map::read(&home.join(FILE_NAME), str::to_owned)?;
    let version = match yaml.text("problem_format_version")?.as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2023-07" | "2023-07-draft") => Version::Draft,
        Some("2025-09" | "2025-09-draft") => Version::Final,
        Some(other) => bail!("problem_format_version {other} is not supported"),
    };
    let mut kinds = yaml.words("type")?.unwrap_or_default();
    kinds.extend(yaml.words("validation")?.unwrap_or_default());
    let known = [
        "pass-fail",
        "scoring",
        "interactive",
        "default",
        "custom",
        "score",
    ];
    if let Some(kind) = kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
        bail!("{kind} problems are not supported");
    }
    let has_static = ["static_validator", "static_validators"]
        .iter()
        .any(|it| home.join(it).exists());
    ensure!(!has_static, "static validators are not supported");
    for key in ["special_run", "special_compare", "special_compare_args"] {
        let is_absent = in_domjudge_file(home, key).is_none();
        ensure!(
            is_absent,
            "`{key}` in domjudge-problem.ini is not supported"
        );
    }
    let is = |kind: &str| kinds.iter().any(|own| own == kind);

    let mut grading = yaml.map(if yaml.has("scoring") {
        "scoring"
    } else {
        "grading"
    })?;
    let mut limits = yaml.map("limits")?;
    let objective = match grading.text("objective")?.as_deref() {
        None => None,
        Some("min") => Some(Objective::Minimize),
        Some("max") => Some(Objective::Maximize),
        Some(other) => bail!("`objective` must be min or max, not {other}"),
    };
    let package = Package {
        home,
        version,
        is_scored: is("scoring"),
        is_interactive: is("interactive"),
        validator_scores: is("score"),
        is_minimised: objective == Some(Objective::Minimize),
        builder: builder(home, &mut yaml, limits.number("code")?)?,
    };
    grading
        .finish("show_test_data_groups")
        .context("`grading`")?;
    let flags = yaml.words("validator_flags")?.unwrap_or_default();
    yaml.finish(DESCRIPTIONS)?;

    let mut validator = package.validator(is("custom"))?;
    let mut settings = package.limits(limits, &mut validator).context("`limits`")?;
    validator.args = data::read(&package, &flags, validator.source.is_some(), &mut settings)?;
    *match package.is_interactive {
        true => &mut settings.interactor,
        false => &mut settings.checker,
    } = Some(validator);
    settings.solution = submissions::read(&package).context("submissions/submissions.yaml")?;
    settings.objective = objective.filter(|_| package.is_scored);
    settings.build = Some(package.builder);
    Ok(settings)
}

fn builder(home: &Path, yaml: &mut Map, code_limit: Option<f64>) -> Result<Builder> {
    let mut constants = BTreeMap::new();
    for (name, value) in yaml.map("constants")?.into_pairs() {
        let variants = match yaml::scalar(&value) {
            Some(_) => vec![("value".into(), value)],
            None => Map::from(value).with_context(|| name.clone())?.into_pairs(),
        };
        for (variant, value) in variants {
            let text =
                yaml::scalar(&value).with_context(|| format!("{name} must be text or a number"))?;
            if variant == "value" {
                constants.insert(name.clone(), text.clone());
            }
            constants.insert(format!("{name}.{variant}"), text);
        }
    }
    let mut allowed = yaml.words("languages")?.unwrap_or_default();
    allowed.retain(|language| language != "all");
    let supplied = entries(&home.join("include"))
        .into_iter()
        .filter(|it| it.is_dir());
    Ok(Builder {
        constants,
        allowed,
        supplied: supplied
            .map(|folder| (file_name(&folder), folder))
            .collect(),
        code_limit: code_limit.map(|kb| kb as u64),
        ..Builder::default()
    })
}

impl Package<'_> {
    fn validator(&self, is_custom: bool) -> Result<CheckerTable> {
        let folders = ["output_validator", "output_validators"].map(|name| self.home.join(name));
        let folder = folders.iter().find(|folder| !entries(folder).is_empty());
        let Some(folder) = folder else {
            let is_needed = is_custom || self.is_interactive;
            ensure!(
                !is_needed,
                "it needs an output validator, and the package has none"
            );
            return Ok(CheckerTable::new(CheckerKind::KattisDefault, None));
        };
        ensure!(
            is_custom || self.is_interactive || self.version != Version::Legacy,
            "the package has {}, but no `validation: custom`",
            file_name(folder)
        );
        let program = match &entries(folder)[..] {
            [only] => only.clone(),
            _ if *folder == folders[0] => folder.clone(),
            several => {
                let names = several.iter().map(|it| file_name(it)).join(", ");
                bail!("several output validators ({names}) are not supported")
            }
        };
        // A lone script is a program only together with its folder.
        let is_script =
            program.is_file() && (program.ends_with("run") || program.ends_with("build"));
        let program = if is_script { folder.clone() } else { program };
        Ok(CheckerTable::new(CheckerKind::Kattis, Some(program)))
    }

    fn limits(&self, mut limits: Map, validator: &mut CheckerTable) -> Result<Settings> {
        let mut size = |key| in_range(key, limits.number(key)?, as_megabytes);
        let (memory, output) = (size("memory")?, size("output")?);
        let validation_memory = size("validation_memory")?;
        let mut time = |key| in_range(key, limits.number(key)?, as_seconds);
        let (stated, validation_time) = (time("time_limit")?, time("validation_time")?);
        if validator.source.is_some() {
            (validator.time_limit, validator.memory_limit) = (validation_time, validation_memory);
        }
        let mut multipliers = limits.map("time_multipliers")?;
        let factor = multipliers.number("ac_to_time_limit")?;
        multipliers.finish("time_limit_to_tle")?;
        let default = if self.version == Version::Legacy {
            5.0
        } else {
            2.0
        };
        let timing = Timing {
            factor: factor
                .or(limits.number("time_multiplier")?)
                .unwrap_or(default),
            step: limits.number("time_resolution")?.unwrap_or(1.0),
        };
        limits.finish(IGNORED_LIMITS)?;
        Ok(Settings {
            time_limit: stated.map_or_else(|| self.time_limit_from_files(), |it| Ok(Some(it)))?,
            timing: Some(timing),
            memory_limit: memory.or(Some(MEMORY_MB)),
            output_limit: output,
            ..Settings::default()
        })
    }

    /// The legacy format has no key for the time limit, so problemtools and DOMjudge each have a file.
    fn time_limit_from_files(&self) -> Result<Option<Duration>> {
        let word = read_text(&self.home.join(".timelimit")).ok();
        let word = word.filter(|it| !it.trim().is_empty());
        let word = word.or_else(|| in_domjudge_file(self.home, "timelimit"));
        let number = word.map(|word| yaml::number(word.trim()).unwrap_or(0.0));
        in_range(
            "the time limit in .timelimit or domjudge-problem.ini",
            number,
            as_seconds,
        )
    }
}

fn in_domjudge_file(home: &Path, key: &str) -> Option<String> {
    let text = read_text(&home.join("domjudge-problem.ini")).ok()?;
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = pairs.find(|(own, _)| own.trim().eq_ignore_ascii_case(key))?;
    Some(value.trim().replace(['\'', '"'], "")).filter(|value| !value.is_empty())
}

fn in_range<T>(
    name: &str,
    number: Option<f64>,
    read: fn(Option<f64>) -> Result<T, &'static str>,
) -> Result<Option<T>> {
    let value = number.map(|number| read(Some(number)).map_err(Error::msg));
    value.transpose().with_context(|| name.to_owned())
}
