//! What the readers of a package's parts need to know about the whole package.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::yaml::Map;
use crate::source::Builder;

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
}

impl Package<'_> {
    /// Reads a YAML file other than `problem.yaml`, with the constants filled in.
    pub fn yaml(&self, file: &Path) -> Result<Map> {
        Map::read(file, |text| self.builder.with_constants(text))
    }
}

/// A folder's entries, in the format's order. The format ignores names that start with a dot or a dash.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let paths = all.map(|entry| entry.path());
    let is_ignored =
        |path: &PathBuf| file_name(path).starts_with(['.', '-']) || path.ends_with("__pycache__");
    let order = |path: &PathBuf| {
        if path.is_dir() {
            path.clone()
        } else {
            path.with_extension("")
        }
    };
    paths
        .filter(|path| !is_ignored(path))
        .sorted()
        .sorted_by_cached_key(order)
        .collect()
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
