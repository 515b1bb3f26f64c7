//! Builds a source under a problem's rules: its language, constants, included files and limits.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use judge_runner::Program;
use serde::Deserialize;

use super::cargo_binary::CargoBinary;
use super::compile::{self, Unit};
use super::files::{Source, files_of, is_portable_name};
use super::folders::persistent_temp_dir;
use super::java;
use super::language::{self, Language, Languages, Unavailable};
use crate::output;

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
    /// For a language, the variant that takes its place if that is installed, such as `pypy3` for `python3`.
    pub prefer: BTreeMap<String, String>,
    /// Whether even a single file runs in a folder of its own, which holds only the solution's files.
    pub own_folder: bool,
    /// Whether the problem's own files are ignored unless they have portable names.
    pub portable_names: bool,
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
        output::note_command(&program);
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

    /// A note for a solution that fails, if the problem prefers a variant of its language that is missing.
    pub fn missing_preference(&self, source: &Source) -> Option<String> {
        let (languages, (folder, files)) =
            (language::all(&self.languages).ok()?, source.files().ok()?);
        let paths = files.iter().map(|file| folder.join(file)).collect_vec();
        let name = language::of(&languages, &paths)
            .ok()
            .filter(|_| source.language.is_none())?;
        let (variant, language) = self.preference(&languages, name)?;
        let is_missing = language.identify_tools(&folder).is_err();
        let what = if variant == "pypy3" {
            "PyPy (pypy3)"
        } else {
            variant
        };
        is_missing.then(|| {
            format!("the package is meant for {what}, which is not installed, so {name} was used")
        })
    }

    /// The preferred variant of a language, unless the user or the problem has set that language up.
    fn preference<'a>(
        &self,
        languages: &'a Languages,
        name: &str,
    ) -> Option<(&'a str, &'a Language)> {
        let (variant, language) = languages.get_key_value(self.prefer.get(name)?)?;
        (!languages.get(name)?.is_customized).then_some((variant, language))
    }

    fn try_to_build(&self, source: &Source, role: Role, memory_mb: u64) -> Result<Program> {
        let (folder, mut files) = source.files()?;
        if role != Role::UserSolution && source.path.is_dir() {
            files.retain(|file| self.takes(file));
        }
        let paths = files.iter().map(|file| folder.join(file)).collect_vec();
        (paths.iter().chain(&source.with)).for_each(|file| output::note_input(file));
        let is_script = |file: &PathBuf| file == "build" || file == "run";
        if role == Role::Tool && source.path.is_dir() && files.iter().any(is_script) {
            let origins = files.into_iter().zip(paths).collect();
            return compile::with_scripts(&self.stage(&origins, |_| true)?);
        }
        let languages = language::all(&self.languages)?;
        let (name, base, language) = self.language_of(source, role, &languages, &paths)?;
        let supplied = self.supplied.get(name).or(self.supplied.get("default"));
        let supplied = supplied.filter(|_| role != Role::Tool);
        if role != Role::Tool {
            self.require_allowed(name, &paths)?;
        }
        if name == "rust"
            && supplied.is_none()
            && let Some(binary) = CargoBinary::find(&source.path)?
        {
            return binary.build();
        }

        let own_name = |(file, path): (&PathBuf, &PathBuf)| {
            let proper = java::proper_name(path).map(|name| file.with_file_name(name));
            (proper.unwrap_or(file.clone()), path.clone())
        };
        let mut origins: BTreeMap<_, _> = files.iter().zip(&paths).map(own_name).collect();
        if let Some(supplied) = supplied {
            let files = files_of(supplied)?
                .into_iter()
                .filter(|file| self.takes(file));
            origins.extend(files.map(|file| (file.clone(), supplied.join(file))));
        }
        // Constants are replaced in the problem's files, whoever's solution they join.
        let is_problems = |origin: &PathBuf| role != Role::UserSolution || !paths.contains(origin);
        let has_constants = !self.constants.is_empty() && origins.values().any(is_problems);
        let is_in_place = |(file, path): (&PathBuf, &PathBuf)| folder.join(file) == *path;
        let needs_folder = self.own_folder && role != Role::Tool;
        let mut include = self.include.clone();
        let folder = if has_constants || needs_folder || !origins.iter().all(is_in_place) {
            include.push(folder);
            self.stage(&origins, is_problems)?
        } else {
            folder
        };
        let unit = Unit {
            language,
            base,
            folder,
            files: origins.into_keys().collect(),
            source,
            include,
        };
        let program = unit.program(memory_mb)?;
        output::note_command(&program);
        // Such a program may open the files that came with it.
        Ok(
            match source.path.is_dir() || supplied.is_some() || needs_folder {
                true => program.in_folder(unit.folder),
                false => program,
            },
        )
    }

    /// The name and the entry of a source's language, and the entry of the variant to build it with.
    fn language_of<'a>(
        &self,
        source: &'a Source,
        role: Role,
        languages: &'a Languages,
        files: &[PathBuf],
    ) -> Result<(&'a str, &'a Language, &'a Language)> {
        let entry = |name: &str| {
            let unknown = || Unavailable(format!("no language is set up for {name}"));
            languages.get(name).ok_or_else(unknown)
        };
        if let Some(name) = &source.language {
            let base = entry(name)?.variant_of.as_ref().unwrap_or(name);
            return Ok((base, entry(base)?, entry(name)?));
        }
        let name = language::of(languages, files)?;
        // A tool is not timed, and may need libraries that only the usual interpreter has.
        let preferred = self
            .preference(languages, name)
            .filter(|_| role != Role::Tool || name != "python3");
        let is_installed = |it: &&Language| it.identify_tools(Path::new(".")).is_ok();
        let preferred = preferred.map(|(_, language)| language).filter(is_installed);
        Ok((name, entry(name)?, preferred.unwrap_or(entry(name)?)))
    }

    /// Whether a file of the problem, given by its path within a program's folder, is part of that program.
    fn takes(&self, file: &Path) -> bool {
        !self.portable_names || file.iter().all(is_portable_name)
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
    fn stage(
        &self,
        origins: &BTreeMap<PathBuf, PathBuf>,
        has_constants: impl Fn(&PathBuf) -> bool,
    ) -> Result<PathBuf> {
        let folder = persistent_temp_dir()?;
        for (name, origin) in origins {
            output::note_input(origin);
            let (file, mut bytes) = (folder.join(name), fs::read(origin)?);
            if let (true, Ok(text)) = (has_constants(origin), str::from_utf8(&bytes)) {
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
