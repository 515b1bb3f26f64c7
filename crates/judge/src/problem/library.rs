//! Works out what `PROBLEM` and `FOLDER` on the command line stand for.

use std::path::{self, Component, Path, PathBuf};
use std::{fs, mem};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::formats::folder::{self, natural_order};
use super::formats::{self, zip};
use super::settings::Settings;
use super::{Groups, Problem};
use crate::Puzzle;
use crate::check::Checker;
use crate::warning::warn;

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
            let load = |home: &PathBuf| load(&last_part(home), Some(home), Some(home));
            return all.iter().map(load).collect();
        };
        let problem = &zip::open(problem)?;
        if folder.is_none() && self.home(problem).is_none() && holds_problems(problem) {
            return Self(problem.into()).problems(None, None);
        }
        Ok(vec![self.problem(problem, folder)?])
    }

    /// One problem with the cases in `folder`, or else with its own.
    pub fn problem(&self, problem: &Path, folder: Option<&Path>) -> Result<Problem> {
        let (problem, folder) = (zip::open(problem)?, folder.map(zip::open).transpose()?);
        let (problem, folder) = match folder {
            None if !self.is_name(&problem) => (into_its_problem(problem), None),
            folder => (problem, folder),
        };
        let (name, home) = self.locate(&problem, folder.as_deref())?;
        let own = self.home(&problem).unwrap_or(problem);
        let has_cases = folder.is_some() || own.exists();
        ensure!(has_cases, "name the FOLDER that holds the cases for {name}");
        load(&name, home.as_deref(), Some(&folder.unwrap_or(own)))
    }

    /// `problem`, a name or a path, with no search for cases: it has only those that its settings list.
    pub fn settings(&self, problem: &Path, folder: Option<&Path>) -> Result<Problem> {
        let (name, home) = self.locate(&zip::open(problem)?, folder)?;
        load(&name, home.as_deref(), None)
    }

    /// The problem's name, and the folder of its settings. A name gives way to the settings of `folder`.
    fn locate(&self, problem: &Path, folder: Option<&Path>) -> Result<(String, Option<PathBuf>)> {
        let name = problem.to_string_lossy();
        let stored = self.home(problem);
        let is_name = self.is_name(problem);
        if !is_name && (formats::is_home(problem) || folder.is_none() && problem.exists()) {
            let home = home_above(problem);
            return Ok((
                last_part(home.as_deref().unwrap_or(folder_of(problem))),
                home,
            ));
        }
        let own = folder.or(stored.is_none().then_some(problem));
        let own = own.and_then(home_above);
        if !is_name && own.is_none() {
            ensure!(
                !problem.exists(),
                "`{name}` has no settings for other cases to take: name one folder or case, alone"
            );
            let built_in = Puzzle::ALL.iter().map(|problem| problem.to_string());
            let stored = subfolders(&self.0).into_iter().map(|home| last_part(&home));
            let known = built_in.chain(stored).unique().join(", ");
            bail!("there is no problem `{name}`: give one of {known}, a folder or a package");
        }
        Ok((name.into(), own.or(stored)))
    }

    fn is_name(&self, problem: &Path) -> bool {
        self.home(problem).is_some() || problem.to_string_lossy().parse::<Puzzle>().is_ok()
    }

    /// The library's folder for `problem`, if that is a bare name and it has one.
    fn home(&self, problem: &Path) -> Option<PathBuf> {
        let is_bare = problem.file_name() == Some(problem.as_os_str());
        Some(self.0.join(problem)).filter(|home| is_bare && home.is_dir())
    }
}

/// Whether `folder` stands for the problems in its subfolders. A package does not hide the cases beside it.
fn holds_problems(folder: &Path) -> bool {
    let mut homes = subfolders(folder);
    homes.retain(|home| formats::is_home(home));
    if homes.is_empty() || formats::is_home(folder) {
        return false;
    }
    let Some(input) = folder::own_input(folder) else {
        return true;
    };
    let has_settings = homes.iter().any(|home| formats::has_own_settings(home));
    if has_settings {
        let why = "the subfolders beside it are problems";
        warn(format!("{} is not used: {why}", input.display()));
    }
    has_settings
}

/// Where a folder really is, if only a link hides that it is part of a problem.
fn into_its_problem(folder: PathBuf) -> PathBuf {
    let is_stray = folder.is_dir() && home_above(&folder).is_none();
    let real = is_stray.then(|| folder.canonicalize().ok()).flatten();
    real.filter(|real| home_above(real).is_some())
        .unwrap_or(folder)
}

/// The problem whose settings are in `home`, with the cases at `focus`: a folder, or one input.
fn load(name: &str, home: Option<&Path>, focus: Option<&Path>) -> Result<Problem> {
    let home = home
        .filter(|it| formats::is_home(it))
        .and_then(without_dots);
    let (mut settings, file) = match &home {
        Some(home) => formats::read(home)?,
        None => (Settings::default(), PathBuf::new()),
    };
    let (home, in_file) = (home.unwrap_or_default(), || file.display().to_string());
    let (groups, missing) = (
        mem::take(&mut settings.group),
        settings.missing_cases.take(),
    );
    let mut problem = settings.into_problem(name, &home).with_context(in_file)?;

    if let Some(focus) = focus {
        if file.as_os_str().is_empty() && matches!(problem.checker, Checker::Tokens(_)) {
            folder::warn_of_foreign_files(focus);
        }
        let place = without_dots(focus).unwrap_or_default();
        let is_inside = place.starts_with(&home) && !file.as_os_str().is_empty();
        let needs_all = !groups.is_empty() || problem.timing.is_some();
        if is_inside && problem.cases.is_empty() && missing.is_none() && needs_all {
            problem.cases = folder::find(&home)?;
        }
        let has_own = problem.cases.iter().any(|it| it.input.starts_with(&place));
        let is_own = is_inside && (place == home || has_own);
        if let Some(why) = missing.filter(|_| is_own) {
            bail!("{}: {why}", file.display());
        }
        if !is_own || problem.cases.is_empty() {
            problem.other_cases = mem::replace(&mut problem.cases, folder::find(focus)?);
            problem.cases_are_foreign = !problem.other_cases.is_empty();
            return Ok(problem);
        }
        problem.groups = Groups::new(groups, &mut problem.cases).with_context(in_file)?;
        problem.keep_cases(|case| place == home || case.input.starts_with(&place));
    } else if !problem.cases.is_empty() {
        problem.groups = Groups::new(groups, &mut problem.cases).with_context(in_file)?;
    }
    Ok(problem)
}

/// The nearest folder that has a problem's settings, from `path` up.
fn home_above(path: &Path) -> Option<PathBuf> {
    let start = without_dots(folder_of(path)).filter(|_| path.exists())?;
    let mut folders = start.ancestors();
    let is_last = |it: &Path| formats::is_home(it) || last_part(it).starts_with('.');
    let last = folders.find(|folder| is_last(folder) || folder.parent().is_none_or(is_shared))?;
    formats::is_home(last).then(|| last.into())
}

/// Whether anyone may leave a file there, as in `/tmp`.
fn is_shared(folder: &Path) -> bool {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            folder.metadata().is_ok_and(|facts| facts.mode() & 0o1000 != 0)
        }
        _ => folder == std::env::temp_dir(),
    }
}

/// An absolute path with no `..` in it, and with its links kept if that can be.
fn without_dots(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    if !path.components().contains(&Component::ParentDir) {
        return Some(path);
    }
    let name = path.file_name().filter(|_| path.is_file());
    let folder = folder_of(&path).canonicalize().ok()?;
    Some(
        folder
            .components()
            .map(Component::as_os_str)
            .chain(name)
            .collect(),
    )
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
    let name = folder.file_name().map(PathBuf::from);
    let name = name.or_else(|| Some(folder.canonicalize().ok()?.file_name()?.into()));
    name.unwrap_or_default().to_string_lossy().into_owned()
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
