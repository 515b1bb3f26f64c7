//! Compiles a bundle as a judge would: alone in a folder, with bare `rustc`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

use crate::cargo::Program;
use crate::edition::{Change, Edition};

/// The minor version of the first compiler with edition 2024.
const KNOWS_2024: u32 = 85;

pub(crate) struct Rustc {
    pub(crate) path: PathBuf,
    pub(crate) version: String,
    pub(crate) newest_edition: Edition,
}

/// How many errors are wanted. Stopping at the first saves most of the time of a failing run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Errors {
    First,
    All,
}

/// The diagnostics and the output of one run of the compiler.
pub(crate) struct Compiled {
    /// Its errors, if it failed.
    pub(crate) errors: Option<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    folder: tempfile::TempDir,
}

impl Rustc {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let name = path.display();
        let output = Command::new(path).arg("--version").output();
        let output = output.with_context(|| format!("cannot run {name}"))?;
        let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        let minor = version
            .split('.')
            .nth(1)
            .and_then(|it| it.parse::<u32>().ok());
        let minor = minor.with_context(|| format!("{name} does not answer as rustc does"))?;
        Ok(Rustc {
            path: path.to_owned(),
            version,
            newest_edition: if minor >= KNOWS_2024 {
                Edition::E2024
            } else {
                Edition::E2021
            },
        })
    }

    pub(crate) fn sysroot(&self) -> Result<PathBuf> {
        let output = Command::new(&self.path).arg("--print=sysroot").output()?;
        Ok(String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Compiles and links the text, and copies the result to `executable`.
    pub(crate) fn build(
        &self,
        program: &Program,
        text: &str,
        edition: Edition,
        flags: &[&str],
        executable: Option<&Path>,
    ) -> Result<()> {
        let compiled = self.compile(program, text, edition, flags, Errors::All)?;
        if let Some(errors) = &compiled.errors {
            bail!("the bundle does not compile in edition {edition}:\n{errors}");
        }
        executable.map_or(Ok(()), |path| install(&compiled.artifact(), path))
    }

    pub(crate) fn compile(
        &self,
        program: &Program,
        text: &str,
        edition: Edition,
        flags: &[impl AsRef<str>],
        errors: Errors,
    ) -> Result<Compiled> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let file = folder.path().join(format!("{}.rs", program.name));
        save(&file, text)?;

        let mut command = Command::new(&self.path);
        command
            .arg(&file)
            .arg("-o")
            .arg(folder.path().join("artifact"));
        command.args(["--error-format=json", "--edition", &edition.to_string()]);
        command.args(flags.iter().map(AsRef::as_ref));
        command.args(program.has_overflow_checks.then_some("-Coverflow-checks"));
        command.args(&program.link_flags);
        command.arg(format!("--remap-path-prefix={}=", folder.path().display()));
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot run {}", self.path.display()))?;
        let mut said = String::new();
        for line in BufReader::new(child.stderr.take().context("rustc has no output")?).split(b'\n')
        {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            said.extend([&line, "\n"]);
            if errors == Errors::First
                && serde_json::from_str(&line)
                    .is_ok_and(|it: Diagnostic| it.level == DiagnosticLevel::Error)
            {
                _ = child.kill();
                break;
            }
        }
        let status = child.wait()?;
        let mut compiled = Compiled {
            errors: None,
            diagnostics: said
                .lines()
                .filter_map(|line| serde_json::from_str(line).ok())
                .collect(),
            folder,
        };
        if !status.success() {
            compiled.errors = compiled.rendered(DiagnosticLevel::Error);
            ensure!(
                compiled.errors.is_some(),
                "rustc failed ({}): {said}",
                status
            );
        }
        Ok(compiled)
    }
}

impl Compiled {
    pub(crate) fn artifact(&self) -> PathBuf {
        self.folder.path().join("artifact")
    }

    pub(crate) fn warnings(&self) -> Option<String> {
        self.rendered(DiagnosticLevel::Warning)
    }

    /// The first few messages of one level, without the closing count and the migration lints.
    fn rendered(&self, level: DiagnosticLevel) -> Option<String> {
        let is_count = |it: &Diagnostic| {
            it.message.ends_with(" emitted") || it.message.starts_with("aborting")
        };
        let is_ours = |it: &Diagnostic| {
            level == DiagnosticLevel::Warning && Change::of(it).is_some_and(|it| it.is_silent)
        };
        (self.diagnostics.iter())
            .filter(|it| it.level == level && !is_count(it) && !is_ours(it))
            .filter_map(|it| it.rendered.clone())
            .take(4)
            .reduce(|all, next| all + &next)
            .map(|all| all.trim_end().to_owned())
    }
}

/// Replaces an executable, even one that is running.
pub(crate) fn install(built: &Path, executable: &Path) -> Result<()> {
    _ = fs::remove_file(executable);
    fs::copy(built, executable)
        .with_context(|| format!("cannot write {}", executable.display()))?;
    Ok(())
}

pub(crate) fn save(file: &Path, text: &str) -> Result<()> {
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}
