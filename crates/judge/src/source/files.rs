//! The files of a source.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// A file or a folder of source code.
#[derive(Clone, Default)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// Further files to compile with it, such as a grader.
    pub with: Vec<PathBuf>,
    /// Without it, the extensions decide the language.
    pub language: Option<String>,
    /// The file or class to start from.
    pub entry: Option<String>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// Its folder, and its files within that.
    pub(super) fn files(&self) -> Result<(PathBuf, Vec<PathBuf>)> {
        let path = path::absolute(&self.path)?;
        let kind = path.metadata()?;
        if kind.is_dir() {
            return Ok((path.canonicalize()?, files_of(&path)?));
        }
        ensure!(kind.is_file(), "it is not a regular file");
        let (folder, name) = path.parent().zip(path.file_name()).context("no file")?;
        Ok((folder.canonicalize()?, vec![name.into()]))
    }
}

/// The files below `folder`, except for hidden ones, by their paths within it.
pub(super) fn files_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let walk = walk.sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.into());
        }
    }
    Ok(files)
}

/// Whether the Kattis format allows this name for a file or folder. It ignores those with other names.
pub(crate) fn is_portable_name(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    let stem = name.strip_suffix(b".c++").unwrap_or(name);
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    stem.iter().all(is_allowed) && stem.first().is_some_and(|first| !b".-".contains(first))
}
