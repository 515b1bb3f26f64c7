//! What the readers of a package's parts need to know about the whole package.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::yaml::Map;
use crate::saved::read_text;
use crate::source::{Builder, is_portable_name};
use crate::warning::warn;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    Legacy,
    Draft,
    Final,
}

pub(super) struct Package<'a> {
    pub home: &'a Path,
    pub version: Version,
    pub is_scored: bool,
    pub is_interactive: bool,
    /// Whether the validator reports each case's score.
    pub validator_scores: bool,
    /// Whether a lower score is better, so that the top of the range is not a maximum to reach.
    pub is_minimised: bool,
    pub builder: Builder,
    /// The validator's arguments from `problem.yaml`, which come before any others.
    pub validator_flags: Vec<String>,
    /// The keys of `testdata.yaml` that `problem.yaml` has, as in the format's earliest versions.
    pub grading_defaults: Map,
}

impl Package<'_> {
    /// Reads a YAML file other than `problem.yaml`, with the constants filled in.
    pub fn yaml(&self, file: &Path) -> Result<Map> {
        Map::read(file, |text| self.builder.with_constants(text))
    }
}

/// A value in DOMjudge's file of settings.
pub(super) fn domjudge_value(home: &Path, key: &str) -> Option<String> {
    let text = read_text(&home.join("domjudge-problem.ini")).ok()?;
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = pairs.find(|(own, _)| own.trim().eq_ignore_ascii_case(key))?;
    Some(value.trim().replace(['\'', '"'], "")).filter(|value| !value.is_empty())
}

/// A folder's entries, in the format's order. The format treats one with an invalid name as absent.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let is_valid = |path: &PathBuf| has_valid_name(path) && !path.ends_with("__pycache__");
    let base_name = |path: &PathBuf| match path.is_dir() {
        true => path.clone(),
        false => path.with_extension(""),
    };
    listing(folder)
        .filter(is_valid)
        .sorted_by_cached_key(base_name)
        .collect()
}

/// Warns about the entries that look like cases or submissions, and that the format ignores for their names.
pub(super) fn warn_of_invalid_names(folder: &Path, is_meant: impl Fn(&Path) -> bool) {
    for path in listing(folder).filter(|it| !has_valid_name(it) && is_meant(it)) {
        let name = file_name(&path);
        if !name.starts_with('.') && !name.ends_with('~') {
            let why = "the format allows only letters, digits and `_.-` in a name";
            warn(format!("{} is not used: {why}", path.display()));
        }
    }
}

fn listing(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).sorted()
}

fn has_valid_name(path: &Path) -> bool {
    path.file_name().is_some_and(is_portable_name)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
