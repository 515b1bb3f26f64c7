//! Counts a program's instructions with Valgrind's Cachegrind.

mod log;
mod profile;

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::os::fd::AsRawFd;
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use judge_runner::{Input, Limits, Program, Run};

use self::log::Log;

pub(super) use profile::Profile;

/// How much longer a program may take under Cachegrind, and the memory that the tool itself needs.
const SLOWDOWN: u32 = 100;
const OWN_MEMORY_MB: u64 = 1024;

const OPTIONS: [&str; 7] = [
    "--tool=cachegrind",
    "--cache-sim=no",
    "--branch-sim=no",
    "--trace-children=yes",
    "--trace-sched=yes",
    "--vgdb=no",
    // The user's own ~/.valgrindrc may be meant for another tool.
    "--command-line-only=yes",
];

/// The profile of a program and its descendants, or why the count would be wrong.
pub(super) type Count = Result<Profile, &'static str>;

pub(crate) fn require_valgrind() -> Result<()> {
    let version = Command::new("valgrind").arg("--version").output();
    ensure!(
        version.is_ok_and(|output| output.status.success()),
        "valgrind, which counts the instructions, is missing: install it (apt-get install valgrind)"
    );
    Ok(())
}

/// The count, and the run that gave it.
pub(super) fn count(program: &Program, input: Input, mut limits: Limits) -> Result<(Count, Run)> {
    let folder = judge_runner::scratch_folder()?;
    // Each `exec` opens the log again, and would empty a file.
    let (from_valgrind, to_judge) = io::pipe()?;
    let escaped = folder.path().to_string_lossy().replace('%', "%%");
    let mut options = OPTIONS.map(OsString::from).to_vec();
    let log_file = format!("/proc/{}/fd/{}", std::process::id(), to_judge.as_raw_fd());
    options.push(format!("--log-file={log_file}").into());
    options.push(format!("--cachegrind-out-file={escaped}/%p").into());
    limits.time *= SLOWDOWN;
    limits.memory_mb += OWN_MEMORY_MB;

    let reader = thread::Builder::new().spawn(|| Log::read(BufReader::new(from_valgrind)))?;
    let run = program.under("valgrind", &options).run(input, limits);
    drop(to_judge);
    let (run, log) = (run?, reader.join().expect("reading never panics")?);
    if let Some((verdict, why)) = run.failure() {
        bail!("{verdict} under Cachegrind: {why}");
    }
    if let Some(inaccuracy) = log.inaccuracy() {
        return Ok((Err(inaccuracy), run));
    }
    let mut profile = Profile::default();
    for process in log.processes() {
        let file = fs::read(folder.path().join(process.to_string())).unwrap_or_default();
        match Profile::parse(&String::from_utf8_lossy(&file)) {
            Some(part) => profile.add(&part),
            None => return Ok((Err("a process was killed, which loses its count"), run)),
        }
    }
    let counted = (profile.total() > 0).then_some(profile);
    Ok((Ok(counted.context("Cachegrind counted nothing")?), run))
}
