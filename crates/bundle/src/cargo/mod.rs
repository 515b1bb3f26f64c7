//! Asks Cargo what a binary is made of.

mod program;
pub(crate) mod wrapper;

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, Package, Target};

pub(crate) use self::program::{Crate, Dependency, Program};

pub(crate) struct Workspace(Metadata);

pub(crate) fn command() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

impl Workspace {
    pub(crate) fn load(manifest: Option<&Path>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(manifest) = manifest {
            command.manifest_path(manifest);
        }
        Ok(Workspace(command.no_deps().exec()?))
    }

    pub(crate) fn target_folder(&self) -> &Path {
        self.0.target_directory.as_ref()
    }

    /// The names to bundle by default: each package `solver-NAME`, and each binary or package with
    /// cases in `judge-tests/NAME`. If there are none of those, every binary.
    pub(crate) fn default_names(&self) -> Vec<String> {
        let tests = self.0.workspace_root.join("judge-tests");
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
        (self.0.packages.iter())
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)))
            .filter(|(_, target)| target.is_bin())
    }

    fn find(&self, name: &str) -> Result<(&Package, &Target)> {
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
        let here = env::current_dir()?;
        let rank = |&(package, binary): &(&Package, &Target)| {
            let folder = package.manifest_path.with_file_name("");
            let is_default = binary.name == package.default_run.as_deref().unwrap_or(&package.name);
            (here.starts_with(&folder).then_some(folder), is_default)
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
        Ok(found[0])
    }

    /// Has Cargo check the binary for release, and reads what the compiler was told of each crate.
    pub(crate) fn program(
        &self,
        name: &str,
        features: &[String],
        keep: &[String],
    ) -> Result<Program> {
        let (package, binary) = self.find(name)?;
        let run = |verb| self.run(verb, package, binary, features);
        let checked = run("check")?;
        let root = (checked.iter().find(|it| it.target.is_bin()))
            .and_then(|it| it.filenames.first())
            .context("Cargo did not check the binary")?;
        // To compile a bundle as its judge will, the crates that it leaves out must be built.
        let built = if keep.is_empty() {
            Vec::new()
        } else {
            run("build")?
        };
        Program::read(name, root.as_ref(), keep, &built)
    }

    fn run(
        &self,
        verb: &str,
        package: &Package,
        binary: &Target,
        features: &[String],
    ) -> Result<Vec<Artifact>> {
        let mut cargo = command();
        cargo.args([
            verb,
            "--release",
            "--quiet",
            "--message-format=json",
            "--bin",
            &binary.name,
        ]);
        cargo.arg("--manifest-path").arg(&package.manifest_path);
        cargo.args(["--package", &package.id.repr]);
        cargo.args(features.iter().map(|it| format!("--features={it}")));
        // These settings give libraries that bare `rustc` can link.
        cargo.env("CARGO_PROFILE_RELEASE_LTO", "false");
        cargo.env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
        wrapper::attach(&mut cargo, &self.0)?;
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
}
