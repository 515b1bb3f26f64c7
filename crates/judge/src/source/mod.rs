//! Turns source files into a program: finds their language, compiles them, and keeps the result.

pub(crate) mod cache;
mod compile;
mod java;
mod language;

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fmt, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::process::{self, Program};
use compile::Unit;

pub(crate) use language::Languages;

/// A file or a folder of source code.
#[derive(Clone, Default)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// Further files to compile with it, such as a grader.
    pub with: Vec<PathBuf>,
    /// Without it, the extensions tell.
    pub language: Option<String>,
    /// The file or class to start from.
    pub entry: Option<String>,
}

/// What a problem asks of every build: the `[build]` table of `problem.toml`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Builder {
    /// Folders of headers.
    pub include: Vec<PathBuf>,
    /// What stands for `{{name}}` in the problem's own sources.
    pub constants: BTreeMap<String, String>,
    /// For a language, or `default`, the folder whose files are added to a solution.
    pub supplied: BTreeMap<String, PathBuf>,
    /// The languages that a solution may be in; all, if this is empty.
    pub allowed: Vec<String>,
    /// The most KB that a solution may have.
    pub code_limit: Option<u64>,
    #[serde(skip)]
    pub languages: Languages,
}

/// Whose source it is, and so which of a problem's rules apply.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    UsersSolution,
    OwnSolution,
    Checker,
}

/// The error for a source that this machine cannot build, right or wrong.
#[derive(Debug)]
pub(crate) struct Unavailable(pub String);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}

/// A problem's own program: a command line, or a source that is built when it is first needed.
pub(crate) struct Tool {
    source: Option<(Source, Arc<Builder>, u64)>,
    program: OnceLock<Result<Program, String>>,
}

impl Tool {
    pub fn ready(program: Program) -> Self {
        let (source, program) = (None, Ok(program).into());
        Self { source, program }
    }

    pub fn from_source(source: Source, builder: Arc<Builder>, memory_mb: u64) -> Self {
        let (source, program) = (Some((source, builder, memory_mb)), OnceLock::new());
        Self { source, program }
    }

    pub fn program(&self) -> Result<&Program> {
        let program = self.program.get_or_init(|| {
            let (source, builder, memory_mb) = self.source.as_ref().expect("ready, or a source");
            let program = builder.build(source, Role::Checker, *memory_mb);
            program.map_err(|error| format!("{error:#}"))
        });
        program.as_ref().map_err(|cause| anyhow!("{cause}"))
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// Its folder, and its files within that.
    fn files(&self) -> Result<(PathBuf, Vec<PathBuf>)> {
        let path = path::absolute(&self.path)?;
        let kind = path.metadata()?;
        if kind.is_dir() {
            return Ok((path.canonicalize()?, files_of(&path)?));
        }
        ensure!(kind.is_file(), "it is not a regular file");
        let (folder, name) = path.parent().zip(path.file_name()).context("no file")?;
        Ok((folder.canonicalize()?, vec![name.into()]))
    }

    /// Changes when one of its files does.
    pub fn stamp(&self) -> u64 {
        let (folder, files) = self.files().unwrap_or_default();
        let stamps = files.iter().map(|file| cache::stamp(&folder.join(file)));
        cache::digest(stamps.collect_vec())
    }
}

impl Builder {
    /// The program, which will be given `memory_mb`.
    pub fn build(&self, source: &Source, role: Role, memory_mb: u64) -> Result<Program> {
        (self.try_to_build(source, role, memory_mb))
            .with_context(|| format!("cannot build {}", source.path.display()))
    }

    /// Changes when the commands of a language do, or what is added to a solution.
    pub fn stamp(&self) -> u64 {
        let supplied = self.supplied.values().map(|it| Source::new(it).stamp());
        let languages = language::all(&self.languages).ok();
        cache::digest((languages, &self.constants, supplied.collect_vec()))
    }

    fn try_to_build(&self, source: &Source, role: Role, memory_mb: u64) -> Result<Program> {
        let (folder, files) = source.files()?;
        let is_script = |file: &PathBuf| file == "build" || file == "run";
        if role == Role::Checker && source.path.is_dir() && files.iter().any(is_script) {
            let copies = files.iter().map(|file| (file.clone(), folder.join(file)));
            return compile::by_scripts(&self.stage(&copies.collect(), role)?);
        }
        let languages = language::all(&self.languages)?;
        let paths = files.iter().map(|file| folder.join(file)).collect_vec();
        let name = match &source.language {
            Some(name) => name,
            None => language::of(&languages, &paths)?,
        };
        let unknown = || Unavailable(format!("no language is set up for {name}"));
        let language = languages.get(name).ok_or_else(unknown)?;

        let own_name = |(file, path): (&PathBuf, &PathBuf)| {
            let proper = java::proper_name(path).map(|name| file.with_file_name(name));
            (proper.unwrap_or(file.clone()), path.clone())
        };
        let mut origins: BTreeMap<_, _> = files.iter().zip(&paths).map(own_name).collect();
        let supplied = self.supplied.get(name).or(self.supplied.get("default"));
        let supplied = supplied.filter(|_| role != Role::Checker);
        if role != Role::Checker {
            self.admit(name, &paths)?;
        }
        if let Some(supplied) = supplied {
            let files = files_of(supplied)?.into_iter();
            origins.extend(files.map(|file| (file.clone(), supplied.join(file))));
        }
        let is_in_place = |(file, path): (&PathBuf, &PathBuf)| folder.join(file) == *path;
        let has_constants = role != Role::UsersSolution && !self.constants.is_empty();
        let mut include = self.include.clone();
        let folder = if has_constants || !origins.iter().all(is_in_place) {
            include.push(folder);
            self.stage(&origins, role)?
        } else {
            folder
        };
        let unit = Unit {
            language,
            folder,
            files: origins.into_keys().collect(),
            source,
            include,
        };
        let program = unit.program(memory_mb)?;
        // Such a program may open the files that came with it.
        Ok(match source.path.is_dir() || supplied.is_some() {
            true => program.in_folder(unit.folder),
            false => program,
        })
    }

    fn admit(&self, language: &str, files: &[PathBuf]) -> Result<()> {
        if !self.allowed.is_empty() && !self.allowed.iter().any(|name| name == language) {
            bail!("the problem allows only {}", self.allowed.join(", "));
        }
        let sizes = files.iter().filter_map(|file| file.metadata().ok());
        let size = sizes.map(|facts| facts.len()).sum::<u64>().div_ceil(1024);
        let limit = self.code_limit.unwrap_or(u64::MAX);
        ensure!(size <= limit, "it is over the code limit of {limit} KB");
        Ok(())
    }

    /// A new folder with each file under its new name, and the constants filled in.
    fn stage(&self, origins: &BTreeMap<PathBuf, PathBuf>, role: Role) -> Result<PathBuf> {
        let folder = lasting_folder()?;
        for (name, origin) in origins {
            let (file, mut bytes) = (folder.join(name), fs::read(origin)?);
            if let (true, Ok(text)) = (role != Role::UsersSolution, str::from_utf8(&bytes)) {
                bytes = self.with_constants(text).into();
            }
            fs::create_dir_all(file.parent().unwrap_or(&folder))?;
            fs::write(file, bytes)?;
        }
        Ok(folder)
    }

    pub fn with_constants(&self, text: &str) -> String {
        let fill = |text: String, (name, value): (_, &String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        self.constants.iter().fold(text.into(), fill)
    }
}

/// The files below `folder`, but for hidden ones, by their paths within it.
fn files_of(folder: &Path) -> Result<Vec<PathBuf>> {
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

/// A temporary folder that is removed only when the judge ends.
pub(crate) fn lasting_folder() -> Result<PathBuf> {
    Ok(process::scratch_folder()?.keep())
}

/// The judge's folder within the one that `variable` names, or else within `usual` in the user's home.
fn user_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = env::var_os(variable).map(PathBuf::from);
    let named = named.filter(|folder| folder.is_absolute());
    Some((named.or_else(|| Some(env::home_dir()?.join(usual)))?).join("judge"))
}
