//! `puzzle-lab train`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use super::tables::TableArgs;
use super::{Jobs, note};
use crate::train::train;

/// Train solver-fifteen's evaluator, and print its weights
///
/// The boards are generated from the seed. The defaults remake solver-fifteen's src/weights.txt
/// byte for byte, with either set of tables, in a few minutes.
#[derive(clap::Args)]
pub struct Args {
    /// The source of every random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How many boards the last round plays; all other work is in proportion
    #[arg(long, value_name = "N", default_value_t = 32_000,
        value_parser = clap::value_parser!(u32).range(32..=1_000_000))]
    boards: u32,

    #[command(flatten)]
    tables: TableArgs,

    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.jobs.start()?;
    let prover = args.tables.open()?;
    let weights = train(&prover, args.seed, args.boards as usize, note);
    io::stdout().write_all(weights.to_text().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
