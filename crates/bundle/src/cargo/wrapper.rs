//! A `RUSTC_WRAPPER` that records how Cargo compiles each crate.
//!
//! `cargo metadata` would not do: it merges the features of the whole workspace and of its tests,
//! and knows nothing of profiles, flags and what build scripts say.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Metadata;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};

use crate::diagnostics::{call_site, primary_span};
use crate::edition::{self, Change};

/// Set when this program runs as the wrapper. Its value is the user's own wrapper, if any.
const SWITCH: &str = "BUNDLE_RECORDS_RUSTC";

/// Cargo does not check a fresh crate again, so a new record format needs a new folder.
const FOLDER: &str = "bundle/records-4";

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) folder: PathBuf,
    pub(super) compiler: PathBuf,
    pub(super) arguments: Vec<String>,
    /// The configuration options, as the compiler prints them.
    pub(super) cfgs: BTreeSet<String>,
    /// The environment variables that describe the package, and those that the code reads.
    pub(super) variables: BTreeMap<String, String>,
    /// The files that the compiler read.
    pub(super) inputs: Vec<PathBuf>,
    pub(super) migration_lints: Vec<MigrationLint>,
}

/// A migration lint's report of code that a later edition reads differently.
#[derive(Serialize, Deserialize)]
pub(crate) struct MigrationLint {
    pub(crate) lint: String,
    pub(crate) file: PathBuf,
    pub(crate) byte: usize,
    /// The compiler's suggested edits, which mean the same in both editions. There may be none.
    pub(crate) fix: Vec<(Range<usize>, String)>,
}

pub(crate) fn cargo_command() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Makes Cargo compile through this program, in a folder that no other build writes to.
pub(super) fn attach(cargo: &mut Command, workspace: &Metadata) -> Result<()> {
    let own_wrapper = configured_wrapper().unwrap_or_default();
    // Cargo would take a crate as fresh that another workspace of the same layout has compiled
    // here, or that another wrapper has.
    let key = BuildHasherDefault::<DefaultHasher>::new()
        .hash_one((&workspace.workspace_root, &own_wrapper));
    let folder = workspace
        .target_directory
        .join(format!("{FOLDER}/{key:016x}"));
    cargo
        .env("RUSTC_WRAPPER", env::current_exe()?)
        .env(SWITCH, own_wrapper);
    cargo
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .arg("--target-dir")
        .arg(&folder);
    Ok(())
}

/// The `rustc` wrapper that the user has set, which may change the compiler's arguments.
fn configured_wrapper() -> Option<OsString> {
    if let Some(wrapper) = env::var_os("RUSTC_WRAPPER") {
        return Some(wrapper);
    }
    let mut cargo = cargo_command();
    cargo.args([
        "-Zunstable-options",
        "config",
        "get",
        "build.rustc-wrapper",
        "--show-origin",
    ]);
    let output = cargo.env("RUSTC_BOOTSTRAP", "1").output().ok()?;
    // Such as: build.rustc-wrapper = "tools/wrap" # /project/.cargo/config.toml
    let line = String::from_utf8(output.stdout).ok()?;
    let (value, origin) = line.split_once(" = ")?.1.split_once(" # ")?;
    let wrapper = PathBuf::from(&value[1..value.len() - 1]);
    let base = Path::new(origin)
        .ancestors()
        .nth(2)
        .filter(|it| it.is_absolute());
    Some(match wrapper.components().count() {
        0 | 1 => wrapper.into(),
        _ => base
            .map_or(env::current_dir().ok()?, Path::to_owned)
            .join(wrapper)
            .into(),
    })
}

pub(crate) fn is_called() -> bool {
    env::var_os(SWITCH).is_some()
}

/// Runs the compiler as Cargo asks.
pub(crate) fn run() -> Result<ExitCode> {
    // The command is any further wrappers, then the compiler, then its arguments.
    let command: Vec<_> = env::args().skip(1).collect();
    let programs = command.iter().take_while(|it| !it.starts_with(['-', '@']));
    let mut record = Record {
        folder: env::current_dir()?,
        compiler: programs.last().context("no compiler is named")?.into(),
        arguments: Vec::new(),
        cfgs: BTreeSet::new(),
        variables: env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
            .collect(),
        inputs: Vec::new(),
        migration_lints: Vec::new(),
    };
    for argument in &command {
        match argument.strip_prefix('@') {
            Some(file) => record
                .arguments
                .extend(fs::read_to_string(file)?.lines().map(String::from)),
            None => record.arguments.push(argument.clone()),
        }
    }
    let new_rustc = || {
        let own_wrapper = env::var_os(SWITCH).filter(|it| !it.is_empty());
        let mut words = own_wrapper
            .into_iter()
            .chain(command.iter().map(OsString::from));
        let mut rustc = Command::new(words.next().unwrap_or_default());
        rustc.args(words);
        rustc
    };
    let mut rustc = new_rustc();
    let exit = |code: Option<i32>| ExitCode::from(code.unwrap_or(1) as u8);
    let Some(stem) = record.stem() else {
        return Ok(exit(rustc.status()?.code()));
    };

    let changes = edition::changes_after(record.edition()?);
    rustc.args(changes.map(|change| format!("--force-warn={}", change.lint)));
    let output = rustc.stdout(Stdio::inherit()).output()?;
    let mut passed_on = String::new();
    for line in String::from_utf8_lossy(&output.stderr).split_inclusive('\n') {
        let diagnostic = serde_json::from_str::<Diagnostic>(line).ok();
        match diagnostic
            .as_ref()
            .and_then(|it| Some((it, Change::of(it)?)))
        {
            Some((it, change)) => record.migration_lints.extend(record.lint(it, change)),
            None => passed_on += line,
        }
    }
    if output.status.success() {
        // Only a nightly compiler would list `overflow_checks`.
        let cfgs = new_rustc()
            .arg("--print=cfg")
            .env("RUSTC_BOOTSTRAP", "1")
            .output()?;
        ensure!(
            cfgs.status.success(),
            "rustc --print=cfg failed: {}",
            String::from_utf8_lossy(&cfgs.stderr)
        );
        record.cfgs = String::from_utf8(cfgs.stdout)?
            .lines()
            .map(String::from)
            .collect();
        let inputs = fs::read_to_string(stem.with_extension("d"))?;
        let files = inputs.lines().filter_map(|line| line.strip_suffix(':'));
        let files = files.map(|it| record.folder.join(it.replace("\\ ", " ")));
        record.inputs = files.filter_map(|it| it.canonicalize().ok()).collect();
        let is_read = |name: &str| inputs.contains(&format!("# env-dep:{name}="));
        record.variables.retain(|name, _| {
            name.starts_with("CARGO_PKG_") || name == "CARGO_MANIFEST_DIR" || is_read(name)
        });
        fs::write(stem.with_extension("json"), serde_json::to_vec(&record)?)?;
    }
    io::stderr().write_all(passed_on.as_bytes())?;
    Ok(exit(output.status.code()))
}

impl Record {
    /// The record of the compilation that made a file such as `libeither-5f2c.rmeta`.
    pub(super) fn of(artifact: &Path) -> Result<Self> {
        let name = artifact.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.strip_prefix("lib").unwrap_or(&name);
        let file = artifact.with_file_name(format!("{name}.json"));
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&file)?)?);
        read().with_context(|| format!("cannot read {}; try `cargo clean`", file.display()))
    }

    /// Each value of a flag, written as `--flag value`, `--flag=value` or `-Fvalue`.
    pub(super) fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        let separator = if flag.starts_with("--") { "=" } else { "" };
        self.arguments
            .iter()
            .enumerate()
            .filter_map(move |(at, argument)| match argument.strip_prefix(flag)? {
                "" => self.arguments.get(at + 1).map(String::as_str),
                rest => rest.strip_prefix(separator),
            })
    }

    /// The name and the file of each dependency.
    pub(super) fn externs(&self) -> Vec<(String, PathBuf)> {
        let pairs = self.values("--extern").filter_map(|it| it.split_once('='));
        // A name may have options before it, as in `priv:name`.
        let pair = |(name, file): (&str, &str)| {
            (name.rsplit(':').next().unwrap_or(name).into(), file.into())
        };
        pairs.map(pair).collect()
    }

    pub(super) fn edition(&self) -> Result<edition::Edition> {
        let year = self.values("--edition").last().unwrap_or("2015");
        year.parse().map_err(anyhow::Error::msg)
    }

    /// The path of the outputs, without an extension. A probe by Cargo or a build script has none.
    fn stem(&self) -> Option<PathBuf> {
        self.values("--emit").find(|it| it.contains("dep-info"))?;
        if self.values("--print").next().is_some() {
            return None;
        }
        let (folder, name) = (
            self.values("--out-dir").next()?,
            self.values("--crate-name").next()?,
        );
        let suffix = self
            .values("-C")
            .find_map(|it| it.strip_prefix("extra-filename="))?;
        Some(Path::new(folder).join(format!("{name}{suffix}")))
    }

    fn lint(&self, diagnostic: &Diagnostic, change: &Change) -> Option<MigrationLint> {
        let bytes = |span: &DiagnosticSpan| span.byte_start as usize..span.byte_end as usize;
        let mut span = primary_span(diagnostic)?;
        // A fix that suits one expansion of a macro may not suit another.
        let is_fixable = !change.is_silent || span.expansion.is_none();
        if !is_fixable {
            span = call_site(span);
        }
        let fix = (diagnostic.children.iter().flat_map(|child| &child.spans))
            .filter(|it| it.suggestion_applicability == Some(Applicability::MachineApplicable))
            .filter(|it| is_fixable && it.file_name == span.file_name)
            .filter_map(|it| Some((bytes(it), it.suggested_replacement.clone()?)));
        Some(MigrationLint {
            lint: change.lint.to_owned(),
            file: self.folder.join(&span.file_name).canonicalize().ok()?,
            byte: bytes(span).start,
            fix: fix.collect(),
        })
    }
}
