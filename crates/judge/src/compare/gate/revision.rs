//! Reads a revision out of git. Nothing here writes to the repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::source::cargo::output_of;

pub(super) struct Revision {
    checkout: PathBuf,
    pub commit: String,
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

    /// Writes the revision's files below `parent`, in a folder named as the checkout is, and returns that.
    pub fn export(&self, parent: &Path) -> Result<PathBuf> {
        let archive = parent.with_extension("tar");
        let folder = parent.join(self.checkout.file_name().unwrap_or_default());
        fs::create_dir_all(&folder)?;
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
                .current_dir(&folder),
        )?;
        Ok(folder)
    }
}

/// The checkout's files, committed or not, except for the cases and what git ignores.
pub(super) fn working_files(checkout: &Path) -> Result<Vec<String>> {
    let list = [
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
    ];
    let names = output_of(git(checkout).args(list).args([".", ":!judge-tests"]))?;
    Ok(names.split_terminator('\0').map(String::from).collect())
}

/// Whether git ignores this file of the checkout, so that it belongs to no revision.
pub(super) fn is_ignored(checkout: &Path, file: &Path) -> bool {
    let answer = git(checkout).arg("check-ignore").arg(file).output();
    answer.is_ok_and(|it| it.status.success())
}

fn git(checkout: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(checkout);
    git
}
