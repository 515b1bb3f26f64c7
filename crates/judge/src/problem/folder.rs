//! Finds the cases in a folder, as people keep them.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use walkdir::WalkDir;

use super::Case;
use super::toml_file::FILE_NAME;

/// In order of preference.
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "out", "sol", "a"];

/// The cases in `folder`, which may also be a single `.in` file. Having none is an error.
pub(super) fn find(folder: &Path) -> Result<Vec<Case>> {
    let kind = folder
        .metadata()
        .with_context(|| format!("cannot read {}", folder.display()))?;
    if !kind.is_dir() {
        return single(folder).map(|case| vec![case]);
    }
    let files = files_below(folder)?;
    let mut cases = pair_up(folder, &files);
    if cases.is_empty() {
        let found = files
            .first()
            .map_or(String::new(), |file| format!(", not {}", file.display()));
        bail!(
            "no cases in {}: an input is a file named NAME.in{found}",
            folder.display()
        );
    }
    warn_of_unused(folder, &files, &cases);
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
}

fn single(input: &Path) -> Result<Case> {
    ensure!(
        has_extension(input, "in"),
        "{} is neither a folder nor a NAME.in file",
        input.display()
    );
    Ok(Case {
        name: input
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        input: input.into(),
        answer: answer_beside(input),
    })
}

/// The answer file of a single input.
pub(crate) fn answer_beside(input: &Path) -> Option<PathBuf> {
    ANSWER_EXTENSIONS
        .iter()
        .flat_map(|extension| [extension.to_string(), extension.to_uppercase()])
        .map(|extension| input.with_extension(extension))
        .find(|file| file != input && file.exists())
}

/// Everything but folders and hidden files. Links are followed.
fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path() {
                // A broken link: if it is part of a case, that case will be JE.
                Some(link) if link.is_symlink() && !link.exists() => {
                    files.extend(
                        link.file_name()
                            .filter(|name| !is_hidden(name))
                            .map(|_| link.into()),
                    );
                }
                _ => bail!("cannot list {}: {error}", folder.display()),
            },
        }
    }
    Ok(files)
}

fn pair_up(folder: &Path, files: &[PathBuf]) -> Vec<Case> {
    let mut answers = HashMap::new();
    for extension in ANSWER_EXTENSIONS {
        for file in files.iter().filter(|file| has_extension(file, extension)) {
            answers.entry(file.with_extension("")).or_insert(file);
        }
    }
    let case = |input: &PathBuf| {
        let stem = input.with_extension("");
        let parts = stem.strip_prefix(folder).unwrap_or(&stem).iter();
        Case {
            name: parts.map(|part| part.to_string_lossy()).join("/"),
            input: input.clone(),
            answer: answers.get(&stem).map(|&answer| answer.clone()),
        }
    };
    files
        .iter()
        .filter(|file| has_extension(file, "in"))
        .map(case)
        .collect()
}

/// Points out files that were surely meant to count, and do not.
fn warn_of_unused(folder: &Path, files: &[PathBuf], cases: &[Case]) {
    let used: HashSet<_> = cases.iter().flat_map(|case| &case.answer).collect();
    for file in files {
        let why = if has_extension(file, "ans") && !used.contains(file) {
            "it has no .in file"
        } else if file.ends_with(FILE_NAME) && file.parent() != Some(folder) {
            "it is in a subfolder"
        } else {
            continue;
        };
        crate::report::warn(format_args!("{} is not used: {why}", file.display()));
    }
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// 1, 2, 10, folder by folder.
pub(super) fn natural_order(a: &str, b: &str) -> Ordering {
    let parts = a.split('/').zip(b.split('/'));
    let mut orders = parts.map(|(a, b)| alphanumeric_sort::compare_str(a, b));
    orders
        .find(|order| order.is_ne())
        .unwrap_or_else(|| a.cmp(b))
}
