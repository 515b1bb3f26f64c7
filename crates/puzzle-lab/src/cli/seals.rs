//! `puzzle-lab seals`: the submission's searches, for as long as asked and on every core.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use puzzle_core::direction::Spelling;
use puzzle_lab::seals::lunar_lockout;
use seals::{Bounds, Map, Outcome, Resources};

use super::input;
use super::options::{catch_interrupts, parse_seconds};
use super::progress::{self, Bars, note};

/// The part of `--memory` that is set aside for the map and the program.
const OVERHEAD_MB: usize = 48;

/// Prove the shortest answer to a seals map, or get as close as the time allows
///
/// Prints one `seal,direction` a line. The bounds on the shortest length go to standard error as
/// they close. Out of time, or on Ctrl-C, it prints the best answer so far.
///
/// Exits 0 with a proven shortest answer, 1 if the map is proven unsolvable, 2 for bad input, and 3
/// if it stopped before a proof.
#[derive(clap::Args)]
pub struct Args {
    /// The map [default: standard input]
    file: Option<PathBuf>,

    /// Play by Lunar Lockout's rules: no seal may leave the ice. If a seal starts on a transmitter
    /// in the centre, leave out the *
    #[arg(long)]
    no_drowning: bool,

    /// Stop after this long [default: at a proof, or on Ctrl-C]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,

    /// The memory limit, 64 or more
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(64..))]
    memory: u32,

    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let map = match args.no_drowning {
        true => input::read(args.file.as_deref(), |text| Map::read_card(text))?,
        false => read(args.file.as_deref())?,
    };
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let resources = Resources {
        threads: args.jobs.map_or_else(cores, usize::from),
        memory_bytes: (args.memory as usize - OVERHEAD_MB).saturating_mul(1 << 20),
    };
    let interrupted = catch_interrupts()?;

    let (bars, started) = (Bars::new(1), Instant::now());
    let display = Mutex::new((bars.status(), None));
    let stop = |bounds| {
        let elapsed = started.elapsed();
        // A terminal shows one line that changes. A log gets a line for each change.
        if let Ok((status, shown)) = display.try_lock().as_deref_mut() {
            if !bars.is_hidden() {
                status.show(|| describe(bounds));
            } else if shown.replace(bounds) != Some(bounds) {
                note(format!(
                    "{:.2} s: {}",
                    elapsed.as_secs_f64(),
                    describe(bounds)
                ));
            }
        }
        interrupted.load(Relaxed) || args.seconds.is_some_and(|limit| elapsed >= limit)
    };
    if args.no_drowning {
        let stop = |lower| stop(Bounds { lower, upper: None });
        let outcome = lunar_lockout::search(&map, resources.memory_bytes, stop);
        drop(display);
        return report_lunar_lockout(outcome);
    }
    let outcome = seals::search(&map, resources, stop);
    drop(display);
    report(outcome)
}

pub(super) fn read(file: Option<&Path>) -> Result<Map> {
    input::read(file, |text| Map::read(text))
}

fn report(outcome: Outcome) -> Result<ExitCode> {
    let (answer, verdict, code) = match outcome {
        Outcome::Shortest(answer) => {
            let verdict = format!("proven shortest, of length {}", answer.moves());
            (Some(answer), verdict, 0)
        }
        Outcome::Unsolvable(why) => (None, format!("the map is unsolvable: {why}"), 1),
        Outcome::Unfinished { best, lower_bound } => {
            let bounds = Bounds {
                lower: lower_bound,
                upper: best.as_ref().map(seals::Answer::moves),
            };
            (
                best,
                format!("stopped before a proof: {}", describe(bounds)),
                3,
            )
        }
    };
    if let Some(answer) = answer {
        write!(io::stdout(), "{answer}")?;
    }
    note(verdict);
    Ok(ExitCode::from(code))
}

fn report_lunar_lockout(outcome: lunar_lockout::Outcome) -> Result<ExitCode> {
    use lunar_lockout::Outcome::*;
    let stopped = |lower| format!("stopped before a proof: {}", progress::bounds(lower, None));
    let (verdict, code) = match outcome {
        Shortest(moves) => {
            for &(seal, direction) in &moves {
                writeln!(
                    io::stdout(),
                    "{seal},{}",
                    Spelling::INITIALS.spell(direction)
                )?;
            }
            (format!("proven shortest, of length {}", moves.len()), 0)
        }
        Unsolvable => ("the map is unsolvable without drowning a seal".into(), 1),
        Stopped(lower) => (stopped(lower), 3),
        OutOfMemory(lower) => (stopped(lower) + "; it needs more --memory", 3),
    };
    note(verdict);
    Ok(ExitCode::from(code))
}

fn describe(Bounds { lower, upper }: Bounds) -> String {
    progress::bounds(lower, upper)
}
