//! Counts a program's instructions with Valgrind's Cachegrind.

use std::ffi::OsString;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::process::{self, Input, Limits, Program, Run};

/// How much longer a program may take under Cachegrind, and the room that the tool needs.
const SLOWDOWN: u32 = 100;
const OWN_MEMORY_MB: u64 = 1024;

pub(crate) fn require_valgrind() -> Result<()> {
    let version = Command::new("valgrind").arg("--version").output();
    ensure!(
        version.is_ok_and(|output| output.status.success()),
        "valgrind, which counts the instructions, is missing: install it (apt-get install valgrind)"
    );
    Ok(())
}

/// The instructions of the program and of all that it starts, and the run that gave them.
pub(super) fn count(program: &Program, input: Input, mut limits: Limits) -> Result<(u64, Run)> {
    let folder = process::scratch_folder()?;
    let options = [
        "--tool=cachegrind",
        "--quiet",
        "--cache-sim=no",
        "--branch-sim=no",
        "--trace-children=yes",
        "--vgdb=no",
        // The user's own ~/.valgrindrc may be meant for another tool.
        "--command-line-only=yes",
    ];
    let mut options = options.map(OsString::from).to_vec();
    let escaped = folder.path().to_string_lossy().replace('%', "%%");
    options.push(format!("--cachegrind-out-file={escaped}/%p").into());
    limits.time *= SLOWDOWN;
    limits.memory_mb += OWN_MEMORY_MB;

    let run = program.under("valgrind", &options).run(input, limits)?;
    if let Some((verdict, why)) = run.failure() {
        bail!("{verdict} under Cachegrind: {why}");
    }
    let mut total = 0;
    for file in fs::read_dir(folder.path())? {
        total +=
            summary(&fs::read(file?.path())?).context("Cachegrind left a file without a total")?;
    }
    ensure!(total > 0, "Cachegrind counted nothing");
    Ok((total, run))
}

fn summary(profile: &[u8]) -> Option<u64> {
    let profile = String::from_utf8_lossy(profile);
    let totals = profile
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix("summary:"))?;
    totals.split_whitespace().next()?.parse().ok()
}
