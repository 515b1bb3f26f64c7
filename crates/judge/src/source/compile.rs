//! Runs a language's commands on files that are all in their places.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_runner::{Input, Limits, Program};

use super::files::Source;
use super::folders::persistent_temp_dir;
use super::language::{Language, fill};
use super::{cache, inputs, java};
use crate::output;

const LIMITS: Limits = {
    let mut limits = Limits::new(Duration::from_secs(300), 8192);
    limits.output_mb = 256;
    limits
};
const RULES: &str = "rules.d";
/// The first errors are the ones that count.
const LINES_SHOWN: usize = 40;

pub(super) struct Unit<'a> {
    pub language: &'a Language,
    /// The language whose extensions mark the sources. It differs from `language` for a variant.
    pub base: &'a Language,
    /// The compiler runs here, and is given relative paths: a copy of the source finds the same build.
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    pub source: &'a Source,
    pub include: Vec<PathBuf>,
}

impl Unit<'_> {
    pub fn program(&self, memory_mb: u64) -> Result<Program> {
        let tools = self.language.identify_tools(&self.folder)?;
        let built = match &self.language.build {
            Some(command) => self.build(command, tools)?,
            None => self.folder.clone(),
        };
        let command = self.language.run.as_deref().unwrap_or_default();
        let class = match command.contains("{class}") {
            true => quote(java::main_class(&built, &self.entry_names())?),
            false => String::new(),
        };
        let main = self.main_for(command)?.map(|main| self.folder.join(main));
        let values = [
            ("flags", self.flags()),
            ("main", &main.map(quote).unwrap_or_default()),
            ("folder", &quote(&built)),
            ("out", &quote(built.join("program"))),
            ("class", &class),
            ("memory", &memory_mb.to_string()),
            ("heap", &java::heap_mb(memory_mb).to_string()),
        ];
        Ok(Program::shell(&fill(command, &values)))
    }

    /// Returns the folder of the build, which comes from the cache if building would give the same.
    fn build(&self, command: &str, tools: u64) -> Result<PathBuf> {
        let key = self.cache_key(command, tools)?;
        if let Some(cached) = key.and_then(cache::find) {
            return Ok(cached);
        }
        let folder = persistent_temp_dir()?;
        let rules = compile(&self.build_line(command, &folder)?, &self.folder)?;
        self.files_listed_in(&rules);
        // A file may have been edited while the compiler ran.
        let is_current = key.is_some() && self.cache_key(command, tools)? == key;
        let cached = key
            .filter(|_| is_current)
            .and_then(|key| cache::store(key, &folder));
        Ok(cached.unwrap_or(folder))
    }

    /// A digest of everything that decides the build, or `None` if that is not known.
    fn cache_key(&self, command: &str, tools: u64) -> Result<Option<u64>> {
        let language = self.language;
        let is_known = language.standalone == Some(true) || language.preprocess.is_some();
        if !is_known || !inputs::are_plain(self.flags()) {
            return Ok(None);
        }
        let own = self.files.iter().map(|file| self.folder.join(file));
        let mut files = own.chain(self.source.with.clone()).collect_vec();
        let (mut preprocessed, mut rules) = (Vec::new(), String::new());
        if let Some(preprocess) = &language.preprocess {
            let scratch = judge_runner::scratch_folder()?;
            let program = Program::shell(&self.build_line(preprocess, scratch.path())?);
            let run = program
                .in_folder(&self.folder)
                .run(Input::Bytes(b""), LIMITS)?;
            let written = fs::read_to_string(scratch.path().join(RULES));
            let (None, Ok(written)) = (run.failure(), written) else {
                return Ok(None);
            };
            (preprocessed, rules) = (run.stdout, written);
            files.extend(self.files_listed_in(&rules));
        }
        // In comments, rustc lists the variables that the program reads, with their values.
        let variables = rules.lines().filter(|it| it.starts_with('#')).collect_vec();
        let line = self.build_line(command, Path::new(""))?;
        let fingerprint = inputs::fingerprint(&preprocessed, &files);
        Ok(fingerprint.map(|it| cache::digest((it, line, tools, variables))))
    }

    /// The files that a compiler says it has read. No report may replace them.
    fn files_listed_in(&self, rules: &str) -> Vec<PathBuf> {
        let files = inputs::prerequisites(rules)
            .into_iter()
            .map(|name| self.folder.join(name));
        files.inspect(|file| output::note_input(file)).collect()
    }

    /// `command` with its placeholders filled in, for a build into `folder`.
    fn build_line(&self, command: &str, folder: &Path) -> Result<String> {
        let relative = |path: &Path| relative(path, &self.folder);
        let words = |files: &[PathBuf]| files.iter().map(quote).join(" ");
        let mut sources = self.sources();
        sources.extend(self.source.with.iter().map(|file| relative(file)));
        let with_folders = self.source.with.iter().filter_map(|file| file.parent());
        let includes = with_folders.chain(self.include.iter().map(AsRef::as_ref));
        let includes = includes.map(|place| format!("-I {}", quote(relative(place))));
        let values = [
            ("flags", self.flags()),
            ("includes", &includes.collect_vec().join(" ")),
            ("sources", &words(&sources)),
            ("main", &words(self.main_for(command)?.as_slice())),
            ("folder", &quote(folder)),
            ("out", &quote(folder.join("program"))),
            ("rules", &quote(folder.join(RULES))),
        ];
        Ok(fill(command, &values))
    }

    fn flags(&self) -> &str {
        self.language.flags.as_deref().unwrap_or_default()
    }

    /// The files in the language itself, as opposed to headers and data.
    fn sources(&self) -> Vec<PathBuf> {
        let own = self.files.iter().filter(|file| self.base.owns(file));
        let own = own.collect_vec();
        let files = if own.is_empty() {
            self.files.iter().collect()
        } else {
            own
        };
        // A name that starts with a dash would be taken for an option.
        let guard = |file: &PathBuf| match file.to_string_lossy().starts_with(['-', '@']) {
            true => Path::new(".").join(file),
            false => file.clone(),
        };
        files.into_iter().map(guard).collect()
    }

    /// What the file or class to start from may be called, the best first.
    fn entry_names(&self) -> Vec<&str> {
        let own = self.source.path.file_stem().and_then(|it| it.to_str());
        let usual = ["__main__", "main", "Main"];
        let names = self.source.entry.as_deref().into_iter();
        names.chain(usual).chain(own).collect()
    }

    /// The file to start from, if `command` wants one.
    fn main_for(&self, command: &str) -> Result<Option<PathBuf>> {
        if !command.contains("{main}") {
            return Ok(None);
        }
        let sources = self.sources();
        let named = |name: &str| {
            let mut sources = sources.iter();
            sources.find(|file| file.as_path() == name || file.with_extension("").as_path() == name)
        };
        let main = self.entry_names().into_iter().find_map(named);
        let main = main.or(sources.iter().exactly_one().ok());
        Ok(Some(
            main.context("none of its files is named main")?.clone(),
        ))
    }
}

/// Builds a copy of a folder that has its own `build` script, `run` script, or both.
pub(super) fn with_scripts(folder: &Path) -> Result<Program> {
    compile(
        "chmod -R u+x . && if [ -e build ]; then ./build; fi",
        folder,
    )?;
    let run = folder.join("run");
    ensure!(run.is_file(), "its build script made no file named run");
    Ok(Program::shell(&format!("exec {}", quote(run))).in_folder(folder))
}

/// Runs a build command, and returns what it printed.
fn compile(line: &str, folder: &Path) -> Result<String> {
    let scratch = judge_runner::scratch_folder()?;
    let log = scratch.path().join("log");
    let program = Program::shell(&format!("exec 2>{}; {line}", quote(&log))).in_folder(folder);
    let run = program.run(Input::Bytes(b""), LIMITS)?;
    if let Some((_, how)) = run.exceeded_limit() {
        bail!("the compiler {how}");
    }
    let printed = String::from_utf8_lossy(&run.stdout).into_owned();
    let Some(crash) = run.crash() else {
        return Ok(printed);
    };
    let log = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let said = [log.trim_end(), printed.trim_end(), &crash];
    let mut lines = said.iter().find(|it| !it.is_empty()).unwrap_or(&"").lines();
    let shown = lines.by_ref().take(LINES_SHOWN).join("\n");
    match lines.count() {
        0 => bail!("compile error\n{shown}"),
        more => bail!("compile error\n{shown}\n... and {more} more lines"),
    }
}

/// The way to `path` from `folder`, which has no links in it.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let path = path.canonicalize().unwrap_or(path.into());
    let ancestors = folder.ancestors().enumerate();
    let mut ways = ancestors.filter_map(|(up, common)| Some((up, path.strip_prefix(common).ok()?)));
    match ways.next() {
        Some((up, down)) => Path::new(&format!("./{}", "../".repeat(up))).join(down),
        None => path.clone(),
    }
}

fn quote(path: impl AsRef<Path>) -> String {
    Program::new(path.as_ref()).to_string()
}
