//! `judge perf`, which `scripts/perf.sh` calls.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::compare::{EXIT_CODES, Options};
use crate::compare::gate;

/// Compare the solvers in the working tree with those of a git revision
#[derive(clap::Args)]
#[command(after_help = EXIT_CODES, override_usage = "scripts/perf.sh [OPTIONS] [BASE]")]
pub struct Args {
    /// A git revision [default: the one recorded in .ci/perf.toml]
    base: Option<String>,
    /// Compare only this problem, or this binary's workloads; it may be repeated
    #[arg(long = "problem", value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Do not measure the bundles' sizes, which takes several seconds each
    #[arg(long)]
    no_bundles: bool,
    #[command(flatten)]
    options: Options,
    /// Set by scripts/perf.sh
    #[arg(long, hide = true)]
    checkout: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let benchmark = args.options.prepare(true)?;
    let report = gate::run(
        &args.checkout,
        args.base,
        &args.problems,
        &benchmark,
        !args.no_bundles,
    )?;
    let status = args.options.publish(&report)?;
    if !report.passed {
        writeln!(
            io::stderr(),
            "To accept a deliberate trade-off, add it to {}.",
            gate::FILE
        )?;
    }
    Ok(status)
}
