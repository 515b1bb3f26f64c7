//! Asks Cargo about a workspace, and has it build binaries.

use std::env;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

/// The output of `cargo metadata`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Workspace {
    pub target_directory: PathBuf,
    build_directory: Option<PathBuf>,
    pub(super) workspace_root: PathBuf,
    pub(super) packages: Vec<Package>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Package {
    name: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    #[serde(rename = "required-features")]
    pub required_features: Vec<String>,
}

impl Target {
    pub fn is_executable(&self) -> bool {
        self.kind == ["bin"] || self.kind == ["example"]
    }
}

/// The message of `cargo build` about one target.
#[derive(Deserialize)]
pub(crate) struct Artifact {
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub filenames: Vec<PathBuf>,
    target: Target,
    pub(super) executable: Option<PathBuf>,
}

/// A binary of the workspace.
#[derive(Clone, Copy)]
pub(crate) struct Solver<'a> {
    package: &'a str,
    binary: &'a str,
}

impl Solver<'_> {
    pub fn executable(self, built: &[Artifact]) -> Result<&Path> {
        let mut own = built.iter().filter(|it| it.target.name == self.binary);
        let path = own.find_map(|it| it.executable.as_deref());
        path.with_context(|| format!("Cargo built no {}", self.binary))
    }
}

impl Workspace {
    pub fn read(cargo: Command) -> Result<Self> {
        Self::read_with(cargo, &[])
    }

    /// The same, with `options` for the subcommand.
    pub fn read_with(mut cargo: Command, options: &[&str]) -> Result<Self> {
        cargo
            .args(["metadata", "--no-deps", "--format-version=1"])
            .args(options);
        let output = cargo.output().context("cannot run cargo")?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cargo metadata failed\n{errors}");
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Where Cargo keeps its intermediate files.
    pub(super) fn build_folder(&self) -> &Path {
        self.build_directory
            .as_ref()
            .unwrap_or(&self.target_directory)
    }

    /// Of several binaries with its name, the one whose package has that name too.
    pub fn solver(&self, problem: &str) -> Option<Solver<'_>> {
        let named = |name: &String| {
            let is_it = |it: &&Target| it.name == *name && it.kind == ["bin"];
            let solvers = self.packages.iter().filter_map(|package| {
                Some(Solver {
                    package: &package.name,
                    binary: &package.targets.iter().find(is_it)?.name,
                })
            });
            solvers.min_by_key(|it| it.package != it.binary)
        };
        solver_names(problem).iter().find_map(named)
    }
}

/// What a problem's solver may be called.
pub(crate) fn solver_names(problem: &str) -> [String; 2] {
    [format!("solver-{problem}"), problem.into()]
}

pub(crate) fn cargo_in(folder: &Path) -> Command {
    tool_in("cargo", folder)
}

/// Cargo or a tool that calls it, run in `folder`. Relative paths in its variables keep their meaning.
pub(crate) fn tool_in(tool: impl AsRef<OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(tool);
    command.current_dir(folder);
    for name in [
        "CARGO_HOME",
        "CARGO_TARGET_DIR",
        "CARGO_BUILD_TARGET_DIR",
        "CARGO_BUILD_BUILD_DIR",
    ] {
        // A value may start with one of Cargo's own placeholders.
        let value = env::var_os(name).filter(|it| !it.as_encoded_bytes().starts_with(b"{"));
        command.envs(value.and_then(|it| Some((name, path::absolute(it).ok()?))));
    }
    command
}

/// Cargo's arguments for the release profile without link-time optimisation, as an online judge
/// compiles. That only shrinks the standard library's part of a solver, and takes four fifths of the build.
pub(crate) const JUDGED: &[&str] = &[
    "--profile=judged",
    "--config=profile.judged.inherits='release'",
    "--config=profile.judged.lto='off'",
];

/// Builds the solvers side by side, and returns the paths that Cargo reports, in their order.
pub(crate) fn build(cargo: Command, profile: &[&str], solvers: &[Solver]) -> Result<Vec<PathBuf>> {
    let built = artifacts(cargo, profile, solvers)?;
    (solvers.iter())
        .map(|it| Ok(it.executable(&built)?.into()))
        .collect()
}

/// Builds the solvers, and returns Cargo's report on them and on each of their dependencies.
pub(crate) fn artifacts(
    mut cargo: Command,
    options: &[&str],
    solvers: &[Solver],
) -> Result<Vec<Artifact>> {
    if solvers.is_empty() {
        return Ok(Vec::new());
    }
    cargo.arg("build").args(options);
    for Solver { package, binary } in solvers {
        cargo.args(["--package", package, "--bin", binary]);
    }
    let names = solvers.iter().map(|it| it.binary).join(", ");
    artifacts_of(cargo).with_context(|| format!("cannot build {names}"))
}

/// Runs a `cargo build` command.
pub(super) fn artifacts_of(mut cargo: Command) -> Result<Vec<Artifact>> {
    cargo.args(["--quiet", "--message-format=json-render-diagnostics"]);
    let messages = output_of(&mut cargo)?;
    Ok(messages.lines().flat_map(serde_json::from_str).collect())
}

/// Runs a build tool, whose diagnostics go straight to the user.
pub(crate) fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
