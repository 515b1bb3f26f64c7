//! `puzzle-lab seals-fit`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use itertools::Itertools;
use seals::training::profiles;

use super::progress::note;
use super::seals::read;
use puzzle_lab::train::seals as fit;

/// Fit the weights of one of the seals solver's beams, and print them
///
/// The beam plays the maps with the weights that it has, and the new ones are those that best tell
/// the moves of its answers from their rivals. They are printed one a line, as a column for the
/// solver's src/search/beam/features.rs.
#[derive(clap::Args)]
pub struct Args {
    /// Which table of weights
    #[arg(value_parser = PossibleValuesParser::new(profiles().map(|profile| profile.0)))]
    profile: String,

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
    let named = profiles()
        .into_iter()
        .find(|profile| profile.0 == args.profile);
    let mut profile = named.context("no such profile")?.1;
    for number in 1..=args.rounds {
        let round = fit::round(&maps, &profile, number.into())
            .context("nothing to learn: the beam answered no map on which it had to choose")?;
        let [before, after] = round.losses;
        note(format!(
            "round {number}: {} of {} maps answered, {} samples; loss {before:.3} before, {after:.3} after",
            round.answered,
            maps.len(),
            round.samples
        ));
        profile.weights = round.weights;
    }
    let mut out = io::stdout().lock();
    for weight in profile.weights {
        writeln!(out, "{weight}")?;
    }
    Ok(ExitCode::SUCCESS)
}
