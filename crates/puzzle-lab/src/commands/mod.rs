//! The subcommands: each has its `Args` and a `run` whose error ends the program with exit code 2.

mod boards;
mod fifteen;
mod seals;
mod tables;
mod train;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    Fifteen(fifteen::Args),
    Seals(seals::Args),
    Train(train::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::Fifteen(args) => fifteen::run(args),
            Command::Seals(args) => seals::run(args),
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

/// Writes a line to standard error. With that gone, the exit code is all that is left to tell.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "puzzle-lab: {message}");
}
