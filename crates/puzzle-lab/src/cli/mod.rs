//! The subcommands: each has its `Args` and a `run` whose error ends the program with exit code 2.

mod boards;
mod fifteen;
mod seals;
mod seals_fit;
mod seals_make;
mod slide;
mod tables;
mod train;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

#[derive(clap::Subcommand)]
pub enum Command {
    Fifteen(fifteen::Args),
    Seals(seals::Args),
    SealsMake(seals_make::Args),
    SealsFit(seals_fit::Args),
    Slide(slide::Args),
    Train(train::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::Fifteen(args) => fifteen::run(args),
            Command::Seals(args) => seals::run(args),
            Command::SealsMake(args) => seals_make::run(args),
            Command::SealsFit(args) => seals_fit::run(args),
            Command::Slide(args) => slide::run(args),
            Command::Train(args) => train::run(args),
        }
    }
}

#[derive(clap::Args)]
struct Jobs {
    /// How many threads to use; the result is the same for any number [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Sets up the pool that all parallel work runs on.
    fn start(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from));
        pool.build_global().context("cannot start the threads")
    }
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.context("it must be a number of seconds, from 0 up")
}

/// From now on Ctrl-C only raises this flag, and so does a request to end.
fn catch_interrupts() -> Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone()).context("cannot catch Ctrl-C")?;
    }
    Ok(interrupted)
}

/// Writes a line to standard error. With that gone, the exit code is all that is left to tell.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "puzzle-lab: {message}");
}
