//! Works out what `PROBLEM` and `FOLDER` on the command line stand for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::Problem;
use super::folder::{self, natural_order};
use super::toml_file::{self, FILE_NAME, has_spec};
use crate::Puzzle;

/// The `judge-tests` folder, which need not exist: a folder for each problem, under its name.
pub(crate) struct Library(PathBuf);

impl Library {
    /// The one in `checkout`, or else in the working folder.
    pub fn new(checkout: Option<&Path>) -> Self {
        Self(checkout.unwrap_or(Path::new("")).join("judge-tests"))
    }

    /// The problems to judge: one, or several if no problem or a folder of problems is given.
    pub fn problems(&self, problem: Option<&Path>, folder: Option<&Path>) -> Result<Vec<Problem>> {
        let Some(problem) = problem else {
            let all = subfolders(&self.0);
            ensure!(
                !all.is_empty(),
                "no problems in {}: name a PROBLEM and its FOLDER",
                self.0.display()
            );
            return all
                .iter()
                .map(|home| with_cases(spec_at(home)?, home))
                .collect();
        };
        if folder.is_none() && self.home(problem).is_none() && !has_spec(problem) {
            let all = subfolders(problem);
            if all.iter().any(|home| has_spec(home)) {
                return Self(problem.into()).problems(None, None);
            }
        }
        Ok(vec![self.problem(problem, folder)?])
    }

    /// One problem with the cases in `folder`, or else with its own.
    pub fn problem(&self, problem: &Path, folder: Option<&Path>) -> Result<Problem> {
        let spec = self.settings(problem, folder)?;
        let home = self.home(problem).unwrap_or(problem.into());
        let has_cases = folder.is_some() || home.exists();
        ensure!(
            has_cases,
            "name the FOLDER that holds the cases for {}",
            spec.name
        );
        with_cases(spec, folder.unwrap_or(&home))
    }

    /// `problem`, a name or a path, without cases. A name gives way to the `problem.toml` in `folder`.
    pub fn settings(&self, problem: &Path, folder: Option<&Path>) -> Result<Problem> {
        let name = problem.to_string_lossy();
        let home = self.home(problem);
        let is_name = home.is_some() || name.parse::<Puzzle>().is_ok();
        if !is_name && (has_spec(problem) || folder.is_none() && problem.exists()) {
            return spec_at(folder_of(problem));
        }
        let own = folder.or(home.is_none().then_some(problem)).map(folder_of);
        let own = own.filter(|folder| has_spec(folder));
        if !is_name && own.is_none() {
            let built_in = Puzzle::ALL.iter().map(|problem| problem.to_string());
            let stored = subfolders(&self.0).into_iter().map(|home| last_part(&home));
            let known = built_in.chain(stored).unique().join(", ");
            bail!(
                "there is no problem `{name}`: give one of {known}, or a folder with a {FILE_NAME}"
            );
        }
        toml_file::load(&name, own.or(home.as_deref()))
    }

    /// The library's folder for `problem`, if that is a bare name and it has one.
    fn home(&self, problem: &Path) -> Option<PathBuf> {
        let is_bare = problem.file_name() == Some(problem.as_os_str());
        Some(self.0.join(problem)).filter(|home| is_bare && home.is_dir())
    }
}

fn with_cases(problem: Problem, folder: &Path) -> Result<Problem> {
    let cases = folder::find(folder)?;
    Ok(Problem { cases, ..problem })
}

fn spec_at(folder: &Path) -> Result<Problem> {
    toml_file::load(&last_part(folder), Some(folder))
}

/// A single case stands for the folder that holds it.
fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if path.is_file() && parent == "" => Path::new("."),
        Some(parent) if path.is_file() => parent,
        _ => path,
    }
}

fn last_part(folder: &Path) -> String {
    let full = folder.canonicalize().unwrap_or_default();
    folder
        .file_name()
        .or(full.file_name())
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let visible = paths.filter(|path| path.is_dir() && !last_part(path).starts_with('.'));
    visible
        .sorted_by(|a, b| natural_order(&last_part(a), &last_part(b)))
        .collect()
}
