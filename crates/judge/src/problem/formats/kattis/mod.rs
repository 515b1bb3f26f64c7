//! Reads the Kattis, or ICPC, problem package format: its legacy, 2023-07 and 2025-09 versions.
//!
//! The specification is at <https://www.kattis.com/problem-package-format/>. Where it and its reference
//! implementation, problemtools, disagree, this follows the specification. Older names and places of keys are
//! accepted too, because real packages still have them.

mod data;
mod grading;
mod limits;
mod package;
mod submissions;
mod validator;
mod yaml;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use yaml_rust2::Yaml;

use crate::problem::objective::Objective;
use crate::problem::settings::Settings;
use crate::source::Builder;
use package::{Package, Version, entries, file_name};
use yaml::Map;

pub(super) const FILE_NAME: &str = "problem.yaml";

/// These keys affect no verdict.
const IGNORED_KEYS: &str = "name uuid version author authors credits source source_url license rights_owner \
    embargo_until embargo-until keywords allow_file_writing libraries input_validator_flags";
const SUPPORTED_TYPES: [&str; 6] = [
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];
/// The languages as problemtools runs them.
const PREFERRED_LANGUAGES: [(&str, &str); 2] = [("cpp", "cpp23"), ("python3", "pypy3")];

pub(super) fn read(home: &Path) -> Result<Settings> {
    let mut yaml = Map::read(&home.join(FILE_NAME), without_free_text)?;
    let version = match yaml.text("problem_format_version")?.as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2023-07" | "2023-07-draft" | "draft") => Version::Draft,
        Some("2025-09" | "2025-09-draft") => Version::Final,
        Some(other) => bail!("problem_format_version {other} is not supported"),
    };
    let types = types(&mut yaml)?;
    let is = |name: &str| types.iter().any(|own| own == name);
    refuse_unsupported(home, &types)?;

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
        builder: builder(home, version, &mut yaml, limits.number("code")?)?,
        validator_flags: validator::arguments(&mut yaml)?.unwrap_or_default(),
        grading_defaults: grading::defaults(grading).context("`grading`")?,
    };
    yaml.finish(IGNORED_KEYS)?;

    let mut validator = validator::find(&package, is("custom"), is("default"))?;
    let mut settings = limits::read(&package, limits, &mut validator).context("`limits`")?;
    validator.args = data::read(&package, validator.source.is_some(), &mut settings)?;
    *match package.is_interactive {
        true => &mut settings.interactor,
        false => &mut settings.checker,
    } = Some(validator);
    settings.solution = submissions::read(&package).context("submissions/submissions.yaml")?;
    settings.objective = objective.filter(|_| package.is_scored);
    settings.build = Some(package.builder);
    Ok(settings)
}

/// Blanks a line such as `name: Game Sort: Part 1`, which is not valid YAML but affects no verdict.
fn without_free_text(text: &str) -> String {
    let blanked = |line: &str| {
        let (key, value) = line.split_once(": ")?;
        let is_plain = value.trim_start().starts_with(char::is_alphanumeric);
        (is_plain && IGNORED_KEYS.split_whitespace().contains(key)).then(|| format!("{key}: text"))
    };
    text.lines()
        .map(|line| blanked(line).unwrap_or(line.into()))
        .join("\n")
}

/// The words of `type` and `validation`. Early drafts of 2023-07 have a map of switches for the latter.
fn types(yaml: &mut Map) -> Result<Vec<String>> {
    let mut types = yaml.words("type")?.unwrap_or_default();
    if yaml.has_map("validation") {
        let switches = yaml.map("validation")?.into_pairs().into_iter();
        let on = switches.filter(|(_, value)| *value != Yaml::Boolean(false));
        types.extend(on.map(|(name, _)| name.replace("scoring", "score")));
    }
    types.extend(yaml.words("validation")?.unwrap_or_default());
    Ok(types)
}

fn refuse_unsupported(home: &Path, types: &[String]) -> Result<()> {
    if let Some(name) = types
        .iter()
        .find(|it| !SUPPORTED_TYPES.contains(&it.as_str()))
    {
        bail!("{name} problems are not supported");
    }
    let mut static_validators = ["static_validator", "static_validators"].iter();
    let has_static = static_validators.any(|it| !entries(&home.join(it)).is_empty());
    ensure!(!has_static, "static validators are not supported");
    for key in ["special_run", "special_compare", "special_compare_args"] {
        let is_absent = package::domjudge_value(home, key).is_none();
        ensure!(
            is_absent,
            "`{key}` in domjudge-problem.ini is not supported"
        );
    }
    Ok(())
}

fn builder(
    home: &Path,
    version: Version,
    yaml: &mut Map,
    code_limit: Option<f64>,
) -> Result<Builder> {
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
        prefer: PREFERRED_LANGUAGES
            .map(|(name, variant)| (name.into(), variant.into()))
            .into(),
        own_folder: version == Version::Final,
        portable_names: true,
        ..Builder::default()
    })
}
