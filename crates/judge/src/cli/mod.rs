//! The command line. Each subcommand is a module with an `Args` and a `run`.

mod answers;
mod check;
mod compare;
mod entry;
mod generate;
mod overrides;
mod perf;
mod run;
mod show;
mod solution;
mod stress;
mod verify;

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use itertools::Itertools;

use crate::backup;
use crate::output;
use crate::warning::warn;

const COULD_NOT_JUDGE: u8 = 2;
/// What a shell reports for a command that `SIGPIPE` ended. It is not 0, because the judging was cut short.
const CLOSED_PIPE: u8 = 141;

/// A local judge for competitive programming
#[derive(Parser)]
#[command(name = "judge", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Verify(verify::Args),
    Check(check::Args),
    Gen(generate::Args),
    Stress(stress::Args),
    Answers(answers::Args),
    Show(show::Args),
    Entry(entry::Args),
    Compare(compare::Args),
    #[command(hide = true)]
    Perf(perf::Args),
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        judge_runner::clean_up_on_interrupt(|| {
            backup::restore_all().unwrap_or_else(|error| warn(format_args!("{error:#}")));
            discard_reports();
        })?;
        match self {
            Self::Run(args) => run::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Check(args) => check::run(args),
            Self::Gen(args) => generate::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Answers(args) => answers::run(args),
            Self::Show(args) => show::run(args),
            Self::Entry(args) => entry::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Perf(args) => perf::run(args),
        }
    }
}

/// Runs the `judge` command with this process's arguments.
pub fn main() -> ExitCode {
    // To the callers of a checker, 2 would mean that the solution's output is at fault.
    let is_checker = std::env::args_os()
        .nth(1)
        .is_some_and(|word| word == "check");
    let failure = ExitCode::from(if is_checker {
        check::FAILURE
    } else {
        COULD_NOT_JUDGE
    });
    // testlib spells this option with one dash.
    let is_appes = |word: &OsString| is_checker && word.eq_ignore_ascii_case("-appes");
    let words = std::env::args_os().map(|word| {
        if is_appes(&word) {
            "--appes".into()
        } else {
            word
        }
    });
    let result = match Cli::try_parse_from(words) {
        Ok(cli) => cli.command.run(),
        Err(message) => {
            // Clap quotes a bad argument as it is, and that may be a file's name.
            let is_plain = |word: OsString| !word.to_string_lossy().contains(char::is_control);
            if message.use_stderr() && !std::env::args_os().all(is_plain) {
                warn(message.render());
            } else {
                let _ = message.print();
            }
            return if message.use_stderr() {
                discard_reports();
                failure
            } else {
                ExitCode::SUCCESS
            };
        }
    };
    judge_runner::clean_up();
    let restored = backup::restore_all();
    restored.and(result).unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return CLOSED_PIPE.into();
        }
        discard_reports();
        warn(format_args!("{error:#}"));
        failure
    })
}

/// Removes the reports of an earlier run from the places that this command names, after it has failed. It
/// reads the bare arguments, since the failure may be that they cannot be parsed.
fn discard_reports() {
    for (previous, word) in std::env::args_os().tuple_windows() {
        for option in ["--json", "--junit", "--markdown"] {
            let attached = word
                .as_bytes()
                .strip_prefix(format!("{option}=").as_bytes());
            if let Some(file) = attached.or((previous == option).then_some(word.as_bytes())) {
                output::discard_report(OsStr::from_bytes(file).as_ref());
            }
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<io::Error>();
    error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
