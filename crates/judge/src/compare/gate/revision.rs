//! Reads a revision out of git. Nothing here writes to the repository.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::run::solution::output_of;

pub(super) struct Revision {
    checkout: PathBuf,
    commit: String,
    /// Its short id and its subject.
    pub title: String,
}

impl Revision {
    pub fn find(checkout: &Path, name: &str) -> Result<Self> {
        let ask = |arguments: &[&str]| {
            output_of(git(checkout).args(arguments)).map(|it| it.trim().to_owned())
        };
        let is_shallow = ask(&["rev-parse", "--is-shallow-repository"])
            .with_context(|| format!("cannot read the git history of {}", checkout.display()))?;
        let wanted = format!("{name}^{{commit}}");
        match ask(&[
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &wanted,
        ]) {
            Ok(commit) => Ok(Self {
                checkout: checkout.to_owned(),
                title: ask(&["rev-list", "--max-count=1", "--oneline", &commit, "--"])?,
                commit,
            }),
            Err(_) if is_shallow == "true" => bail!(
                "this is a shallow clone, without the revision `{name}`: run `git fetch --unshallow` \
                 (in GitHub Actions, check out with `fetch-depth: 0`)"
            ),
            Err(_) => bail!("unknown revision `{name}`: fetch it, or name another BASE"),
        }
    }

    /// Writes the revision's files into `folder`.
    pub fn export(&self, folder: &Path) -> Result<()> {
        let archive = folder.with_extension("tar");
        output_of(
            git(&self.checkout)
                .args(["archive", "--output"])
                .arg(&archive)
                .arg(&self.commit),
        )?;
        output_of(
            Command::new("tar")
                .arg("-xf")
                .arg(&archive)
                .current_dir(folder),
        )?;
        Ok(())
    }
}

fn git(checkout: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(checkout);
    git
}
