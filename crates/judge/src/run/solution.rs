//! Chooses the program to judge, and builds it if it is one of the checkout's solvers.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::problem::Problem;
use crate::process::Program;
use crate::{Puzzle, parallel};

/// Where the user wants the solutions taken from.
pub(crate) struct Choice {
    pub cmd: Option<String>,
    pub bundle: bool,
    pub rustc: Option<OsString>,
    pub checkout: Option<PathBuf>,
}

impl Choice {
    /// The solution for each problem.
    pub fn find(&self, problems: &[Problem]) -> Result<Vec<Program>> {
        let is_alone = problems.len() == 1;
        ensure!(
            is_alone || self.cmd.is_none(),
            "name the PROBLEM that --cmd solves"
        );
        let find = |problem: &Problem| {
            let solution = self.choose(problem, is_alone)?;
            solution.require_found()?;
            Ok(solution)
        };
        // Cargo builds one thing at a time anyway, and would repeat a shared crate's errors.
        if self.bundle {
            parallel::each(problems, find)
        } else {
            problems.iter().map(find).collect()
        }
    }

    fn choose(&self, problem: &Problem, is_alone: bool) -> Result<Program> {
        let name = &problem.name;
        if let Some(line) = &self.cmd {
            return Ok(Program::shell(line));
        }
        // Among several problems, one with a command of its own has no bundle to judge.
        if let Some(command) = problem
            .command
            .as_ref()
            .filter(|_| !(self.bundle && is_alone))
        {
            return Ok(command.clone());
        }
        let executable = match &self.checkout {
            Some(checkout) if self.bundle => Some(self.compile_bundle(checkout, name)?),
            Some(checkout) => solver_package(cargo_in(checkout), name)?
                .map(|package| build_solver(cargo_in(checkout), &package))
                .transpose()?,
            None if self.bundle => bail!("--bundle needs the source: use scripts/judge.sh"),
            None => installed_solver(name),
        };
        let advice = "give --cmd COMMAND, or a command in problem.toml";
        executable
            .map(Program::new)
            .with_context(|| format!("no solution for {name}: {advice}"))
    }

    fn compile_bundle(&self, checkout: &Path, problem: &str) -> Result<PathBuf> {
        let mut script = Command::new(checkout.join("scripts/bundle.sh"));
        script.args([problem, "--compile"]);
        script.envs(self.rustc.iter().map(|compiler| ("BUNDLE_RUSTC", compiler)));
        let paths = output_of(&mut script).with_context(|| format!("cannot bundle {problem}"))?;
        Ok(paths
            .lines()
            .last()
            .context("bundle.sh named no executable")?
            .into())
    }
}

/// What a problem's solver may be called, as a package and as an executable.
fn solver_names(problem: &str) -> [String; 2] {
    [format!("solver-{problem}"), problem.into()]
}

/// Looks beside the judge, where `cargo build` and `cargo install` put it, and then on `PATH`.
pub(crate) fn installed_solver(problem: &str) -> Option<PathBuf> {
    problem.parse::<Puzzle>().ok()?;
    let beside = env::current_exe()
        .ok()
        .and_then(|judge| Some(judge.parent()?.into()));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = beside.into_iter().chain(env::split_paths(&path));
    let mut files = folders.flat_map(|folder| solver_names(problem).map(|name| folder.join(name)));
    files.find(|file| file.is_file())
}

fn cargo_in(checkout: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(checkout);
    cargo
}

/// The package that solves the problem, if the workspace has one.
pub(crate) fn solver_package(mut cargo: Command, problem: &str) -> Result<Option<String>> {
    cargo.args(["metadata", "--no-deps", "--format-version=1"]);
    let workspace: Value = serde_json::from_str(&output_of(&mut cargo)?)?;
    let packages = workspace["packages"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let is_package = |name: &String| packages.iter().any(|package| package["name"] == **name);
    Ok(solver_names(problem).into_iter().find(is_package))
}

/// Builds a solver, and returns the path that Cargo reports.
pub(crate) fn build_solver(mut cargo: Command, package: &str) -> Result<PathBuf> {
    cargo.args(["build", "--quiet", "--release"]);
    cargo.args(["--package", package, "--bin", package]);
    cargo.arg("--message-format=json-render-diagnostics");
    let messages = output_of(&mut cargo).with_context(|| format!("cannot build {package}"))?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .find_map(|message| Some(message["executable"].as_str()?.into()))
        .with_context(|| format!("Cargo built no {package}"))
}

/// Runs a build tool, whose complaints go straight to the user.
pub(crate) fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
