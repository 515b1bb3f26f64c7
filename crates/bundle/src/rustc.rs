//! Compiles a bundle as a judge would: alone in a folder, with bare `rustc`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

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
        let mut warnings = String::new();
        for edition in &self.editions {
            let messages = self.run(problem, text, edition, &["-O", "--emit=metadata"], None)?;
            if warnings.is_empty() && !messages.is_empty() {
                warnings = format!("in edition {edition}:\n{messages}");
            }
        }
        Ok(warnings)
    }

    /// Some errors show only when code is generated and linked. Without an `executable` to keep,
    /// this spares the time of optimising.
    pub(crate) fn build(&self, problem: &str, text: &str, executable: Option<&Path>) -> Result<()> {
        let flag = if executable.is_some() {
            "-O"
        } else {
            "-Cdebug-assertions=off"
        };
        self.run(problem, text, self.editions[0], &[flag], executable)
            .map(drop)
    }

    fn run(
        &self,
        problem: &str,
        text: &str,
        edition: &str,
        flags: &[&str],
        keep: Option<&Path>,
    ) -> Result<String> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let file = folder.path().join(format!("{problem}.rs"));
        let output = keep.map_or_else(|| folder.path().join("output"), Path::to_owned);
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;

        let mut command = Command::new(self.program);
        command
            .args(flags)
            .args(["--edition", edition, "-o"])
            .arg(output)
            .arg(&file);
        command.arg(format!("--remap-path-prefix={}=", folder.path().display()));
        // Under `cargo run`, these would let an `env!` pass that fails on the judge.
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_PKG"))
        {
            command.env_remove(name);
        }
        let output = command
            .output()
            .with_context(|| format!("cannot run {}", self.program.display()))?;
        let messages = String::from_utf8_lossy(&output.stderr)
            .trim_end()
            .to_owned();
        ensure!(
            output.status.success(),
            "the bundle does not compile in edition {edition} (--edition checks only one):\n{messages}"
        );
        Ok(messages)
    }
}
