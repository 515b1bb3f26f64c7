//! `judge gen`: seeded cases.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use judge_rules::{Difficulty, Puzzle, Size, text};

use crate::output;

/// Make seeded cases for a built-in problem
#[derive(clap::Args)]
#[command(
    after_help = "A kind and a seed name the same case on every machine and in every release."
)]
pub struct Args {
    /// A built-in problem
    problem: Puzzle,
    /// The kind of case; may be repeated with --out [default: the first of --list]
    #[arg(long = "kind", value_name = "KIND")]
    kinds: Vec<String>,
    /// For slide: make a random board with these columns and rows
    #[arg(long, value_name = "WxH", value_parser = Size::parse, conflicts_with = "kinds")]
    size: Option<Size>,
    /// The first case's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many cases of each kind, with seeds that count up
    #[arg(long, value_name = "N", default_value_t = 1, requires = "out", value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Write FOLDER/KIND-SEED.in, and not standard output
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// List the problem's kinds
    #[arg(long)]
    list: bool,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    let known = args.problem.generators();
    if args.kinds.is_empty() {
        args.kinds
            .extend(known.first().map(|kind| kind.name.into()));
    }
    let generators = match args.size {
        Some(size) => {
            let generator = args.problem.generator_of_size(size);
            vec![generator.with_context(|| format!("{} takes no --size", args.problem))?]
        }
        None => (args.problem.generators_named(&args.kinds)).map_err(anyhow::Error::msg)?,
    };
    if args.list {
        for kind in known {
            let note = match kind.difficulty {
                Difficulty::Routine => "",
                Difficulty::Hard => " (hard)",
                Difficulty::MayHaveNoAnswer => " (hard, and may have no answer)",
            };
            writeln!(out, "{:<10} {}{note}", kind.name, kind.about)?;
        }
    } else if let Some(folder) = &args.out {
        for generator in &generators {
            let name = args
                .size
                .map_or(generator.name.into(), |size| size.to_string());
            for seed in (0..args.count).map(|index| args.seed.wrapping_add(index)) {
                output::write_new(
                    &folder.join(format!("{name}-{seed}.in")),
                    generator.make(seed).as_bytes(),
                )?;
            }
        }
        let written = text::count(generators.len() * args.count as usize, "case");
        writeln!(
            out,
            "{written} in {}",
            text::one_line(&folder.to_string_lossy())
        )?;
    } else {
        ensure!(generators.len() == 1, "several kinds need --out FOLDER");
        out.write_all(generators[0].make(args.seed).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}
