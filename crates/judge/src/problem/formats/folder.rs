//! Finds the cases in a plain folder, whichever way they are named.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use walkdir::WalkDir;

use super::detect;
use super::naming::{self, InputKind, Listings};
use crate::problem::case::Case;
use crate::warning::warn;

/// More warnings than this are only counted.
const WARNINGS_SHOWN: usize = 10;
const TOOLS: [&str; 3] = ["check", "checker", "interactor"];
/// The settings files of programming.in.th, CMS, DMOJ, Hydro, UOJ and DOMjudge.
const FOREIGN_SETTINGS: [&str; 6] = [
    "manifest.yaml",
    "task.yaml",
    "init.yml",
    "config.yaml",
    "problem.conf",
    "domjudge-problem.ini",
];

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
            naming::answer_beside(folder),
        )]);
    }
    let files = files_below(folder)?;
    let (mut cases, used, doubtful) = pair_up(folder, &files);
    if cases.is_empty() {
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
    let mut warnings = unused
        .filter_map(|it| why_unused(folder, it))
        .chain(doubtful);
    warnings.by_ref().take(WARNINGS_SHOWN).for_each(warn);
    if let more @ 1.. = warnings.count() {
        warn(format!("and {more} more files like these"));
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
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

/// The cases, every file that is part of one, and a warning for each doubtful choice.
fn pair_up(folder: &Path, files: &[PathBuf]) -> (Vec<Case>, HashSet<PathBuf>, Vec<String>) {
    let inputs = files.iter().map(|file| (naming::input_kind(file), file));
    let mut inputs = inputs.filter(|it| it.0 != InputKind::Other).collect_vec();
    inputs.sort_by_key(|&(kind, file)| (kind, file.as_os_str()));
    let clearest = inputs.first().map(|(kind, _)| *kind);
    let (mut cases, mut used, mut names) = (Vec::new(), HashSet::new(), HashSet::new());
    let (mut listings, mut warnings) = (Listings::default(), Vec::new());
    for (kind, input) in inputs {
        if used.contains(input) {
            continue;
        }
        let mut answers = listings.answers_to(input);
        // The executable `p1` must not take the answer of `p1.in`.
        answers.retain(|answer| kind == InputKind::PlainInput || !used.contains(answer));
        let needs_no_answer = Some(kind) == clearest && kind != InputKind::Possible;
        if answers.is_empty() && !needs_no_answer {
            continue;
        }
        let path = input.strip_prefix(folder).unwrap_or(input);
        // Beside real cases, `input.txt` and `output.txt` are left over from a manual run.
        let is_numbered = || {
            path.to_string_lossy()
                .contains(|c: char| c.is_ascii_digit())
        };
        if kind == InputKind::Possible && clearest == Some(InputKind::PlainInput) && !is_numbered()
        {
            let why = "beside NAME.in files, an input of another naming needs a number";
            warnings.push(format!("{} is not used: {why}", input.display()));
            used.extend(answers.into_iter().chain([input.clone()]));
            continue;
        }
        let name = Some(naming::case_name(path)).filter(|name| names.insert(name.clone()));
        let name = name.unwrap_or_else(|| path.to_string_lossy().into());
        cases.push(Case::new(name, input.clone(), answers.first().cloned()));
        warnings.extend(second_answer(&answers));
        used.extend(answers.into_iter().chain([input.clone()]));
    }
    (cases, used, warnings)
}

/// Warns about an input with several answer files, unless one is `NAME.ans`, which is unambiguous.
fn second_answer(answers: &[PathBuf]) -> Option<String> {
    let (best, others) = answers.split_first()?;
    let is_clear = best.extension().is_some_and(|it| it == "ans");
    let other = others.iter().find(|other| !is_clear && *other != best)?;
    let (best, other) = (best.display(), other.display());
    Some(format!("{other} is not used: the answer is {best}"))
}

/// Warns about an unused file that looks as if it was meant to be used.
fn why_unused(folder: &Path, file: &Path) -> Option<String> {
    let why = match detect::is_settings_file(file) {
        true => (file.parent() != Some(folder)).then_some("it is in a subfolder"),
        false => naming::why_left_out(file),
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

/// Warns about checkers, and other judges' settings, in a folder that has no settings that we read.
pub(super) fn warn_of_foreign_files(folder: &Path) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = entries.flat_map(|entry| entry.file_name().into_string());
    let is_foreign = |name: &String| {
        let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
        TOOLS.contains(&stem) || FOREIGN_SETTINGS.contains(&&name[..])
    };
    for file in names.filter(is_foreign).sorted().map(|it| folder.join(it)) {
        let advice = "limits and checkers are set in a problem.toml";
        warn(format!("{} is not used: {advice}", file.display()));
    }
}

/// Compares paths part by part, with numbers by their values: 1, 2, 10.
pub(super) fn natural_order(a: &str, b: &str) -> Ordering {
    let parts = a.split('/').zip(b.split('/'));
    let mut orders = parts.map(|(a, b)| alphanumeric_sort::compare_str(a, b));
    orders
        .find(|order| order.is_ne())
        .unwrap_or_else(|| a.cmp(b))
}
