//! Compiles a bundle as a judge would: alone in a folder, with bare `rustc`.

use std::path::Path;
use std::process::{Command, Output};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];
const CHECK: [&str; 2] = ["-O", "--emit=metadata"];

/// The minor version of the first compiler with edition 2024.
const KNOWS_2024: u32 = 85;

pub(crate) struct Rustc<'a> {
    program: &'a Path,
    editions: Vec<&'static str>,
}

impl<'a> Rustc<'a> {
    /// Takes every edition that the compiler knows, unless one is `wanted`.
    pub(crate) fn new(program: &'a Path, wanted: Option<&str>) -> Result<Self> {
        let name = program.display();
        let output = Command::new(program).arg("--version").output();
        let output = output.with_context(|| format!("cannot run {name}"))?;
        let minor = String::from_utf8_lossy(&output.stdout)
            .split('.')
            .nth(1)
            .map(str::parse::<u32>);
        let minor = minor
            .and_then(Result::ok)
            .with_context(|| format!("{name} does not answer as rustc does"))?;
        let known = &EDITIONS[..if minor >= KNOWS_2024 { 4 } else { 3 }];
        let editions: Vec<_> = known
            .iter()
            .copied()
            .filter(|&it| wanted.is_none_or(|wanted| wanted == it))
            .collect();
        ensure!(
            !editions.is_empty(),
            "{name} knows only the editions {}",
            known.join(", ")
        );
        Ok(Rustc { program, editions })
    }

    /// The edition to ask for, if rustc's default has not been checked.
    pub(crate) fn required_edition(&self) -> Option<&str> {
        Some(self.editions[0]).filter(|&edition| edition != EDITIONS[0])
    }

    /// Checks the text in every edition, and returns the warnings of the first that has any.
    pub(crate) fn check(&self, problem: &str, text: &str) -> Result<String> {
        thread::scope(|scope| {
            let start = |edition| {
                let check = move || self.run(problem, text, edition, &CHECK, None);
                (edition, thread::Builder::new().spawn_scoped(scope, check))
            };
            let checks: Vec<_> = self.editions.iter().copied().map(start).collect();
            let mut warnings = String::new();
            for (edition, check) in checks {
                let output = check?.join().expect("running rustc does not panic")?;
                let messages = require_success(output, edition)?;
                if warnings.is_empty() && !messages.is_empty() {
                    warnings = format!("in edition {edition}:\n{messages}");
                }
            }
            Ok(warnings)
        })
    }

    /// Some errors show only when code is generated and linked. Without an `executable` to keep,
    /// this spares the time of optimising.
    pub(crate) fn build(&self, problem: &str, text: &str, executable: Option<&Path>) -> Result<()> {
        let flag = if executable.is_some() {
            "-O"
        } else {
            "-Cdebug-assertions=off"
        };
        let edition = self.editions[0];
        require_success(
            self.run(problem, text, edition, &[flag], executable)?,
            edition,
        )
        .map(drop)
    }

    /// The errors' headlines, if the text does not compile in the first edition.
    pub(crate) fn errors(&self, text: &str) -> Result<Option<String>> {
        let diagnostics = self.diagnose(text)?.into_iter();
        let errors = diagnostics.filter(|it| it.level == DiagnosticLevel::Error);
        Ok(errors
            .map(|error| error.message)
            .reduce(|all, next| all + "\n" + &next))
    }

    /// The byte at which each use of a deprecated item ends.
    pub(crate) fn deprecated_uses(&self, text: &str) -> Result<Vec<usize>> {
        Ok((self.diagnose(text)?.into_iter())
            .filter(|message| {
                message
                    .code
                    .as_ref()
                    .is_some_and(|it| it.code == "deprecated")
            })
            .flat_map(|message| message.spans)
            .map(|span| span.byte_end as usize)
            .collect())
    }

    fn diagnose(&self, text: &str) -> Result<Vec<Diagnostic>> {
        let flags = [
            &CHECK[..],
            &["--error-format=json", "-Aunused", "-Anonstandard_style"],
        ]
        .concat();
        let output = self.run("trial", text, self.editions[0], &flags, None)?;
        let lines = output.stderr.split(|&byte| byte == b'\n');
        Ok(lines
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect())
    }

    fn run(
        &self,
        name: &str,
        text: &str,
        edition: &str,
        flags: &[&str],
        keep: Option<&Path>,
    ) -> Result<Output> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let file = folder.path().join(format!("{name}.rs"));
        let output = keep.map_or_else(|| folder.path().join("output"), Path::to_owned);
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;

        let mut command = Command::new(self.program);
        command
            .args(flags)
            .args(["--edition", edition, "-o"])
            .arg(output)
            .arg(&file);
        command.arg(format!("--remap-path-prefix={}=", folder.path().display()));
        command
            .output()
            .with_context(|| format!("cannot run {}", self.program.display()))
    }
}

fn require_success(output: Output, edition: &str) -> Result<String> {
    let messages = String::from_utf8_lossy(&output.stderr)
        .trim_end()
        .to_owned();
    ensure!(
        output.status.success(),
        "the bundle does not compile in edition {edition} (--edition checks only one):\n{messages}"
    );
    Ok(messages)
}
