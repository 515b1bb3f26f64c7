//! Loads the problems that `PROBLEM` and `FOLDER` on the command line stand for.

use std::os::unix::fs::MetadataExt;
use std::path::{self, Component, Path, PathBuf};
use std::{fs, mem};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_rules::Puzzle;

use super::folder::{self, natural_order};
use super::{detect, foreign, zip};
use crate::problem::checker::Checker;
use crate::problem::groups::Groups;
use crate::problem::model::Problem;
use crate::problem::settings::Missing;
use crate::warning::warn;

/// Finds problems by their paths, or by their names in a `judge-tests` folder, which need not exist.
pub(crate) struct Loader {
    root: PathBuf,
    needs_answers: bool,
}

impl Loader {
    /// Looks for `judge-tests` in `checkout`, or else in the working folder.
    pub fn new(checkout: Option<&Path>) -> Self {
        Self {
            root: checkout.unwrap_or(Path::new("")).join("judge-tests"),
            needs_answers: true,
        }
    }

    /// Also loads a package whose answers are not generated yet.
    pub fn allowing_missing_answers(self) -> Self {
        Self {
            needs_answers: false,
            ..self
        }
    }

    /// The problems to judge: one, or several if no problem or a folder of problems is given.
    pub fn problems(&self, problem: Option<&Path>, folder: Option<&Path>) -> Result<Vec<Problem>> {
        let Some(problem) = problem else {
            let all = subfolders(&self.root);
            ensure!(
                !all.is_empty(),
                "no problems in {}: name a PROBLEM and its FOLDER",
                self.root.display()
            );
            let load = |home: &PathBuf| self.load(&file_name(home), Some(home), Some(home));
            return all.iter().map(load).collect();
        };
        let problem = &zip::open(problem)?;
        if folder.is_none() && self.home(problem).is_none() && holds_problems(problem) {
            return Self {
                root: problem.into(),
                ..*self
            }
            .problems(None, None);
        }
        Ok(vec![self.problem(problem, folder)?])
    }

    /// One problem with the cases in `folder`, or else with its own.
    pub fn problem(&self, problem: &Path, folder: Option<&Path>) -> Result<Problem> {
        let (problem, folder) = (zip::open(problem)?, folder.map(zip::open).transpose()?);
        let (problem, folder) = match folder {
            None if !self.is_name(&problem) => (follow_link_into_problem(problem), None),
            folder => (problem, folder),
        };
        let (name, home) = self.locate(&problem, folder.as_deref())?;
        let own = self.home(&problem).unwrap_or(problem);
        let has_cases = folder.is_some() || own.exists();
        ensure!(has_cases, "name the FOLDER that holds the cases for {name}");
        self.load(&name, home.as_deref(), Some(&folder.unwrap_or(own)))
    }

    /// Loads a problem without searching for cases, so it has only those that its settings list.
    pub fn settings(&self, problem: &Path, folder: Option<&Path>) -> Result<Problem> {
        let (name, home) = self.locate(&zip::open(problem)?, folder)?;
        self.load(&name, home.as_deref(), None)
    }

    /// The problem whose settings are in `home`, with the cases at `focus`: a folder, or one input.
    fn load(&self, name: &str, home: Option<&Path>, focus: Option<&Path>) -> Result<Problem> {
        let home = home.filter(|it| detect::is_home(it)).and_then(absolute);
        let (mut settings, file) = home
            .as_deref()
            .map(detect::read)
            .transpose()?
            .unwrap_or_default();
        let in_file = || file.display().to_string();
        let groups = mem::take(&mut settings.group);
        let missing = match settings.missing.take() {
            Some(Missing::Inputs(why)) => Some(why),
            Some(Missing::Answers(why)) => self.needs_answers.then_some(why),
            None => None,
        };
        let problem = settings.into_problem(name, home.as_deref().unwrap_or(Path::new("")));
        let mut problem = problem.with_context(in_file)?;
        let Some(focus) = focus else {
            if !problem.cases.is_empty() {
                problem.groups = Groups::new(groups, &mut problem.cases).with_context(in_file)?;
            }
            return Ok(problem);
        };

        let place = absolute(focus).unwrap_or_default();
        let enclosing = home.as_ref().filter(|home| place.starts_with(home));
        if problem.cases.is_empty() && missing.is_none() {
            let has_no_checker = home.is_none() && matches!(problem.checker, Checker::Tokens(_));
            foreign::warn_below(focus, has_no_checker);
            foreign::warn_above(folders_up(focus).iter().filter(|it| **it != place));
            // Points and a derived time limit depend on all the cases, whichever are judged.
            if let Some(home) = enclosing.filter(|_| !groups.is_empty() || problem.timing.is_some())
            {
                problem.cases = folder::find(home)?;
            }
        }
        let has_own = problem.cases.iter().any(|it| it.input.starts_with(&place));
        let is_whole = enclosing == Some(&place);
        let is_own = is_whole || enclosing.is_some() && has_own;
        if let Some(why) = missing.filter(|_| is_own) {
            bail!("{}: {why}", file.display());
        }
        if is_own && !problem.cases.is_empty() {
            problem.groups = Groups::new(groups, &mut problem.cases).with_context(in_file)?;
            problem.keep_cases(|case| is_whole || case.input.starts_with(&place));
        } else {
            problem.other_cases = mem::replace(&mut problem.cases, folder::find(focus)?);
            problem.cases_are_foreign = !problem.other_cases.is_empty();
        }
        Ok(problem)
    }

    /// The problem's name and its home. For a bare name, the settings of `folder` take precedence.
    fn locate(&self, problem: &Path, folder: Option<&Path>) -> Result<(String, Option<PathBuf>)> {
        let name = problem.to_string_lossy();
        let stored = self.home(problem);
        let is_name = self.is_name(problem);
        if !is_name && (detect::is_home(problem) || folder.is_none() && problem.exists()) {
            let home = home_above(problem);
            return Ok((
                file_name(home.as_deref().unwrap_or(folder_of(problem))),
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
            let stored = subfolders(&self.root)
                .into_iter()
                .map(|home| file_name(&home));
            let known = built_in.chain(stored).unique().join(", ");
            bail!("there is no problem `{name}`: give one of {known}, a folder or a package");
        }
        Ok((name.into(), own.or(stored)))
    }

    fn is_name(&self, problem: &Path) -> bool {
        self.home(problem).is_some() || problem.to_string_lossy().parse::<Puzzle>().is_ok()
    }

    /// The folder of `problem` in `judge-tests`, if `problem` is a bare name and there is one.
    fn home(&self, problem: &Path) -> Option<PathBuf> {
        let is_bare = problem.file_name() == Some(problem.as_os_str());
        Some(self.root.join(problem)).filter(|home| is_bare && home.is_dir())
    }
}

/// Whether `folder` is a collection of problems, one in each subfolder.
fn holds_problems(folder: &Path) -> bool {
    let has_problems = subfolders(folder).iter().any(|it| detect::is_home(it));
    let is_collection = has_problems && !detect::is_home(folder);
    if let (true, Some(input)) = (is_collection, folder::own_input(folder)) {
        let why = "the subfolders beside it are problems";
        warn(format!("{} is not used: {why}", input.display()));
    }
    is_collection
}

/// Resolves a link to a folder inside a problem, so that the settings above that folder apply.
fn follow_link_into_problem(folder: PathBuf) -> PathBuf {
    let is_stray = folder.is_dir() && home_above(&folder).is_none();
    let real = is_stray.then(|| folder.canonicalize().ok()).flatten();
    real.filter(|real| home_above(real).is_some())
        .unwrap_or(folder)
}

/// The nearest folder that has a problem's settings, from `path` up.
fn home_above(path: &Path) -> Option<PathBuf> {
    folders_up(path).pop().filter(|last| detect::is_home(last))
}

/// The folders from `path` up to the nearest that has a problem's settings, is hidden, or is in a shared one.
fn folders_up(path: &Path) -> Vec<PathBuf> {
    let start = absolute(folder_of(path)).filter(|_| path.exists());
    let is_last = |it: &Path| {
        detect::is_home(it) || file_name(it).starts_with('.') || it.parent().is_none_or(is_shared)
    };
    let folders = start.iter().flat_map(|start| start.ancestors());
    folders
        .take_while_inclusive(|it| !is_last(it))
        .map(PathBuf::from)
        .collect()
}

/// Whether every user can create files in `folder`, as in `/tmp`.
fn is_shared(folder: &Path) -> bool {
    folder
        .metadata()
        .is_ok_and(|facts| facts.mode() & 0o1000 != 0)
}

/// An absolute path with no `..` in it, and with its links kept where possible.
fn absolute(path: &Path) -> Option<PathBuf> {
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

fn file_name(folder: &Path) -> String {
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
    let visible = paths.filter(|path| path.is_dir() && !file_name(path).starts_with('.'));
    visible
        .sorted_by(|a, b| natural_order(&file_name(a), &file_name(b)))
        .collect()
}
