//! `judge entry`: a shove quine, from its two blocks.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use judge_rules::shove_quine::{Blocks, Entry, Grid, Language};
use judge_rules::text::{self, one_line};
use judge_rules::{Judgement, Verdict};
use judge_runner::Limits;

use crate::problem::limits;
use crate::saved;

/// Check a shove quine, in any language, from its two blocks
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if the entry is right, 1 if it is wrong, and 2 if it could not judge."
)]
pub struct Args {
    /// The file that holds the block for a tile
    tile: PathBuf,
    /// The file that holds the block for an empty cell
    empty: PathBuf,
    /// How to run a program, with {} for its file, or {NAME} if it must have that name
    /// [default: rustc -O, python3 or perl, by the look of the code]
    #[arg(long, visible_alias = "entry-cmd", value_name = "COMMAND")]
    cmd: Option<String>,
    /// The seed of the random grids
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// CPU time for each run
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = limits::seconds)]
    time_limit: Duration,
    /// Resident memory for each run
    #[arg(long, value_name = "MB", default_value = "1024", value_parser = limits::megabytes)]
    memory_limit: u64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let read = |path: &Path| saved::read(path).map(|bytes| text::decode(&bytes));
    let (judgement, grid) = match Blocks::new(&read(&args.tile)?, &read(&args.empty)?) {
        Ok(blocks) => args.examine(blocks),
        Err(broken_rule) => (Judgement::new(Verdict::WrongAnswer, broken_rule), None),
    };
    if judgement.verdict == Verdict::JudgeError {
        bail!(judgement.message);
    }
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{} {}",
        judgement.verdict,
        one_line(&judgement.message)
    )?;
    if let Some(grid) = grid {
        write!(out, "The first generation was the program for:\n{grid}")?;
    }
    Ok(ExitCode::from(u8::from(!judgement.is_accepted())))
}

impl Args {
    /// The judgement, and for a wrong entry the grid that it failed on.
    fn examine(&self, blocks: Blocks) -> (Judgement, Option<Grid>) {
        let language = Language::choose(self.cmd.as_deref(), &blocks);
        let limits = Limits::new(self.time_limit, self.memory_limit);
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        let entry = Entry::new(blocks, language).with_limits(limits);
        entry.test(self.seed, |done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        })
    }
}
