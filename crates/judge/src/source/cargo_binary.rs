//! Builds a source file that is a binary of a Cargo package, with Cargo or as its single-file submission.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::{self, Path};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use judge_runner::Program;

use super::cargo::{self, Package, Target, Workspace, cargo_in, output_of};
use super::folders::persistent_temp_dir;
use super::{cache, inputs};
use crate::output::{self, file_id};

/// The source file of a Cargo binary or example, and what Cargo knows about it.
pub(crate) struct CargoBinary {
    workspace: Workspace,
    package: Package,
    target: Target,
}

impl CargoBinary {
    /// The binary whose root is `path` or `path/main.rs`, in the workspace around it or around the user.
    pub fn find(path: &Path) -> Result<Option<Self>> {
        let path = path.canonicalize()?;
        let file = if path.is_dir() {
            path.join("main.rs")
        } else {
            path
        };
        let manifest_folder = |start: &Path| {
            let mut folders = start.ancestors();
            folders
                .find(|it| it.join("Cargo.toml").is_file())
                .map(Path::to_owned)
        };
        let mut folders = vec![
            manifest_folder(&file),
            manifest_folder(&env::current_dir()?),
        ];
        folders.dedup();
        for folder in folders.into_iter().flatten() {
            let workspace = match Workspace::read(cargo_in(&folder)) {
                Ok(workspace) => workspace,
                Err(error) if file.starts_with(folder.join("src")) => return Err(error),
                // A broken manifest somewhere above a plain file must not stop that file's build.
                Err(_) => continue,
            };
            let is_it =
                |it: &&Target| it.is_executable() && file_id(&it.src_path) == file_id(&file);
            let found = (workspace.packages.iter()).find_map(|package| {
                Some((package.clone(), package.targets.iter().find(is_it)?.clone()))
            });
            if let Some((package, target)) = found {
                return Ok(Some(Self {
                    workspace,
                    package,
                    target,
                }));
            }
        }
        Ok(None)
    }

    /// Builds this binary alone, in the release profile.
    pub fn build(&self) -> Result<Program> {
        let Self {
            package, target, ..
        } = self;
        let mut cargo = cargo_in(self.folder());
        cargo.args([
            "build",
            "--release",
            &format!("--{}", target.kind[0]),
            &target.name,
        ]);
        cargo.arg("--manifest-path").arg(&package.manifest_path);
        cargo.arg(format!("--features={}", target.required_features.join(",")));
        self.keep_apart_from_other_workspaces(&mut cargo)?;
        let built = cargo::artifacts_of(cargo)?
            .into_iter()
            .rev()
            .find_map(|it| it.executable);
        let executable = built.context("Cargo built no executable")?;
        let rules = fs::read_to_string(executable.with_extension("d")).unwrap_or_default();
        for file in inputs::prerequisites(&rules) {
            output::note_input(file.as_ref());
        }
        self.private_copy(&executable)
    }

    /// Has `cargo submission` bundle this binary, and compile the bundle as its header says.
    pub fn build_submission(&self, rustc: Option<&OsStr>) -> Result<Program> {
        let beside = env::current_exe()?.with_file_name("cargo-submission");
        let mut bundler = cargo_in(self.folder());
        bundler.arg("submission");
        if beside.is_file() {
            bundler = cargo::tool_in(beside, self.folder());
        }
        bundler.arg(&self.target.src_path).arg("--compile");
        if let Some(rustc) = rustc.map(Path::new) {
            let is_path = rustc.components().count() > 1;
            bundler.arg("--rustc").arg(if is_path {
                path::absolute(rustc)?
            } else {
                rustc.into()
            });
        }
        let printed =
            output_of(&mut bundler).context("--bundle needs `cargo submission` to succeed")?;
        let executable = printed
            .lines()
            .last()
            .context("the bundler named no executable")?;
        self.private_copy(&self.folder().join(executable))
    }

    /// Cargo runs in the package's folder, so that the package's configuration and toolchain apply.
    fn folder(&self) -> &Path {
        output::folder_of(&self.package.manifest_path)
    }

    /// Cargo identifies a workspace's package by its name and relative path, and trusts dates. In a shared
    /// build folder it would therefore take another workspace's package of the same name for this one.
    /// The path of a workspace wrapper is part of that identity, so each workspace gets its own link to `env`.
    fn keep_apart_from_other_workspaces(&self, cargo: &mut Command) -> Result<()> {
        const WRAPPER: &str = "RUSTC_WORKSPACE_WRAPPER";
        let (root, builds) = (
            &self.workspace.workspace_root,
            self.workspace.build_folder(),
        );
        let real = |path: &Path| path.canonicalize().unwrap_or(path.into());
        if real(builds).starts_with(real(root)) || env::var_os(WRAPPER).is_some() {
            return Ok(());
        }
        let wrapper = builds.join(format!("judge/{:016x}/env", cache::digest(root)));
        fs::create_dir_all(output::folder_of(&wrapper))?;
        if symlink("/usr/bin/env", &wrapper).is_ok() || wrapper.exists() {
            cargo.env(WRAPPER, wrapper);
        }
        Ok(())
    }

    /// The next build may replace Cargo's file while this one is still being judged.
    fn private_copy(&self, executable: &Path) -> Result<Program> {
        output::note_input(&self.package.manifest_path);
        let copy = persistent_temp_dir()?.join(&self.target.name);
        output_of(Command::new("cp").arg(executable).arg(&copy))?;
        Ok(Program::new(copy))
    }
}
