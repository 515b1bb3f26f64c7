//! `puzzle-lab seals-make`

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use seals::training::Rng;

use super::options::parse_seconds;
use super::progress::note;
use puzzle_lab::seals::make::Request;

/// Make a seals map whose shortest answer has a given length
///
/// Prints the map. The length is proven, and the same options always give the same map.
///
/// Exits 0 with a map, 2 for bad options, and 3 if the time ran out first.
#[derive(clap::Args)]
pub struct Args {
    /// The map's first line, which counts the sea border: 7,7 has 5x5 cells of ice
    #[arg(long, value_name = "W,H", value_parser = parse_size)]
    size: (usize, usize),

    /// How many seals, Daddy included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=27))]
    seals: u8,

    /// The length of a shortest answer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    moves: u16,

    /// The source of every random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Also write a shortest answer to this file
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,

    /// Give up after this long
    #[arg(long, value_name = "S", default_value = "60", value_parser = parse_seconds)]
    seconds: Duration,
}

fn parse_size(text: &str) -> Result<(usize, usize)> {
    let sides = text.split_once([',', 'x', 'X', '×']);
    let (width, height) = sides.context("a size is two numbers, such as 9,7")?;
    let (width, height) = (width.trim().parse()?, height.trim().parse()?);
    let sides = 3..=1000;
    ensure!(
        sides.contains(&width) && sides.contains(&height),
        "a side is 3 to 1000 cells"
    );
    Ok((width, height))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let request = Request {
        width: args.size.0,
        height: args.size.1,
        seals: args.seals.into(),
        moves: args.moves.into(),
    };
    if let Some(impossibility) = request.impossibility() {
        bail!(impossibility);
    }
    let started = Instant::now();
    let generated = request.make(&mut Rng::new(args.seed), || {
        started.elapsed() >= args.seconds
    });
    if generated.answer.moves() != request.moves {
        let closest = generated.answer.moves();
        note(format!("gave up: the closest length found is {closest}"));
        return Ok(ExitCode::from(3));
    }
    if let Some(path) = args.answer {
        fs::write(&path, generated.answer.to_string())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    io::stdout().write_all(generated.map.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
