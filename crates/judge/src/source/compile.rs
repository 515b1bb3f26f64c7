//! Runs a language's commands on files that are all in their places.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_runner::{Input, Limits, Program, Run};

use super::cache::{self, Entry};
use super::files::Source;
use super::java;
use super::language::{Language, Unavailable, fill};

const LIMITS: Limits = Limits::new(Duration::from_secs(300), 8192);
/// The first errors are the ones that count.
const LINES_SHOWN: usize = 40;
/// These change what a compiler reads.
const SEARCH_PATHS: [&str; 4] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
];

pub(super) struct Unit<'a> {
    pub language: &'a Language,
    /// The compiler runs here, and is given relative paths: a copy of the source finds the same build.
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    pub source: &'a Source,
    pub include: Vec<PathBuf>,
}

impl Unit<'_> {
    pub fn program(&self, memory_mb: u64) -> Result<Program> {
        let tools = self.identify_tools()?;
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
            ("flags", self.language.flags.as_deref().unwrap_or_default()),
            ("main", &main.map(quote).unwrap_or_default()),
            ("folder", &quote(&built)),
            ("out", &quote(built.join("program"))),
            ("class", &class),
            ("memory", &memory_mb.to_string()),
        ];
        Ok(Program::shell(&fill(command, &values)))
    }

    /// A number that changes when the compiler does. Fails if there is none.
    fn identify_tools(&self) -> Result<u64> {
        let tools = self.language.tools()?;
        let stamps = tools.iter().map(|tool| cache::date_stamp(tool));
        let mut version = Vec::new();
        if let Some(command) = &self.language.version {
            let run = self.run(command)?;
            if run.exit_code() != Some(0) {
                bail!(Unavailable(format!("`{command}` fails on this machine")));
            }
            version = run.stdout;
        }
        let paths = SEARCH_PATHS.map(env::var_os);
        Ok(cache::digest((stamps.collect_vec(), version, paths)))
    }

    fn build(&self, command: &str, tools: u64) -> Result<PathBuf> {
        let relative = |path: &PathBuf| relative(path, &self.folder);
        let mut sources = self.sources();
        sources.extend(self.source.with.iter().map(relative));
        let with_folders = self.source.with.iter().filter_map(|file| file.parent());
        let mut places = vec![self.folder.clone()];
        places.extend(with_folders.map(PathBuf::from).chain(self.include.clone()));

        let words = |files: &[PathBuf]| files.iter().map(quote).join(" ");
        let includes = places[1..].iter().map(relative).map(quote);
        let includes = includes.map(|place| format!("-I {place}")).join(" ");
        let (all, main) = (words(&sources), words(self.main_for(command)?.as_slice()));
        let line_for = |folder: &Path| {
            let values = [
                ("flags", self.language.flags.as_deref().unwrap_or_default()),
                ("includes", &includes),
                ("sources", &all),
                ("main", &main),
                ("folder", &quote(folder)),
                ("out", &quote(folder.join("program"))),
            ];
            fill(command, &values)
        };
        let entry = Entry::new(cache::digest((
            line_for(Path::new("")),
            tools,
            self.source.stamp(),
        )));
        entry.build(&places, |folder| {
            let printed = compile(&line_for(folder), &self.folder)?;
            let listed = sources.iter().map(|file| file.to_string_lossy().into());
            let is_standalone = self.language.standalone == Some(true);
            let read = cache::inputs_in(&printed).or(is_standalone.then(Vec::new));
            Ok(read.map(|read| listed.chain(read).collect()))
        })
    }

    fn run(&self, line: &str) -> Result<Run> {
        let program = Program::shell(line).in_folder(&self.folder);
        Ok(program.run(Input::Bytes(b""), LIMITS)?)
    }

    /// The files in the language itself, as opposed to headers and data.
    fn sources(&self) -> Vec<PathBuf> {
        let own = self.files.iter().filter(|file| self.language.owns(file));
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
