//! Tells which format a folder is in, and reads its settings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{kattis, library_checker, polygon, toml_file};
use crate::problem::settings::Settings;
use crate::warning::warn;

type Reader = fn(&Path) -> Result<Settings>;

/// The file that identifies each package format. Polygon's comes first, because converters add Kattis's beside it.
const PACKAGES: [(&str, Reader); 3] = [
    (polygon::FILE_NAME, polygon::read),
    (kattis::FILE_NAME, kattis::read),
    (library_checker::FILE_NAME, library_checker::read),
];

/// Whether `folder` is a problem's home, that is, whether it holds the problem's settings file.
pub(super) fn is_home(folder: &Path) -> bool {
    has_own_settings(folder) || package_in(folder).is_some()
}

fn has_own_settings(folder: &Path) -> bool {
    is_settings_file(&folder.join(toml_file::FILE_NAME))
}

pub(super) fn is_settings_file(file: &Path) -> bool {
    match file.file_name().and_then(|name| name.to_str()) {
        Some(library_checker::FILE_NAME) => library_checker::is_settings_file(file),
        Some(toml_file::FILE_NAME | polygon::FILE_NAME | kattis::FILE_NAME) => {
            file.symlink_metadata().is_ok()
        }
        _ => false,
    }
}

fn package_in(folder: &Path) -> Option<(&'static str, Reader)> {
    (PACKAGES.into_iter()).find(|(name, _)| is_settings_file(&folder.join(name)))
}

/// The settings in a problem's [home](is_home), and the file that they come from.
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
