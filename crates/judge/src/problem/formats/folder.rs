//! Finds the cases in a plain folder, whichever way they are named.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use walkdir::WalkDir;

use super::detect;
use super::naming::{self, InputKind};
use super::pairing::{self, Pairing};
use crate::problem::case::Case;
use crate::warning::warn;

const WARNINGS_SHOWN: usize = 10;

/// The cases in `folder`, which may also be a single input. Having none is an error.
pub(super) fn find(folder: &Path) -> Result<Vec<Case>> {
    let shown = folder.display();
    let kind = (folder.metadata()).with_context(|| format!("cannot read {shown}"))?;
    if !kind.is_dir() {
        if naming::input_kind(folder) == InputKind::Other {
            bail!("{shown} is neither a folder, a zip nor an input such as NAME.in");
        }
        let name = naming::case_name(Path::new(folder.file_name().unwrap_or_default()));
        return Ok(vec![Case::new(
            name,
            folder.into(),
            pairing::answer_beside(folder),
        )]);
    }
    let files = files_below(folder)?;
    let Pairing {
        pairs,
        used,
        warnings,
    } = pairing::pair_up(folder, &files);
    if pairs.is_empty() {
        let found = files
            .first()
            .map(|file| format!(", not {}", file.display()));
        let names = "NAME.in, in/NAME.txt or input1.txt";
        bail!(
            "no cases in {shown}: an input has a name such as {names}{}",
            found.unwrap_or_default()
        );
    }
    let unused = files.iter().filter(|file| !used.contains(*file)).sorted();
    warn_of_files(
        unused
            .filter_map(|it| why_unused(folder, it))
            .chain(warnings),
    );

    let mut names = HashSet::new();
    let case = |(input, answer): (PathBuf, Option<PathBuf>)| {
        let path = input.strip_prefix(folder).unwrap_or(&input);
        let name = Some(naming::case_name(path)).filter(|name| names.insert(name.clone()));
        Case::new(name.unwrap_or_else(|| naming::shown(path)), input, answer)
    };
    let cases = pairs.into_iter().map(case);
    Ok(cases
        .sorted_by(|a, b| natural_order(&a.name, &b.name))
        .collect())
}

/// Prints the first few of these warnings, and counts the rest.
pub(super) fn warn_of_files(mut warnings: impl Iterator<Item = String>) {
    warnings.by_ref().take(WARNINGS_SHOWN).for_each(warn);
    if let more @ 1.. = warnings.count() {
        warn(format!("and {more} more files like these"));
    }
}

/// Everything but folders and hidden files. Links are followed.
pub(super) fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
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

/// Warns about an unused file that looks as if it was meant to be used.
fn why_unused(folder: &Path, file: &Path) -> Option<String> {
    let why = match detect::is_settings_file(file) {
        true => (file.parent() != Some(folder)).then_some("it is in a subfolder"),
        false => naming::why_left_out(file).filter(|_| !pairing::is_program(file)),
    };
    Some(format!("{} is not used: {}", file.display(), why?))
}

/// Some `NAME.in` that is in `folder` itself.
pub(super) fn own_input(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten();
    let visible = entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    (visible.map(|entry| entry.path()))
        .find(|file| naming::input_kind(file) == InputKind::PlainInput && file.is_file())
}

/// Compares paths part by part, with numbers by their values: 1, 2, 10.
pub(super) fn natural_order(a: &str, b: &str) -> Ordering {
    let parts = a.split('/').zip(b.split('/'));
    let mut orders = parts.map(|(a, b)| alphanumeric_sort::compare_str(a, b));
    orders
        .find(|order| order.is_ne())
        .unwrap_or_else(|| a.cmp(b))
}
