//! The sizes of the minified bundles, remembered for as long as the working tree stays as it is.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::revision::working_files;
use super::tree::Tree;
use crate::process::{self, last_lines};

pub(super) struct Bundles {
    /// The working tree's bundler serves both sides.
    script: PathBuf,
    sizes: PathBuf,
}

impl Bundles {
    pub fn new(checkout: &Path, compiler_version: &str, cache: &Path) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        compiler_version.hash(&mut hasher);
        for file in working_files(checkout)? {
            let path = checkout.join(&file);
            let bytes = path.is_file().then(|| fs::read(path).ok());
            (file, bytes).hash(&mut hasher);
        }
        Ok(Self {
            script: checkout.join("scripts/bundle.sh"),
            sizes: cache.join(format!("sizes/{:016x}", hasher.finish())),
        })
    }

    pub fn size(&self, tree: &Tree, problem: &str) -> Result<u64> {
        let memo = self.sizes.join(format!("{}-{problem}", tree.name));
        if let Ok(Ok(size)) = fs::read_to_string(&memo).map(|it| it.parse()) {
            return Ok(size);
        }
        let size = self.measure(tree, problem)?;
        fs::create_dir_all(&self.sizes)?;
        fs::write(memo, size.to_string())?;
        Ok(size)
    }

    /// Minified, because a readable bundle gives up comments as it grows.
    fn measure(&self, tree: &Tree, problem: &str) -> Result<u64> {
        let folder = process::scratch_folder()?;
        let mut script = Command::new(&self.script);
        script.args([problem, "--minify", "--edition=2021", "--limit=1000000000"]);
        script
            .arg("--manifest-path")
            .arg(tree.root.join("Cargo.toml"));
        script.arg("--out").arg(folder.path());
        let output = script.output().context("cannot run scripts/bundle.sh")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", last_lines(&complaint));
        Ok(folder
            .path()
            .join(format!("{problem}.rs"))
            .metadata()?
            .len())
    }
}
