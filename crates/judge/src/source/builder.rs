//! Builds a source under a problem's rules: its language, constants, included files and limits.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use judge_runner::Program;
use serde::Deserialize;

use super::compile::{self, Unit};
use super::files::{Source, files_of};
use super::folders::persistent_temp_dir;
use super::language::{self, Languages, Unavailable};
use super::{cache, java};

/// The settings that a problem applies to every build: the `[build]` table of `problem.toml`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Builder {
    /// Folders of headers.
    pub include: Vec<PathBuf>,
    /// The value of each `{{name}}` in the problem's own sources.
    pub constants: BTreeMap<String, String>,
    /// For a language, or `default`, the folder whose files are added to a solution.
    pub supplied: BTreeMap<String, PathBuf>,
    /// The languages that a solution may be in; all, if this is empty.
    pub allowed: Vec<String>,
    /// The maximum size of a solution, in KB.
    pub code_limit: Option<u64>,
    #[serde(skip)]
    pub languages: Languages,
}

/// Whose source it is, and so which of a problem's rules apply.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    UserSolution,
    OwnSolution,
    /// A checker, an interactor or a generator.
    Tool,
}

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
            let program = builder.build(source, Role::Tool, *memory_mb);
            program.map_err(|error| format!("{error:#}"))
        });
        program.as_ref().map_err(|cause| anyhow!("{cause}"))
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
        if role == Role::Tool && source.path.is_dir() && files.iter().any(is_script) {
            let copies = files.iter().map(|file| (file.clone(), folder.join(file)));
            return compile::with_scripts(&self.stage(&copies.collect(), role)?);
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
        let supplied = supplied.filter(|_| role != Role::Tool);
        if role != Role::Tool {
            self.require_allowed(name, &paths)?;
        }
        if let Some(supplied) = supplied {
            let files = files_of(supplied)?.into_iter();
            origins.extend(files.map(|file| (file.clone(), supplied.join(file))));
        }
        let is_in_place = |(file, path): (&PathBuf, &PathBuf)| folder.join(file) == *path;
        let has_constants = role != Role::UserSolution && !self.constants.is_empty();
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

    fn require_allowed(&self, language: &str, files: &[PathBuf]) -> Result<()> {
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
        let folder = persistent_temp_dir()?;
        for (name, origin) in origins {
            let (file, mut bytes) = (folder.join(name), fs::read(origin)?);
            if let (true, Ok(text)) = (role != Role::UserSolution, str::from_utf8(&bytes)) {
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
