//! Builds the binaries of one side, and makes sure that they come from that side's sources.
//!
//! Cargo tells builds apart by the package's name and the dates of its files, so in a shared folder
//! it takes one revision's build for another's. Each side therefore has its own target and build
//! folder, set in a way that overrides every configuration file.
//!
//! Cargo also reads the configuration of every folder above the one that it runs in, and the base
//! lies elsewhere. So it runs just above the checkout for both sides, and is told each side's own file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::revision::is_ignored;
use crate::source::cargo::{self, Artifact, Solver, Workspace, output_of};

/// The working tree's toolchain by its real paths, so that the base cannot ask rustup for another.
pub(super) struct Compiler {
    rustc: OsString,
    cargo: OsString,
    checkout: PathBuf,
    pub version: String,
}

impl Compiler {
    pub fn of(checkout: &Path) -> Result<Self> {
        let chosen = env::var_os("RUSTC");
        let ask = |question| {
            let mut rustc = Command::new(chosen.as_deref().unwrap_or("rustc".as_ref()));
            output_of(rustc.arg(question).current_dir(checkout)).map(|it| it.trim().to_owned())
        };
        let sysroot = PathBuf::from(ask("--print=sysroot")?);
        let tool = |name: &str| {
            let path = sysroot.join("bin").join(name);
            if path.is_file() {
                path.into()
            } else {
                name.into()
            }
        };
        Ok(Self {
            version: ask("--version")?,
            rustc: chosen.unwrap_or_else(|| tool("rustc")),
            cargo: tool("cargo"),
            checkout: checkout.canonicalize()?,
        })
    }

    /// Cargo, configured for the side in `root`. A file that git ignores configures both sides.
    fn cargo_for(&self, root: &Path) -> Command {
        let above = self.checkout.parent().unwrap_or(&self.checkout);
        let mut cargo = cargo::tool_in(&self.cargo, above);
        cargo.env("RUSTC", &self.rustc).arg("--locked");
        let local = configuration(&self.checkout).filter(|it| is_ignored(&self.checkout, it));
        if let Some(file) = local.or_else(|| configuration(root)) {
            cargo.arg("--config").arg(file);
        }
        cargo
    }
}

/// The file that Cargo would read in `folder` itself.
fn configuration(folder: &Path) -> Option<PathBuf> {
    let files = [".cargo/config", ".cargo/config.toml"].map(|name| folder.join(name));
    files.into_iter().find(|file| file.is_file())
}

fn manifest_option(root: &Path) -> String {
    format!("--manifest-path={}", root.join("Cargo.toml").display())
}

pub(super) struct Tree<'a> {
    pub root: PathBuf,
    /// A commit, or `now`.
    pub name: &'a str,
    pub workspace: Workspace,
    compiler: &'a Compiler,
}

/// A solver or another binary, ready to run.
pub(super) struct Binary {
    pub path: PathBuf,
    /// A folder for whatever it keeps between runs.
    pub scratch: PathBuf,
    /// What is left without the symbols, which name the folder that it was built in.
    pub stripped: Vec<u8>,
}

impl<'a> Tree<'a> {
    pub fn new(root: &Path, name: &'a str, compiler: &'a Compiler) -> Result<Self> {
        let root = root.canonicalize()?;
        let workspace = match root.join("Cargo.toml").is_file() {
            true => Workspace::read_with(compiler.cargo_for(&root), &[&manifest_option(&root)])?,
            false => Workspace::default(),
        };
        Ok(Self {
            root,
            name,
            workspace,
            compiler,
        })
    }

    /// The binary for each of `names`, if this side has one, built in `folder` and copied to
    /// `copies`. None may use a package from the folder `foreign`, which holds the other side.
    pub fn build(
        &self,
        names: &[String],
        folder: &Path,
        copies: &Path,
        foreign: &Path,
    ) -> Result<Vec<Option<Binary>>> {
        let mut cargo = self.compiler.cargo_for(&self.root);
        cargo.env("CARGO_TARGET_DIR", folder);
        let quoted = serde_json::to_string(folder)?;
        cargo.arg(format!("--config=build.build-dir={quoted}"));
        // For the names of functions and files in a count. Dependencies build faster without them.
        cargo.arg("--config=profile.release.strip=false");
        cargo.arg("--config=profile.release.debug='line-tables-only'");
        cargo.arg("--config=profile.release.package.'*'.debug=false");
        let solver = |name: &String| self.workspace.solver(name);
        let solvers: Vec<_> = names.iter().filter_map(solver).collect();
        let options = ["--release", &manifest_option(&self.root)];
        let artifacts = cargo::artifacts(cargo, &options, &solvers)?;
        for artifact in &artifacts {
            self.require_own(artifact, folder, foreign)?;
        }
        fs::create_dir_all(copies)?;
        let copy = |name: &String| {
            let copy = |it: Solver| Binary::copy(it.executable(&artifacts)?, copies.join(name));
            solver(name).map(copy).transpose()
        };
        names.iter().map(copy).collect()
    }

    /// Checks Cargo's own account of where it read a package, and where it put the result.
    fn require_own(&self, artifact: &Artifact, folder: &Path, foreign: &Path) -> Result<()> {
        let is_in = |file: &Path, folder: &Path| -> Result<bool> {
            Ok(file.canonicalize()?.starts_with(folder.canonicalize()?))
        };
        let manifest = &artifact.manifest_path;
        let is_local = artifact.package_id.starts_with("path+");
        ensure!(
            !is_local || is_in(manifest, &self.root)? || !is_in(manifest, foreign)?,
            "Cargo built it from the other side's {}: remove the [patch] or the absolute path that names it",
            manifest.display()
        );
        for file in &artifact.filenames {
            let shown = file.display();
            ensure!(
                is_in(file, folder)?,
                "Cargo put {shown} outside this side's own folder"
            );
        }
        Ok(())
    }
}

impl Binary {
    /// Both sides run from fresh copies, since a file's layout in the page cache affects the measured memory.
    fn copy(built: &Path, path: PathBuf) -> Result<Self> {
        let mut strip = Command::new("strip");
        strip.args(["--remove-section=.note.gnu.build-id", "-o"]);
        output_of(strip.arg(&path).arg(built))?;
        let stripped = fs::read(&path)?;
        fs::remove_file(&path)?;
        fs::copy(built, &path).with_context(|| format!("cannot copy {}", built.display()))?;
        let scratch = path.with_added_extension("scratch");
        fs::create_dir(&scratch)?;
        Ok(Self {
            path,
            scratch,
            stripped,
        })
    }
}
