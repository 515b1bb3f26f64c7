//! `judge answers`: a folder's answers, from a model solution.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use judge_rules::text;

use super::overrides::Overrides;
use super::solution::Solution;
use crate::problem::{Case, Loader, is_zip};
use crate::run::answers;

/// Write the cases' answer files from a model solution
#[derive(clap::Args)]
#[command(
    after_help = "Unless limits are given, the model has at least 60 s, 4 GB and 256 MB of output.\n\
    Exits 0 if every case has its answer, 1 if the model failed on one, and 2 if it could not start."
)]
pub struct Args {
    /// A folder of cases, a package or a problem's name
    problem: PathBuf,
    /// The cases, if they are elsewhere
    folder: Option<PathBuf>,
    #[command(flatten)]
    model: Solution,
    /// Also replace the answers that exist
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let place = args.folder.as_ref().unwrap_or(&args.problem);
    ensure!(
        !is_zip(place),
        "answers cannot be written into a zip: unpack it first"
    );
    let mut problem = Loader::new(None)
        .allowing_missing_answers()
        .problem(&args.problem, args.folder.as_deref())?;
    ensure!(
        problem.interactor.is_none(),
        "a solution to an interactive problem gives no answer to save"
    );
    problem.limits = answers::generous_limits(problem.limits);
    args.overrides.apply(&mut problem);
    problem.require_tools()?;
    problem.protect_cases_but_allow_new_answers()?;
    let model = args.model.program(&problem)?;
    if args.model.cmd.is_some() {
        problem.share_working_folder_with(&model);
    }

    let is_due = |case: &&Case| args.overwrite || !case.answer_place().exists();
    let due: Vec<_> = problem.cases.iter().filter(is_due).collect();
    let mut places = problem.cases.iter().map(Case::answer_place).duplicates();
    if let Some(file) = places.next() {
        bail!("two inputs would share the answer {}", file.display());
    }
    let written = answers::write(&problem, &due, &model)?;
    let kept = match problem.cases.len() - due.len() {
        0 => String::new(),
        kept => format!("; kept {kept}, which --overwrite would replace"),
    };
    writeln!(
        io::stdout(),
        "wrote {}{kept}",
        text::count(written, "answer")
    )?;
    Ok(ExitCode::from(u8::from(written < due.len())))
}
