//! Builds the solvers of one side.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::problem::Problem;
use crate::source::cargo::{self, Workspace, output_of};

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

    fn cargo_in(&self, root: &Path) -> Command {
        let mut cargo = Command::new(&self.cargo);
        cargo.current_dir(root).env("RUSTC", &self.rustc);
        cargo.arg("--locked");
        cargo
    }
}

pub(super) struct Tree<'a> {
    pub root: PathBuf,
    /// A commit, or `now`.
    pub name: &'a str,
    pub workspace: Workspace,
    compiler: &'a Compiler,
}

/// A solver, ready to run.
pub(super) struct Binary {
    pub path: PathBuf,
    /// What is left without the symbols, which name the folder that it was built in.
    pub stripped: Vec<u8>,
}

impl<'a> Tree<'a> {
    pub fn new(root: &Path, name: &'a str, compiler: &'a Compiler) -> Result<Self> {
        let workspace = match root.join("Cargo.toml").is_file() {
            true => Workspace::read(compiler.cargo_in(root))?,
            false => Workspace::default(),
        };
        Ok(Self {
            root: root.to_owned(),
            name,
            workspace,
            compiler,
        })
    }

    /// Each problem's solver, if this side has one, built in `cache` and copied to `copies`.
    pub fn build(
        &self,
        problems: &[Problem],
        cache: &Path,
        copies: &Path,
    ) -> Result<Vec<Option<Binary>>> {
        let mut cargo = self.compiler.cargo_in(&self.root);
        // A folder for each side: Cargo goes by dates, and would take another revision's build for its own.
        cargo.env("CARGO_TARGET_DIR", cache.join(self.name));
        // For the names of functions and files in a count.
        cargo.env("CARGO_PROFILE_RELEASE_STRIP", "false");
        cargo.env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only");
        let solver = |problem: &Problem| self.workspace.solver(&problem.name);
        let solvers: Vec<_> = problems.iter().filter_map(solver).collect();
        let mut built = cargo::build(cargo, cargo::RELEASE, &solvers)?.into_iter();
        fs::create_dir_all(copies)?;
        let copy = |problem: &Problem| {
            let built = solver(problem).and_then(|_| built.next());
            let copy = built.map(|it| Binary::copy(&it, copies.join(&problem.name)));
            copy.transpose()
        };
        problems.iter().map(copy).collect()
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
        Ok(Self { path, stripped })
    }
}
