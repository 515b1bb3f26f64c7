//! Asks Cargo what a solver is made of, and refuses what one file cannot hold.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Node, Package, Target};

/// A binary and the libraries that it links.
pub(crate) struct Solver {
    pub(crate) problem: String,
    pub(crate) binary: Crate,
    pub(crate) libraries: Vec<Crate>,
    pub(crate) needs_fxhash: bool,
}

pub(crate) struct Crate {
    /// The module that a library becomes. The binary is the bundle's root.
    pub(crate) module: Option<String>,
    pub(crate) root: PathBuf,
    /// From the name that this crate uses for a dependency to the dependency's module.
    pub(crate) externs: BTreeMap<String, String>,
    /// What Cargo would give to `env!`.
    pub(crate) variables: BTreeMap<&'static str, String>,
}

pub(crate) struct Workspace(Metadata);

impl Workspace {
    pub(crate) fn load(manifest: Option<&Path>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(manifest) = manifest {
            command.manifest_path(manifest);
        }
        Ok(Workspace(command.exec()?))
    }

    pub(crate) fn submissions_folder(&self) -> PathBuf {
        self.0.target_directory.join("submissions").into()
    }

    /// The problems that have a package `solver-PROBLEM`, or a package `PROBLEM` and test cases.
    pub(crate) fn problems(&self) -> Vec<String> {
        let tests = self.0.workspace_root.join("judge-tests");
        let problem_of = |package: &Package| match package.name.strip_prefix("solver-") {
            Some(problem) => Some(problem.to_owned()),
            None => (tests.join(package.name.as_str()).is_dir()).then(|| package.name.to_string()),
        };
        let mut problems: Vec<_> = self.programs().filter_map(problem_of).collect();
        let binaries = self.programs().flat_map(|it| &it.targets);
        let judged = binaries.filter(|it| it.is_bin() && tests.join(&it.name).is_dir());
        problems.extend(judged.map(|it| it.name.clone()));
        problems.sort();
        problems.dedup();
        problems
    }

    fn programs(&self) -> impl Iterator<Item = &Package> {
        let members = self.0.workspace_packages().into_iter();
        members.filter(|package| package.targets.iter().any(Target::is_bin))
    }

    pub(crate) fn solver(&self, problem: &str) -> Result<Solver> {
        let named = |name: &str| self.programs().find(|package| package.name == name);
        let is_wanted = |target: &&Target| target.is_bin() && target.name == problem;
        let owner = || (self.programs()).find(|it| it.targets.iter().any(|it| is_wanted(&it)));
        let package = named(&format!("solver-{problem}")).or_else(owner);
        let Some(package) = package.or_else(|| named(problem)) else {
            let known = self.problems().join(", ");
            bail!(
                "no package `solver-{problem}` or `{problem}` has a binary; the problems are: {known}"
            );
        };
        let mut packages = self.closure(package)?;
        let target = package.targets.iter().find(is_wanted);
        let target = target.map_or_else(|| main_binary(package), Ok)?;
        let mut binary = self.describe(package, target)?;
        match library(package) {
            Some(own) => _ = binary.externs.insert(own.name.clone(), own.name.clone()),
            None => _ = packages.remove(0),
        }
        let (stand_ins, inlined): (Vec<_>, Vec<_>) =
            packages.into_iter().partition(|p| is_fxhash(p));
        let describe = |package| self.describe(package, linked_library(package)?);
        Ok(Solver {
            problem: problem.to_owned(),
            binary,
            libraries: inlined.into_iter().map(describe).collect::<Result<_>>()?,
            needs_fxhash: !stand_ins.is_empty(),
        })
    }

    /// A package and all that it depends on, nearest first.
    fn closure<'a>(&'a self, root: &'a Package) -> Result<Vec<&'a Package>> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&package) = found.get(next) {
            next += 1;
            if is_fxhash(package) {
                continue;
            }
            self.admit(package)?;
            for (_, dependency) in self.dependencies(package)? {
                ensure!(
                    dependency.source.is_none() || is_fxhash(dependency),
                    "`{}` depends on the crate `{}`; only path dependencies and fxhash 0.2.1 can be bundled",
                    package.name,
                    dependency.name,
                );
                if found.iter().all(|known| known.id != dependency.id) {
                    found.push(dependency);
                }
            }
        }
        Ok(found)
    }

    fn admit(&self, package: &Package) -> Result<()> {
        let name = &package.name;
        if let Some(script) = package
            .targets
            .iter()
            .find(|target| target.is_custom_build())
        {
            bail!(
                "`{name}` has a build script, {}, which no judge would run",
                script.src_path
            );
        }
        if package.targets.iter().any(Target::is_proc_macro) {
            bail!("`{name}` is a procedural macro, which cannot live in the file that uses it");
        }
        if let Some(feature) = self
            .node(package)?
            .features
            .iter()
            .find(|f| f.as_str() != "default")
        {
            bail!(
                "`{name}` has the Cargo feature `{feature}` switched on, and bare rustc has no features"
            );
        }
        Ok(())
    }

    fn node(&self, package: &Package) -> Result<&Node> {
        let mut nodes = self.0.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let node = nodes.find(|node| node.id == package.id);
        node.with_context(|| format!("Cargo did not resolve `{}`", package.name))
    }

    /// The dependencies outside tests, each with the name that the package's code uses for it.
    fn dependencies(&self, package: &Package) -> Result<Vec<(&str, &Package)>> {
        let linked = (self.node(package)?.deps.iter()).filter(|edge| {
            edge.dep_kinds
                .iter()
                .any(|it| it.kind == DependencyKind::Normal)
        });
        Ok(linked
            .map(|edge| (edge.name.as_str(), &self.0[&edge.pkg]))
            .collect())
    }

    fn describe(&self, package: &Package, target: &Target) -> Result<Crate> {
        let mut externs = BTreeMap::new();
        for (name, dependency) in self.dependencies(package)? {
            externs.insert(name.to_owned(), linked_library(dependency)?.name.clone());
        }
        let mut variables = BTreeMap::from([
            ("CARGO_PKG_NAME", package.name.to_string()),
            ("CARGO_PKG_VERSION", package.version.to_string()),
            (
                "CARGO_PKG_DESCRIPTION",
                package.description.clone().unwrap_or_default(),
            ),
            (
                "CARGO_PKG_LICENSE",
                package.license.clone().unwrap_or_default(),
            ),
            ("CARGO_CRATE_NAME", target.name.replace('-', "_")),
            (
                "CARGO_MANIFEST_DIR",
                package.manifest_path.with_file_name("").to_string(),
            ),
        ]);
        variables.extend(
            target
                .is_bin()
                .then(|| ("CARGO_BIN_NAME", target.name.clone())),
        );
        Ok(Crate {
            module: (!target.is_bin()).then(|| target.name.clone()),
            root: target.src_path.clone().into(),
            externs,
            variables,
        })
    }
}

fn is_fxhash(package: &Package) -> bool {
    package.name == "fxhash" && package.source.is_some() && package.version.to_string() == "0.2.1"
}

fn library(package: &Package) -> Option<&Target> {
    package
        .targets
        .iter()
        .find(|target| target.is_lib() || target.is_rlib())
}

fn linked_library(package: &Package) -> Result<&Target> {
    library(package).with_context(|| format!("`{}` is not an ordinary Rust library", package.name))
}

fn main_binary(package: &Package) -> Result<&Target> {
    let binaries: Vec<_> = package
        .targets
        .iter()
        .filter(|target| target.is_bin())
        .collect();
    let wanted = package.default_run.as_deref().unwrap_or(&package.name);
    match binaries[..] {
        [only] => Ok(only),
        _ => (binaries.into_iter().find(|target| target.name == wanted)).with_context(|| {
            format!(
                "`{}` has several binaries: choose one with `default-run`",
                package.name
            )
        }),
    }
}
