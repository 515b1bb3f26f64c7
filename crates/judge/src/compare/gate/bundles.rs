//! The sizes of the minified bundles, cached until the working tree changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use judge_runner::last_lines;

use super::snapshot::{Snapshot, digest};
use super::tree::Tree;

pub(super) struct Bundles {
    /// The working tree's bundler serves both sides.
    script: PathBuf,
    sizes: PathBuf,
}

impl Bundles {
    pub fn new(checkout: &Path, snapshot: &Snapshot, compiler_version: &str, cache: &Path) -> Self {
        let key = digest((snapshot, compiler_version));
        Self {
            script: checkout.join("scripts/bundle.sh"),
            sizes: cache.join(format!("sizes/{key:016x}")),
        }
    }

    pub fn size(&self, tree: &Tree, problem: &str) -> Result<u64> {
        let cached = self.sizes.join(format!("{}-{problem}", tree.name));
        if let Ok(Ok(size)) = fs::read_to_string(&cached).map(|it| it.parse()) {
            return Ok(size);
        }
        let size = self.measure(tree, problem)?;
        fs::create_dir_all(&self.sizes)?;
        fs::write(cached, size.to_string())?;
        Ok(size)
    }

    /// The bundle is minified, because a readable one drops its comments as it nears the size limit.
    fn measure(&self, tree: &Tree, problem: &str) -> Result<u64> {
        let folder = judge_runner::scratch_folder()?;
        let mut script = Command::new(&self.script);
        script.args([problem, "--minify", "--edition=2021", "--limit=1000000000"]);
        script
            .arg("--manifest-path")
            .arg(tree.root.join("Cargo.toml"));
        script.arg("--out").arg(folder.path());
        let output = script.output().context("cannot run scripts/bundle.sh")?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", last_lines(&stderr));
        Ok(folder
            .path()
            .join(format!("{problem}.rs"))
            .metadata()?
            .len())
    }
}
