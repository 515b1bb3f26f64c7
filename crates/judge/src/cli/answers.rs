//! `judge answers`: a folder's answers, from a model solution.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::ProgressIterator;
use judge_rules::text;

use super::overrides::Overrides;
use super::stress::Solution;
use crate::problem::{Case, Loader, is_zip};
use crate::run::answers;
use crate::warning::warn;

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
    let mut problem = Loader::new(None).problem(&args.problem, args.folder.as_deref())?;
    ensure!(
        problem.interactor.is_none(),
        "a solution to an interactive problem gives no answer to save"
    );
    problem.limits = answers::generous_limits(problem.limits);
    args.overrides.apply(&mut problem);
    problem.require_tools()?;
    let model = args.model.program(&problem)?;

    let is_due = |case: &&Case| args.overwrite || !case.answer_place().exists();
    let due: Vec<_> = problem.cases.iter().filter(is_due).collect();
    let mut written = 0;
    for case in due.iter().progress() {
        match problem.model_answer(case, &model, problem.limits) {
            Ok(answer) => {
                answers::write(&case.answer_place(), &answer)?;
                written += 1;
            }
            Err(why) => warn(format_args!("no answer for {}: {why:#}", case.name)),
        }
    }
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
