//! `puzzle-lab seals-fit`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use itertools::Itertools;
use seals::fitting::{NAMES, TEMPERS};

use super::note;
use super::seals::read;
use puzzle_lab::train::seals as fit;

/// Fit the weights of one of the seals solver's beams, and print them
///
/// The beam plays the maps with the weights that it has, and the new ones are those that best tell
/// the moves of its answers from their rivals. They are printed as a table for the solver's
/// src/beam/weights.rs.
#[derive(clap::Args)]
pub struct Args {
    /// Which table of weights
    #[arg(value_parser = PossibleValuesParser::new(TEMPERS.map(|temper| temper.0)))]
    temper: String,

    /// The maps to play, such as those of `judge gen seals`
    #[arg(required = true, value_name = "MAP")]
    maps: Vec<PathBuf>,

    /// How many times to play and fit, each time with the weights of the last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let maps: Vec<_> = args
        .maps
        .iter()
        .map(|path| read(Some(path)))
        .try_collect()?;
    let named = TEMPERS.into_iter().find(|temper| temper.0 == args.temper);
    let mut temper = named.context("no such temper")?.1;
    for number in 1..=args.rounds {
        let round = fit::round(&maps, &temper, number.into())
            .context("nothing to learn: the beam answered no map on which it had to choose")?;
        let [before, after] = round.losses;
        note(format!(
            "round {number}: {} of {} maps answered, {} contests; loss {before:.3} before, {after:.3} after",
            round.answered,
            maps.len(),
            round.contests
        ));
        temper.weights = round.weights;
    }
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "pub(super) const {}: Weights = [",
        args.temper.to_uppercase()
    )?;
    for (weight, name) in temper.weights.iter().zip(NAMES) {
        writeln!(out, "    {:4} // {name}", format!("{weight},"))?;
    }
    writeln!(out, "];")?;
    Ok(ExitCode::SUCCESS)
}
