//! Finds a binary in a workspace, and has Cargo check it.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, Package, Target};

use super::program::Program;
use super::wrapper;

pub(crate) struct Workspace {
    metadata: Metadata,
    /// The folder of the manifest that the user named, or else the current folder.
    home: PathBuf,
}

pub(crate) struct Binary<'a> {
    /// The bundle's file name, without `.rs`.
    name: &'a str,
    pub(crate) package: &'a Package,
    target: &'a Target,
}

/// The real path of the file that `name` is, if it is not the name of a binary.
fn as_source_file(name: &str) -> Result<Option<PathBuf>> {
    let file = name
        .ends_with(".rs")
        .then(|| Path::new(name).canonicalize());
    file.transpose()
        .with_context(|| format!("cannot read {name}"))
}

impl Workspace {
    /// Without a manifest, loads the workspace around the source file `name`, or around the current folder.
    pub(crate) fn load(manifest: Option<&Path>, name: Option<&str>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        let mut home = env::current_dir()?;
        if let Some(manifest) = manifest {
            command.manifest_path(manifest);
            let folder = manifest.canonicalize().ok().map(|it| it.with_file_name(""));
            // The script names the workspace's manifest from within a member too.
            home = folder.filter(|it| !home.starts_with(it)).unwrap_or(home);
        } else if let Some(file) = name.map(as_source_file).transpose()?.flatten() {
            command.current_dir(file.with_file_name(""));
        }
        Ok(Workspace {
            metadata: command.no_deps().exec()?,
            home,
        })
    }

    /// The table `[workspace.metadata]`.
    pub(crate) fn metadata(&self) -> &serde_json::Value {
        &self.metadata.workspace_metadata
    }

    pub(crate) fn target_folder(&self) -> &Path {
        self.metadata.target_directory.as_ref()
    }

    /// The names to bundle by default: each package `solver-NAME`, and each binary or package with
    /// cases in `judge-tests/NAME`. If there are none of those, every binary.
    pub(crate) fn default_names(&self) -> Vec<String> {
        let tests = self.metadata.workspace_root.join("judge-tests");
        let mut solvers = BTreeSet::new();
        for (package, binary) in self.binaries() {
            let names = [package.name.as_str(), &binary.name];
            solvers.extend(package.name.strip_prefix("solver-"));
            solvers.extend(names.into_iter().filter(|name| tests.join(name).is_dir()));
        }
        if solvers.is_empty() {
            solvers.extend(self.binaries().map(|(_, binary)| binary.name.as_str()));
        }
        solvers.into_iter().map(String::from).collect()
    }

    fn binaries(&self) -> impl Iterator<Item = (&Package, &Target)> {
        (self.metadata.packages.iter())
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)))
            .filter(|(_, target)| target.is_bin())
    }

    pub(crate) fn find<'a>(&'a self, name: &'a str) -> Result<Binary<'a>> {
        if let Some(file) = as_source_file(name)? {
            let is_it = |target: &Target| target.src_path.canonicalize().is_ok_and(|it| it == file);
            let found = self.binaries().find(|it| is_it(it.1));
            let (package, target) =
                found.context("no binary of the workspace starts in this file")?;
            return Ok(Binary {
                name: &target.name,
                package,
                target,
            });
        }
        let of_package = |name: &str| self.binaries().filter(|it| it.0.name == name).collect();
        let named = self.binaries().filter(|it| it.1.name == name).collect();
        let choices: [Vec<_>; 3] = [
            of_package(&format!("solver-{name}")),
            named,
            of_package(name),
        ];
        let Some(mut found) = choices.into_iter().find(|found| !found.is_empty()) else {
            let known: Vec<_> = self.binaries().map(|it| it.1.name.as_str()).collect();
            bail!(
                "no binary or package has this name; the binaries are: {}",
                known.join(", ")
            );
        };
        // Many contest packages have a binary `a`, so prefer the package that the user is in.
        let rank = |&(package, binary): &(&Package, &Target)| {
            let folder = package.manifest_path.with_file_name("");
            let is_default = binary.name == package.default_run.as_deref().unwrap_or(&package.name);
            (self.home.starts_with(&folder).then_some(folder), is_default)
        };
        let best = found.iter().map(rank).max();
        found.retain(|it| Some(rank(it)) == best);
        let all: Vec<_> = (found
            .iter()
            .map(|it| format!("{} of {}", it.1.name, it.0.name)))
        .collect();
        ensure!(
            found.len() == 1,
            "it could be {}: name the binary, from its package's folder",
            all.join(" or ")
        );
        let (package, target) = found[0];
        Ok(Binary {
            name,
            package,
            target,
        })
    }

    /// Has Cargo check the binary for release, and reads what the compiler was told of each crate.
    pub(crate) fn program(
        &self,
        binary: &Binary,
        features: &[String],
        keep: &[String],
    ) -> Result<Program> {
        let command = |verb| {
            let mut cargo = wrapper::cargo_command();
            cargo.args([verb, "--release", "--quiet", "--message-format=json"]);
            cargo
                .arg("--manifest-path")
                .arg(&binary.package.manifest_path);
            cargo.args([
                "--package",
                &binary.package.id.repr,
                "--bin",
                &binary.target.name,
            ]);
            let features = features.iter().chain(&binary.target.required_features);
            cargo.args(features.map(|it| format!("--features={it}")));
            wrapper::attach(&mut cargo, &self.metadata)?;
            anyhow::Ok(cargo)
        };
        let checked = artifacts_of(&mut command("check")?)?;
        let root = (checked.iter().find(|it| it.target.is_bin()))
            .and_then(|it| it.filenames.first())
            .context("Cargo did not check the binary")?;
        let mut program = Program::read(binary.name, root.as_ref(), keep)?;

        // To compile a bundle as its judge will, the kept crates must be built, as libraries that
        // bare `rustc` can link. With `--print`, the compiler stops before the binary itself.
        if !program.kept.is_empty() {
            let mut cargo = command("rustc")?;
            cargo.env("CARGO_PROFILE_RELEASE_LTO", "false");
            cargo.env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
            let built = artifacts_of(cargo.args(["--", "--print=sysroot"]))?;
            program.link_kept_crates(&checked, &built)?;
        }
        Ok(program)
    }
}

fn artifacts_of(cargo: &mut Command) -> Result<Vec<Artifact>> {
    let output = cargo.output().context("cannot run Cargo")?;

    let (mut artifacts, mut errors) = (Vec::new(), String::new());
    for message in Message::parse_stream(&output.stdout[..]) {
        match message? {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
            Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                errors.extend(it.message.rendered);
            }
            _ => {}
        }
    }
    ensure!(
        output.status.success(),
        "Cargo cannot build it:\n{errors}{}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(artifacts)
}
