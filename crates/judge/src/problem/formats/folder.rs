//! Finds the cases in a plain folder, as people keep them.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use walkdir::WalkDir;

use super::naming::{self, Listings, Look};
use crate::problem::Case;
use crate::warning::warn;

/// More warnings than this are only counted.
const WARNINGS_SHOWN: usize = 10;
const TOOLS: [&str; 3] = ["check", "checker", "interactor"];
/// Those of programming.in.th, CMS, DMOJ, Hydro, UOJ and DOMjudge.
const FOREIGN_SETTINGS: [&str; 6] = [
    "manifest.yaml",
    "task.yaml",
    "init.yml",
    "config.yaml",
    "problem.conf",
    "domjudge-problem.ini",
];

/// The cases in `folder`, which may also be a single input. Having none is an error.
pub(crate) fn find(folder: &Path) -> Result<Vec<Case>> {
    let shown = folder.display();
    let kind = (folder.metadata()).with_context(|| format!("cannot read {shown}"))?;
    if !kind.is_dir() {
        if naming::look_of(folder) == Look::Other {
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
    let (mut cases, used, doubts) = pair_up(folder, &files);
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
    let mut warnings = unused.filter_map(|it| why_unused(folder, it)).chain(doubts);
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

/// The cases, every file that is part of one, and a warning for each choice that is in doubt.
fn pair_up(folder: &Path, files: &[PathBuf]) -> (Vec<Case>, HashSet<PathBuf>, Vec<String>) {
    let looks = files.iter().map(|file| (naming::look_of(file), file));
    let mut looks = looks.filter(|it| it.0 != Look::Other).collect_vec();
    looks.sort_by_key(|&(look, file)| (look, file.as_os_str()));
    let surest = looks.first().map(|(look, _)| *look);
    let (mut cases, mut used, mut names) = (Vec::new(), HashSet::new(), HashSet::new());
    let (mut listings, mut doubts) = (Listings::default(), Vec::new());
    for (look, input) in looks {
        if used.contains(input) {
            continue;
        }
        let mut answers = listings.answers_to(input);
        // The executable `p1` has no claim on the answer of `p1.in`.
        answers.retain(|answer| look == Look::PlainInput || !used.contains(answer));
        let needs_no_answer = Some(look) == surest && look != Look::Possible;
        if answers.is_empty() && !needs_no_answer {
            continue;
        }
        let path = input.strip_prefix(folder).unwrap_or(input);
        // Beside real cases, `input.txt` and `output.txt` are what the last run by hand left.
        let is_numbered = || {
            path.to_string_lossy()
                .contains(|c: char| c.is_ascii_digit())
        };
        if look == Look::Possible && surest == Some(Look::PlainInput) && !is_numbered() {
            let why = "beside NAME.in files, an input of another naming needs a number";
            doubts.push(format!("{} is not used: {why}", input.display()));
            used.extend(answers.into_iter().chain([input.clone()]));
            continue;
        }
        let name = Some(naming::case_name(path)).filter(|name| names.insert(name.clone()));
        let name = name.unwrap_or_else(|| path.to_string_lossy().into());
        cases.push(Case::new(name, input.clone(), answers.first().cloned()));
        doubts.extend(rival(&answers));
        used.extend(answers.into_iter().chain([input.clone()]));
    }
    (cases, used, doubts)
}

/// `NAME.ans` leaves no doubt, but `NAME.out` may be what some solution wrote.
fn rival(answers: &[PathBuf]) -> Option<String> {
    let (best, others) = answers.split_first()?;
    let is_clear = best.extension().is_some_and(|it| it == "ans");
    let other = others.iter().find(|other| !is_clear && *other != best)?;
    let (best, other) = (best.display(), other.display());
    Some(format!("{other} is not used: the answer is {best}"))
}

/// Points out a file that was surely meant to count, and does not.
fn why_unused(folder: &Path, file: &Path) -> Option<String> {
    let why = match super::is_settings_file(file) {
        true => (file.parent() != Some(folder)).then_some("it is in a subfolder"),
        false => naming::why_left_out(file),
    };
    Some(format!("{} is not used: {}", file.display(), why?))
}

/// Some `NAME.in` that is in `folder` itself.
pub(crate) fn own_input(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten();
    let visible = entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    (visible.map(|entry| entry.path()))
        .find(|file| naming::look_of(file) == Look::PlainInput && file.is_file())
}

/// Points out checkers, and other judges' settings, in a folder that has no settings that we read.
pub(crate) fn warn_of_foreign_files(folder: &Path) {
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

/// 1, 2, 10, folder by folder.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    let parts = a.split('/').zip(b.split('/'));
    let mut orders = parts.map(|(a, b)| alphanumeric_sort::compare_str(a, b));
    orders
        .find(|order| order.is_ne())
        .unwrap_or_else(|| a.cmp(b))
}
