//! Chooses the program to judge, and builds it if it is one of the checkout's solvers.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_rules::Puzzle;
use judge_runner::Program;

use crate::problem::Problem;
use crate::source::cargo::{self, Workspace, cargo_in, output_of, solver_names};
use crate::source::{CargoBinary, Role, Source};
use crate::warning::warn;
use crate::{output, parallel};

/// Where the user wants the solutions taken from.
#[derive(Default)]
pub(crate) struct SolutionOptions {
    pub cmd: Option<String>,
    pub source: Option<PathBuf>,
    pub bundle: bool,
    pub rustc: Option<OsString>,
    pub checkout: Option<PathBuf>,
}

impl SolutionOptions {
    /// The solution for each problem.
    pub fn find(&self, problems: &[Problem]) -> Result<Vec<Program>> {
        let is_alone = problems.len() == 1;
        ensure!(
            is_alone || self.cmd.is_none(),
            "name the PROBLEM that --cmd solves"
        );
        if let Some(path) = &self.source {
            ensure!(is_alone, "name the PROBLEM that --source solves");
            return Ok(vec![self.build(&problems[0], path)?]);
        }
        if self.cmd.is_some() && !problems[0].builder.supplied.is_empty() {
            warn("the files that this problem adds to a solution are added only with --source");
        }
        let given = |problem: &Problem| match &self.cmd {
            Some(line) => Some(Program::shell(line)),
            // Among several problems, one with a command of its own has no bundle to judge.
            None => (problem.command.clone()).filter(|_| !(self.bundle && is_alone)),
        };
        let unsolved = problems.iter().filter(|it| given(it).is_none());
        let unsolved: Vec<_> = unsolved.map(|it| &it.name[..]).collect();
        let mut solvers = self.solvers(&unsolved)?.into_iter().map(Program::new);
        let solution = |problem: &Problem| {
            checked(match given(problem) {
                Some(command) if self.cmd.is_none() => self.with_own_binary(command)?,
                Some(command) => command,
                None => solvers.next().expect("each unsolved problem has a solver"),
            })
        };
        problems.iter().map(solution).collect()
    }

    /// If a problem's command starts with a binary of the checkout, builds it and puts it on `PATH`.
    fn with_own_binary(&self, command: Program) -> Result<Program> {
        let Some(checkout) = &self.checkout else {
            return Ok(command);
        };
        let (workspace, line) = (Workspace::read(cargo_in(checkout))?, command.to_string());
        let Some(binary) = line
            .split(' ')
            .next()
            .and_then(|name| workspace.solver(name))
        else {
            return Ok(command);
        };
        let built = cargo::build(cargo_in(checkout), cargo::JUDGED, &[binary])?;
        let folders = built.iter().filter_map(|file| Some(file.parent()?.into()));
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(folders.chain(env::split_paths(&path)))?;
        Ok(command.env("PATH", path))
    }

    fn build(&self, problem: &Problem, path: &Path) -> Result<Program> {
        if !self.bundle {
            return (problem.builder).build(
                &Source::new(path),
                Role::UserSolution,
                problem.limits.memory_mb,
            );
        }
        let submission = CargoBinary::find(path).and_then(|binary| {
            let binary = binary.context("it is not a binary of a Cargo package")?;
            binary.build_submission(self.rustc.as_deref())
        });
        submission.with_context(|| format!("cannot bundle {}", path.display()))
    }

    /// Our solver for each of the problems.
    fn solvers(&self, problems: &[&str]) -> Result<Vec<PathBuf>> {
        let missing = |name: &str| {
            format!(
                "no solution for {name}: give --cmd COMMAND or --source FILE, or a command in problem.toml"
            )
        };
        match &self.checkout {
            _ if problems.is_empty() => Ok(Vec::new()),
            Some(checkout) if self.bundle => {
                parallel::each(problems, |name| self.compile_bundle(checkout, name))
            }
            Some(checkout) => {
                let workspace = Workspace::read(cargo_in(checkout))?;
                let solver = |name: &&str| workspace.solver(name).with_context(|| missing(name));
                let solvers: Vec<_> = problems.iter().map(solver).try_collect()?;
                cargo::build(cargo_in(checkout), cargo::JUDGED, &solvers)
            }
            None if self.bundle => {
                bail!("--bundle needs --source FILE, or scripts/judge.sh for our solvers")
            }
            None => (problems.iter())
                .map(|name| installed_solver(name).with_context(|| missing(name)))
                .collect(),
        }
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

/// Fails if a command names a missing program, and protects the files that it names from reports.
pub(crate) fn checked(command: Program) -> Result<Program> {
    command.require_found()?;
    output::note_command(&command);
    Ok(command)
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
