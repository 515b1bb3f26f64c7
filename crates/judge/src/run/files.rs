//! Solutions that read and write named files, or that find more files in their working folder.
//!
//! Each run gets a folder of its own, so that cases cannot interfere and nothing of the user's is
//! overwritten. It has a link to all that the real working folder holds, so `./a.out` still works.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use judge_runner::{Input, Limits, Program, Run};
use walkdir::WalkDir;

use crate::saved;

#[derive(Clone, Copy)]
pub(super) struct Files<'a> {
    pub input: Option<&'a str>,
    pub output: Option<&'a str>,
    /// A folder whose contents the solution is to find beside it.
    pub others: Option<&'a Path>,
}

impl Files<'_> {
    /// Runs `solution` once, with its output file as the run's `stdout`. The second value is an
    /// error message, if that file was not written.
    pub fn run(
        self,
        solution: &Program,
        input: Input,
        limits: Limits,
    ) -> Result<(Run, Option<String>)> {
        self.with_folder(solution, |solution, folder| {
            let mut stdin = input;
            if let Some(file) = self.input.map(|name| folder.join(name)) {
                let _ = fs::remove_file(&file);
                match input {
                    Input::File(case) => fs::write(file, saved::read(case)?)?,
                    Input::Bytes(bytes) | Input::Typed(bytes) => fs::write(file, bytes)?,
                }
                stdin = Input::Bytes(b"");
            }
            let output = self.output.map(|name| folder.join(name));
            let mut run = solution.run_once(stdin, limits, output.as_deref())?;
            let Some(file) = output else {
                return Ok((run, None));
            };
            if !file.is_file() {
                run.stdout.clear();
                return Ok((
                    run,
                    self.output.map(|name| format!("it writes no file {name}")),
                ));
            }
            if run.exceeded_limit().is_none() {
                run.stdout = fs::read(file)?;
            }
            Ok((run, None))
        })
    }

    /// Hands `work` the solution, moved to a folder of its own if it needs one, and that folder.
    pub fn with_folder<T>(
        self,
        solution: &Program,
        work: impl FnOnce(&Program, &Path) -> Result<T>,
    ) -> Result<T> {
        if (self.input, self.output, self.others) == (None, None, None) {
            return work(solution, Path::new(""));
        }
        let scratch = judge_runner::scratch_folder()?;
        let real = solution
            .folder()
            .map_or_else(env::current_dir, fs::canonicalize)?;
        let steps_up = solution.to_string().matches("..").count();
        let levels: Vec<_> = real.ancestors().take(steps_up + 1).collect();
        let top = levels[levels.len() - 1];
        let mirror = |level: &Path| {
            scratch
                .path()
                .join(level.strip_prefix(top).unwrap_or(level))
        };
        let folder = mirror(&real);
        fs::create_dir_all(&folder)?;
        if let Some(others) = self.others {
            copy_into(&folder, others)
                .with_context(|| format!("cannot copy {}", others.display()))?;
        }
        let own: Vec<_> = self
            .input
            .iter()
            .chain(&self.output)
            .map(|it| folder.join(it))
            .collect();
        for level in levels {
            link_all(level, &mirror(level), &own)?;
        }
        work(&solution.clone().in_folder(&folder), &folder)
    }
}

fn copy_into(folder: &Path, others: &Path) -> Result<()> {
    for entry in WalkDir::new(others).min_depth(1).follow_links(true) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(others)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else {
            ensure!(
                entry.file_type().is_file(),
                "{} is not a regular file",
                entry.path().display()
            );
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// Links to all that is in `real`, except for names that `mirror` has already or keeps for its `own` files.
fn link_all(real: &Path, mirror: &Path, own: &[PathBuf]) -> io::Result<()> {
    for entry in fs::read_dir(real).into_iter().flatten().flatten() {
        let link = mirror.join(entry.file_name());
        // Some file systems ignore case, and the solution would write through the link.
        let is_own = own
            .iter()
            .any(|it| it.as_os_str().eq_ignore_ascii_case(&link));
        if !is_own && !link.exists() {
            std::os::unix::fs::symlink(entry.path(), link)?;
        }
    }
    Ok(())
}
