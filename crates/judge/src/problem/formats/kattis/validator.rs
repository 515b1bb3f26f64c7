//! Finds a package's output validator, and its arguments.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::package::{Package, Version, entries, file_name};
use super::yaml::Map;
use crate::problem::settings::{CheckerKind, CheckerTable};
use crate::warning::warn;

/// Such a file beside a validator is not a second validator.
const AUXILIARY_EXTENSIONS: [&str; 5] = ["h", "hpp", "md", "template", "txt"];

/// `is_custom` and `is_default` tell what the legacy key `validation` states, if anything.
pub(super) fn find(package: &Package, is_custom: bool, is_default: bool) -> Result<CheckerTable> {
    let default = CheckerTable::new(CheckerKind::KattisDefault, None);
    let is_needed = is_custom || package.is_interactive;
    let folders = ["output_validator", "output_validators"].map(|name| package.home.join(name));
    let Some(folder) = folders.iter().find(|it| !programs(it).is_empty()) else {
        ensure!(
            !is_needed,
            "it needs an output validator, and the package has none"
        );
        return Ok(default);
    };
    let name = file_name(folder);
    if is_default && !is_needed {
        warn(format!(
            "{name} is not used: problem.yaml has `validation: default`"
        ));
        return Ok(default);
    }
    // Its author has either forgotten the key or left the validator behind, and the verdicts would differ.
    ensure!(
        is_needed || package.version != Version::Legacy,
        "the package has {name}, but no `validation: custom` or `validation: default`"
    );
    let programs = programs(folder);
    let is_script =
        |file: &PathBuf| file.is_file() && (file.ends_with("run") || file.ends_with("build"));
    let program = match &programs[..] {
        _ if programs.iter().any(is_script) => folder,
        [only] if only.is_dir() || *folder == folders[1] => only,
        _ if *folder == folders[0] => folder,
        several => {
            let names = several.iter().map(|it| file_name(it)).join(", ");
            bail!("several output validators ({names}) are not supported")
        }
    };
    let kind = match package.version {
        Version::Final => CheckerKind::Kattis2025,
        _ => CheckerKind::Kattis,
    };
    Ok(CheckerTable::new(kind, Some(program.clone())))
}

fn programs(folder: &Path) -> Vec<PathBuf> {
    let is_program = |path: &PathBuf| match path.extension() {
        _ if path.is_dir() => !entries(path).is_empty(),
        Some(extension) => !AUXILIARY_EXTENSIONS.iter().any(|it| extension == *it),
        None => !path.ends_with("README"),
    };
    entries(folder).into_iter().filter(is_program).collect()
}

/// Takes the validator's arguments from a YAML file, under any of the names that the key has had.
pub(super) fn arguments(yaml: &mut Map) -> Result<Option<Vec<String>>> {
    let mut found = Vec::new();
    for key in [
        "validator_flags",
        "output_validator_flags",
        "output_validator_args",
    ] {
        if yaml.has_map(key) {
            let mut named = yaml.map(key)?;
            found.push(named.words("flags")?.unwrap_or_default());
            named.finish("name")?;
        }
        found.extend(yaml.words(key)?);
    }
    Ok(found.into_iter().dedup().reduce(|a, b| [a, b].concat()))
}

/// In the version 2025-09, it is an error to give the default validator the same tolerance twice.
pub(super) fn require_single_tolerances(arguments: &[String]) -> Result<()> {
    for kind in ["float_absolute_tolerance", "float_relative_tolerance"] {
        let given = arguments
            .iter()
            .filter(|it| *it == kind || *it == "float_tolerance");
        ensure!(
            given.count() < 2,
            "the default validator gets `{kind}` twice"
        );
    }
    Ok(())
}
