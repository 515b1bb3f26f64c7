//! Builds the solvers of one side.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::revision::Revision;
use crate::process::last_words;
use crate::run::solution::{build_solver, output_of, solver_package};

/// The working tree's toolchain by its real paths, so that the base cannot ask rustup for another.
pub(super) struct Compiler {
    rustc: OsString,
    cargo: OsString,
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
        })
    }
}

pub(super) struct Tree<'a> {
    pub root: PathBuf,
    compiler: &'a Compiler,
    /// Cargo's target folder, unless it is the usual one.
    target: Option<PathBuf>,
    /// Where the binaries and bundles go.
    products: PathBuf,
}

impl<'a> Tree<'a> {
    pub fn working(checkout: &Path, compiler: &'a Compiler, scratch: &Path) -> Result<Self> {
        fs::create_dir_all(scratch)?;
        Ok(Self {
            root: checkout.to_owned(),
            compiler,
            target: None,
            products: scratch.to_owned(),
        })
    }

    /// It gets a fresh target folder: Cargo goes by dates, and would take another revision's build for its own.
    pub fn of_revision(
        revision: &Revision,
        compiler: &'a Compiler,
        scratch: &Path,
    ) -> Result<Self> {
        let root = scratch.join(".source");
        fs::create_dir_all(&root)?;
        revision.export(&root)?;
        Ok(Self {
            target: Some(scratch.join(".target")),
            ..Self::working(&root, compiler, scratch)?
        })
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new(&self.compiler.cargo);
        cargo
            .current_dir(&self.root)
            .env("RUSTC", &self.compiler.rustc);
        cargo.envs(
            self.target
                .iter()
                .map(|folder| ("CARGO_TARGET_DIR", folder)),
        );
        cargo.arg("--locked");
        cargo
    }

    pub fn package(&self, problem: &str) -> Result<Option<String>> {
        if !self.root.join("Cargo.toml").is_file() {
            return Ok(None);
        }
        solver_package(self.cargo(), problem)
    }

    /// Both sides run from fresh copies, since how a file lies in the page cache shows in its memory.
    pub fn build(&self, problem: &str, package: &str) -> Result<PathBuf> {
        let (built, copy) = (
            build_solver(self.cargo(), package)?,
            self.products.join(problem),
        );
        fs::copy(&built, &copy).with_context(|| format!("cannot copy {}", built.display()))?;
        Ok(copy)
    }

    /// Minified, because a readable bundle gives up comments as it grows. The bundler is `checkout`'s.
    pub fn bundle_size(&self, problem: &str, checkout: &Path) -> Result<u64> {
        let mut script = Command::new(checkout.join("scripts/bundle.sh"));
        script.args([problem, "--minify", "--edition=2021", "--limit=1000000000"]);
        script
            .arg("--manifest-path")
            .arg(self.root.join("Cargo.toml"));
        let output = script
            .arg("--out")
            .arg(&self.products)
            .output()
            .context("cannot run scripts/bundle.sh")?;
        ensure!(
            output.status.success(),
            "{}",
            last_words(&String::from_utf8_lossy(&output.stderr))
        );
        Ok(self
            .products
            .join(format!("{problem}.rs"))
            .metadata()?
            .len())
    }
}
