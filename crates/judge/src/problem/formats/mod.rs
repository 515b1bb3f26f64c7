//! The ways in which problems are kept. Nothing past this folder knows them.

pub(super) mod folder;
mod kattis;
mod library_checker;
pub(super) mod naming;
mod polygon;
mod toml_file;
pub(super) mod zip;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::settings::Settings;
use crate::warning::warn;
use crate::{saved, text};

type Reader = fn(&Path) -> Result<Settings>;

/// The file by which each kind of package is known. Polygon's is first, for its converters add the next.
const PACKAGES: [(&str, Reader); 3] = [
    (polygon::FILE_NAME, polygon::read),
    (kattis::FILE_NAME, kattis::read),
    (library_checker::FILE_NAME, library_checker::read),
];

/// Whether `folder` has a problem's settings.
pub(super) fn is_home(folder: &Path) -> bool {
    has_own_settings(folder) || package_in(folder).is_some()
}

pub(super) fn has_own_settings(folder: &Path) -> bool {
    is_settings_file(&folder.join(toml_file::FILE_NAME))
}

fn is_settings_file(file: &Path) -> bool {
    match file.file_name().and_then(|name| name.to_str()) {
        Some(library_checker::FILE_NAME) => library_checker::is_its_own(file),
        Some(toml_file::FILE_NAME | polygon::FILE_NAME | kattis::FILE_NAME) => {
            file.symlink_metadata().is_ok()
        }
        _ => false,
    }
}

fn package_in(folder: &Path) -> Option<(&'static str, Reader)> {
    (PACKAGES.into_iter()).find(|(name, _)| is_settings_file(&folder.join(name)))
}

/// The settings in a folder that [has some](is_home), and the file that they come from.
pub(super) fn read(home: &Path) -> Result<(Settings, PathBuf)> {
    let read = |(name, read): (&str, Reader)| {
        let file = home.join(name);
        let settings = read(home).with_context(|| file.display().to_string())?;
        anyhow::Ok((settings, file))
    };
    let package = package_in(home);
    if let (Some(package), false) = (package, has_own_settings(home)) {
        return read(package);
    }
    let (own, file) = read((toml_file::FILE_NAME, toml_file::read))?;
    match (package, own.package) {
        (Some(package), true) => return Ok((own.over(read(package)?.0), file)),
        (None, true) => bail!("{}: there is no package beside it", file.display()),
        (Some((name, _)), false) => warn(format!(
            "{name} is not used: {} wins; with `package = true` it changes only the keys that it has",
            file.display()
        )),
        (None, false) => {}
    }
    Ok((own, file))
}

fn read_text(file: &Path) -> Result<String> {
    let is_special = file.metadata().is_ok_and(|kind| !kind.is_file());
    anyhow::ensure!(!is_special, "it is not a regular file");
    Ok(text::decode(&saved::read(file)?))
}

/// The error for cases that a package lists and does not hold.
fn not_generated(settings: &Settings, home: &Path, advice: &str) -> Option<String> {
    let files = settings.case.iter();
    let mut files = files.flat_map(|case| [&case.input].into_iter().chain(&case.answer));
    let missing = files.find(|file| !home.join(file).exists())?.display();
    Some(format!(
        "its cases are not generated yet ({missing} is missing): {advice}"
    ))
}
