//! Names the files of other judges that lie beside a folder's cases, because the judge does not follow them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{detect, folder};

/// Below a folder of cases, any file of these kinds is taken for settings.
const SETTINGS_EXTENSIONS: [&str; 6] = ["yaml", "yml", "ini", "conf", "cfg", "properties"];
/// Files of these kinds have many other uses, so they also need one of the usual names.
const GENERAL_EXTENSIONS: [&str; 3] = ["json", "toml", "xml"];
/// The names that CMS, DMOJ, DOMjudge, Hydro, omegaUp, programming.in.th, rbx, SYZOJ, TPS and UOJ use.
const SETTINGS_STEMS: [&str; 9] = [
    "config",
    "data",
    "domjudge-problem",
    "init",
    "manifest",
    "problem",
    "settings",
    "subtasks",
    "task",
];
const CHECKER_STEMS: [&str; 4] = ["check", "checker", "interactor", "spj"];
/// A task's settings are at most this many levels above its cases, as in `task/tests/group1`.
const LEVELS_ABOVE: usize = 2;

/// Warns about the settings files in a folder and its subfolders, and about checkers if there is none.
pub(super) fn warn_below(folder: &Path, has_no_checker: bool) {
    let is_foreign = |file: &PathBuf| {
        has_extension(file, &SETTINGS_EXTENSIONS)
            || has_settings_name(file)
            || has_no_checker && has_stem(file, &CHECKER_STEMS)
    };
    // The search for cases reports a folder that cannot be listed.
    warn_about(
        folder::files_below(folder)
            .into_iter()
            .flatten()
            .filter(is_foreign),
    );
}

/// Warns about the settings files in the nearest of the `folders` that contain the cases.
pub(super) fn warn_above<'a>(folders: impl Iterator<Item = &'a PathBuf>) {
    let listings = folders.take(LEVELS_ABOVE).flat_map(|it| it.read_dir());
    let files = listings.flatten().flatten().map(|entry| entry.path());
    warn_about(files.filter(|file| has_settings_name(file)));
}

fn warn_about(files: impl Iterator<Item = PathBuf>) {
    let advice = "limits and checkers are set in a problem.toml";
    let files = files
        .filter(|file| !detect::is_settings_file(file))
        .sorted();
    folder::warn_of_files(files.map(|file| format!("{} is not used: {advice}", file.display())));
}

fn has_settings_name(file: &Path) -> bool {
    has_stem(file, &SETTINGS_STEMS)
        && (has_extension(file, &SETTINGS_EXTENSIONS) || has_extension(file, &GENERAL_EXTENSIONS))
}

/// The stem ends at the first dot, so that of `problem.rbx.yml` is `problem`.
fn has_stem(file: &Path, stems: &[&str]) -> bool {
    (file.file_prefix()).is_some_and(|stem| stems.iter().any(|it| stem.eq_ignore_ascii_case(it)))
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    (file.extension()).is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
