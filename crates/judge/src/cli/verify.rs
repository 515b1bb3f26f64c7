//! `judge verify`: a package's own solutions, against their expected verdicts.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::overrides::Overrides;
use crate::parallel;
use crate::problem::Loader;
use crate::run::verify::verify;

/// Run a package's own solutions, and compare their verdicts with the expected ones
#[derive(clap::Args)]
#[command(
    after_help = "A solution whose language is not installed is listed and skipped.\n\
    Exits 0 if all the others agree, 1 if one does not, and 2 if it could not judge."
)]
pub struct Args {
    /// A package as a folder or a zip, a folder of packages, or a folder whose problem.toml lists solutions
    package: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Build and judge this many solutions at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let jobs = args.jobs.map_or_else(parallel::processors, Into::into);
    let mut all_agree = true;
    for mut problem in Loader::new(None).problems(Some(&args.package), None)? {
        args.overrides.apply(&mut problem);
        problem.require_tools()?;
        problem.protect_cases()?;
        all_agree &= verify(&mut problem, jobs)?;
    }
    Ok(ExitCode::from(u8::from(!all_agree)))
}
