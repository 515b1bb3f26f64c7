//! The subcommands: each has its `Args` and a `run` whose error ends the program with exit code 2.

mod answers;
mod batch;
mod fifteen;
mod goal;
mod input;
mod options;
mod progress;
mod seals;
mod seals_make;
mod slide;
mod tables;
mod train;
mod watch;

use std::process::ExitCode;

use anyhow::Result;

pub use self::progress::note;

#[derive(clap::Subcommand)]
pub enum Command {
    Fifteen(fifteen::Args),
    Seals(seals::Args),
    SealsMake(seals_make::Args),
    Slide(slide::Args),
    Train(train::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::Fifteen(args) => fifteen::run(args),
            Command::Seals(args) => seals::run(args),
            Command::SealsMake(args) => seals_make::run(args),
            Command::Slide(args) => slide::run(args),
            Command::Train(args) => train::run(args),
        }
    }
}
