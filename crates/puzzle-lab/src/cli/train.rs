//! `puzzle-lab train`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use puzzle_lab::train::{fifteen, seals, slide};

use super::options::Jobs;
use super::progress::note;
use super::tables::TableArgs;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Network {
    /// solver-fifteen's, in a few minutes
    Fifteen,
    /// That of `puzzle-lab slide`, in about an hour of CPU time
    Slide,
    /// The seals solver's, in about two minutes of CPU time
    Seals,
}

/// Train a network, and print its weights
///
/// The boards are generated from the seed. The defaults remake the committed weights byte for byte.
#[derive(clap::Args)]
pub struct Args {
    /// The network to train
    #[arg(default_value = "fifteen")]
    network: Network,

    /// The source of every random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How many boards to play; all other work is in proportion [default: for fifteen, 32000 in the
    /// last round; for slide, those of the committed weights; for seals, 1200 maps a round]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(32..=1_000_000))]
    boards: Option<u32>,

    #[command(flatten)]
    tables: TableArgs,

    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.jobs.start()?;
    let boards = args.boards.map(|boards| boards as usize);
    let text = match args.network {
        Network::Fifteen => fifteen::train(
            &args.tables.open()?,
            args.seed,
            boards.unwrap_or(32_000),
            note,
        )
        .to_text(),
        Network::Seals => seals::train(args.seed, boards, note),
        Network::Slide => rayon::scope(|_| slide::train(args.seed, boards, note)),
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
