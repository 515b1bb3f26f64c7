//! A binary and the crates that it links, as Cargo compiles them for release.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_metadata::Artifact;

use super::wrapper::{MigrationLint, Record};
use crate::edition::Edition;

/// Std's macros that inlining expands.
const EXPANDED: &str =
    "cfg column env file include include_bytes include_str line module_path option_env";

#[derive(Default)]
pub(crate) struct Program {
    /// The name that the user gave, which is also the bundle's file name.
    pub(crate) name: String,
    /// The binary comes first.
    pub(crate) crates: Vec<Crate>,
    /// The compiler that Cargo uses.
    pub(crate) compiler: PathBuf,
    /// The crates that the judge provides, and the files that Cargo's check made of them.
    pub(crate) kept: BTreeMap<String, PathBuf>,
    /// The compiler flags that make our builds of the kept crates available.
    pub(crate) link_flags: Vec<String>,
    pub(crate) has_overflow_checks: bool,
    pub(crate) aborts_on_panic: bool,
}

pub(crate) struct Crate {
    pub(crate) name: String,
    pub(crate) root: PathBuf,
    /// The folder that `file!()` starts from.
    pub(crate) base: PathBuf,
    pub(crate) edition: Edition,
    /// Whether it comes from a registry or git.
    pub(crate) is_third_party: bool,
    pub(crate) links_native_code: bool,
    target: Option<String>,
    pub(crate) has_overflow_checks: bool,
    /// The configuration options that are set, such as `feature="std"`, except those that describe
    /// the machine.
    pub(crate) cfgs: BTreeSet<String>,
    pub(crate) variables: BTreeMap<String, String>,
    /// Its dependencies, by the names under which it imports them.
    pub(crate) externs: BTreeMap<String, Dependency>,
    /// The files that the compiler read.
    pub(crate) inputs: Vec<PathBuf>,
    /// The `EXPANDED` macros whose names may refer to another macro in this crate.
    pub(crate) shadowed: Vec<&'static str>,
    pub(crate) migration_lints: Vec<MigrationLint>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Dependency {
    /// An index into the program's crates.
    Inlined(usize),
    /// A crate that the judge has, by its name there.
    Provided(String),
    ProceduralMacro,
}

impl Program {
    /// Follows the records from the binary's `.rmeta` file to all that it depends on.
    pub(super) fn read(name: &str, binary: &Path, keep: &[String]) -> Result<Self> {
        let record = Record::of(binary)?;
        let mut program = Program {
            name: name.to_owned(),
            compiler: record.compiler.clone(),
            has_overflow_checks: record.cfgs.contains("overflow_checks"),
            aborts_on_panic: record.cfgs.contains("panic=\"abort\""),
            ..Program::default()
        };
        let is_kept = |name: &str| {
            keep.iter()
                .any(|it| it.replace('-', "_") == name.replace('-', "_"))
        };
        let (mut files, mut dependencies) = (vec![binary.to_owned()], BTreeMap::new());
        while let Some(file) = files.get(program.crates.len()) {
            let mut krate = Crate::new(Record::of(file)?)?;
            for (alias, file) in Record::of(file)?.externs() {
                if !dependencies.contains_key(&file) {
                    let other = Crate::new(Record::of(&file)?)?;
                    let dependency = if is_kept(&other.name) || is_kept(other.package_field("NAME"))
                    {
                        program.kept.insert(other.name.clone(), file.clone());
                        Dependency::Provided(other.name)
                    } else if file.extension().is_some_and(|it| it == "rmeta") {
                        files.push(file.clone());
                        Dependency::Inlined(files.len() - 1)
                    } else {
                        Dependency::ProceduralMacro
                    };
                    dependencies.insert(file.clone(), dependency);
                }
                krate.externs.insert(alias, dependencies[&file].clone());
            }
            program.crates.push(krate);
        }
        program.find_shadowed_macros();
        Ok(program)
    }

    /// Finds the kept crates among the artifacts that Cargo has `built`.
    pub(super) fn link_kept_crates(
        &mut self,
        checked: &[Artifact],
        built: &[Artifact],
    ) -> Result<()> {
        for (name, file) in &self.kept {
            let wanted = checked
                .iter()
                .find(|it| it.filenames.iter().any(|it| it == file));
            // A build script may use the same crate, with other features or another profile.
            let build = wanted.and_then(|wanted| {
                let is_same =
                    |it: &&Artifact| it.target == wanted.target && it.features == wanted.features;
                built
                    .iter()
                    .filter(is_same)
                    .max_by_key(|it| it.profile == wanted.profile)
            });
            let build = build.with_context(|| format!("Cargo did not build `{name}`"))?;
            // The metadata may be in a file of its own.
            let files = build.filenames.iter().filter(|it| {
                matches!(
                    it.extension(),
                    Some("rlib" | "rmeta" | env::consts::DLL_EXTENSION)
                )
            });
            self.link_flags
                .extend(files.map(|it| format!("--extern={name}={it}")));
        }
        let folders: BTreeSet<_> = built
            .iter()
            .flat_map(|it| &it.filenames)
            .filter_map(|it| it.parent())
            .collect();
        self.link_flags
            .extend(folders.iter().map(|it| format!("-Ldependency={it}")));
        // The libraries are for Cargo's `build.target`, if it has one.
        let target = self
            .binary()
            .target
            .iter()
            .map(|it| format!("--target={it}"));
        self.link_flags.extend(Vec::from_iter(target));
        Ok(())
    }

    /// The flags with which `rustc` compiles as Cargo's release profile does.
    pub(crate) fn release_flags(&self) -> Vec<&'static str> {
        let mut flags = vec!["-O"];
        flags.extend(self.has_overflow_checks.then_some("-Coverflow-checks"));
        flags.extend(self.aborts_on_panic.then_some("-Cpanic=abort"));
        flags
    }

    fn find_shadowed_macros(&mut self) {
        let own: Vec<_> = self
            .crates
            .iter()
            .map(|it| (it.is_third_party, it.redefined_macros()))
            .collect();
        for (index, krate) in self.crates.iter_mut().enumerate() {
            for (other, (is_third_party, names)) in own.iter().enumerate() {
                let is_linked = krate
                    .externs
                    .values()
                    .any(|it| *it == Dependency::Inlined(other));
                if other == index
                    || is_linked
                    || other > 0 && !is_third_party && !krate.is_third_party
                {
                    krate.shadowed.extend(names);
                }
            }
        }
    }

    pub(crate) fn binary(&self) -> &Crate {
        &self.crates[0]
    }
}

/// Whether a configuration option depends on the machine or on the judge's compile command.
pub(crate) fn is_machine_option(name: &str) -> bool {
    name.starts_with("target_") || matches!(name, "unix" | "windows" | "panic")
}

impl Crate {
    fn new(record: Record) -> Result<Self> {
        let value = |flag| record.values(flag).next().map(String::from);
        let name = value("--crate-name").unwrap_or_default();
        let is_root = |it: &&String| !it.starts_with('-') && it.ends_with(".rs");
        let root = record.arguments.iter().find(is_root);
        let root = root.with_context(|| format!("`{name}` does not start in a .rs file"))?;
        let is_portable = |it: &&String| !is_machine_option(it.split('=').next().unwrap_or(it));
        Ok(Crate {
            root: record.folder.join(root),
            edition: record.edition()?,
            is_third_party: value("--cap-lints").is_some(),
            links_native_code: value("-l").is_some(),
            target: value("--target"),
            has_overflow_checks: record.cfgs.contains("overflow_checks"),
            cfgs: record.cfgs.iter().filter(is_portable).cloned().collect(),
            base: record.folder,
            variables: record.variables,
            inputs: record.inputs,
            migration_lints: record.migration_lints,
            shadowed: Vec::new(),
            externs: BTreeMap::new(),
            name,
        })
    }

    /// A field of its manifest, such as `VERSION`; empty if it has none.
    pub(crate) fn package_field(&self, field: &str) -> &str {
        self.variables
            .get(&format!("CARGO_PKG_{field}"))
            .map_or("", String::as_str)
    }

    pub(crate) fn folder(&self) -> &Path {
        Path::new(
            self.variables
                .get("CARGO_MANIFEST_DIR")
                .map_or("", String::as_str),
        )
    }

    /// The `EXPANDED` macros whose names this crate redefines.
    fn redefined_macros(&self) -> Vec<&'static str> {
        let mut found = Vec::new();
        for text in self
            .inputs
            .iter()
            .filter_map(|it| fs::read_to_string(it).ok())
        {
            let code = text.lines().filter(|it| !it.trim_start().starts_with("//"));
            for rest in code.flat_map(|it| {
                it.split("macro_rules!")
                    .skip(1)
                    .chain(it.split(" as ").skip(1))
            }) {
                let name = rest
                    .trim_start()
                    .split([' ', '{', '(', '[', ',', ';', '}'])
                    .next();
                found.extend(EXPANDED.split(' ').find(|it| Some(*it) == name));
            }
        }
        found
    }
}
