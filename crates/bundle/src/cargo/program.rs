//! A binary and the crates that it links, as Cargo compiles them for release.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Artifact;

use super::wrapper::{MigrationLint, Record};
use crate::edition::Edition;

/// Std's macros that inlining expands.
const EXPANDED: &str =
    "cfg column env file include include_bytes include_str line module_path option_env";

pub(crate) struct Program {
    /// The name that the user gave, which is also the bundle's file name.
    pub(crate) name: String,
    /// The binary comes first.
    pub(crate) crates: Vec<Crate>,
    /// The compiler that Cargo uses.
    pub(crate) compiler: PathBuf,
    /// Compiler flags for the checks that the release profile enables and `rustc -O` does not.
    pub(crate) checks: Vec<&'static str>,
    /// The crates that the judge provides, and the paths of our builds of them.
    pub(crate) kept: BTreeMap<String, PathBuf>,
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
    /// The conditions that hold, such as `feature="std"`.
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
    /// Starts from the binary's `.rmeta` file. Among what was `built` are the crates to `keep`.
    pub(super) fn read(
        name: &str,
        binary: &Path,
        keep: &[String],
        built: &[Artifact],
    ) -> Result<Self> {
        let record = Record::of(binary)?;
        let checks = match (
            has_debug_assertions(&record),
            record.option("overflow-checks"),
        ) {
            (true, Some("off")) => vec!["-Cdebug-assertions", "-Coverflow-checks=off"],
            (true, _) => vec!["-Cdebug-assertions"],
            (false, Some("on" | "yes" | "y" | "true")) => vec!["-Coverflow-checks"],
            (false, _) => Vec::new(),
        };
        let mut program = Program {
            name: name.to_owned(),
            crates: Vec::new(),
            compiler: PathBuf::from(&record.command[0]),
            checks,
            kept: BTreeMap::new(),
        };
        let is_same = |one: &str, other: &str| one.replace('-', "_") == other.replace('-', "_");
        let mut artifacts = vec![binary.to_owned()];
        while let Some(artifact) = artifacts.get(program.crates.len()) {
            let record = Record::of(artifact)?;
            let mut externs = BTreeMap::new();
            for (alias, file) in record
                .values("--extern")
                .filter_map(|it| it.split_once('='))
            {
                let file = PathBuf::from(file);
                let link = if file.extension().is_some_and(|it| it == "rmeta") {
                    let dependency = Crate::new(Record::of(&file)?, BTreeMap::new())?;
                    let names = [&dependency.name, dependency.package_field("NAME")];
                    if keep
                        .iter()
                        .any(|kept| names.iter().any(|name| is_same(kept, name)))
                    {
                        program
                            .kept
                            .insert(dependency.name.clone(), dependency.library_among(built)?);
                        Dependency::Provided(dependency.name)
                    } else {
                        let known = artifacts.iter().position(|it| *it == file);
                        artifacts.extend(known.is_none().then_some(file));
                        Dependency::Inlined(known.unwrap_or(artifacts.len() - 1))
                    }
                } else if keep.iter().any(|kept| is_same(kept, alias)) {
                    program.kept.insert(alias.to_owned(), file);
                    Dependency::Provided(alias.to_owned())
                } else {
                    Dependency::ProceduralMacro
                };
                externs.insert(alias.to_owned(), link);
            }
            program.crates.push(Crate::new(record, externs)?);
        }
        for kept in keep {
            let is_it = |it: &Artifact| {
                let package = it.manifest_path.parent().and_then(|it| it.file_name());
                is_same(&it.target.name, kept) || package.is_some_and(|it| it.starts_with(kept))
            };
            ensure!(
                built.iter().any(is_it),
                "--keep {kept}: it depends on no such crate"
            );
        }
        program.find_shadowed_macros();
        Ok(program)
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

fn has_debug_assertions(record: &Record) -> bool {
    match record.option("debug-assertions") {
        Some(value) => matches!(value, "on" | "yes" | "y" | "true"),
        None => record.option("opt-level").is_none_or(|level| level == "0"),
    }
}

impl Crate {
    fn new(record: Record, externs: BTreeMap<String, Dependency>) -> Result<Self> {
        let name = record
            .values("--crate-name")
            .next()
            .unwrap_or_default()
            .to_owned();
        let is_root = |it: &&String| !it.starts_with('-') && it.ends_with(".rs");
        let root = record.command.iter().find(is_root);
        let root = root.with_context(|| format!("`{name}` does not start in a .rs file"))?;
        let mut cfgs: BTreeSet<_> = record
            .values("--cfg")
            .map(|it| it.replace(' ', ""))
            .collect();
        cfgs.extend(has_debug_assertions(&record).then(|| "debug_assertions".to_owned()));
        let is_third_party = record.values("--cap-lints").next().is_some();
        let links_native_code = record.values("-l").next().is_some();
        Ok(Crate {
            root: record.folder.join(root),
            edition: record.edition()?,
            base: record.folder,
            variables: record.variables,
            inputs: record.inputs,
            shadowed: Vec::new(),
            migration_lints: record.migration_lints,
            name,
            is_third_party,
            links_native_code,
            cfgs,
            externs,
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

    fn library_among(&self, built: &[Artifact]) -> Result<PathBuf> {
        // Build scripts may use the same crate, built without optimising.
        let builds = built.iter().filter(|it| it.target.src_path == self.root);
        let build = builds.max_by_key(|it| it.profile.opt_level != "0");
        let file = build.and_then(|it| {
            it.filenames
                .iter()
                .find(|it| it.extension() == Some("rlib"))
        });
        Ok(file
            .with_context(|| format!("Cargo did not build `{}`", self.name))?
            .into())
    }
}
