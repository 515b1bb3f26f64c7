//! Interactive problems: a solution in dialogue with an interactor, and which of them is at fault.

use anyhow::{Result, anyhow};

use super::files::Files;
use crate::check::{CheckResult, PreparedCase};
use crate::problem::{Convention, External};
use crate::process::{self, Interaction, Limits, Program, Run};

const DEADLOCK: &str = "deadlock: both sides wait; does the solution flush its output?";

/// The solution's run, whose `stdout` is the transcript, and the result.
pub(super) fn interact(
    interactor: &External,
    test: &PreparedCase,
    (solution, files): (&Program, Files),
    limits: Limits,
) -> Result<(Run, CheckResult)> {
    let (run, result) = Run::with_retry(|| {
        let scratch = process::scratch_folder()?;
        let partner = test.interactor_command(interactor, scratch.path())?;
        let opinion = |run: &Run| {
            let result = interactor.result(run, scratch.path(), b"");
            result.map_err(|why| {
                anyhow!(format!("{why:#}").replacen("the checker", "the interactor", 1))
            })
        };
        let goes_on = |run: &Run| opinion(run).is_ok_and(|it| !is_rejection(&it));
        let dialogue = files.with_folder(solution, |solution, _| {
            Ok(solution.talk_to(limits, (&partner, interactor.limits), goes_on)?)
        })?;
        let result = blame(&dialogue, opinion(&dialogue.interactor)).and_then(|result| {
            match interactor.convention {
                // What a testlib interactor has written to its output file is for the checker.
                Convention::Testlib if result.is_accepted() && test.has_checker() => {
                    test.check_output(&External::output_in(scratch.path())?, Some(solution))
                }
                _ => Ok(result),
            }
        });
        anyhow::Ok((dialogue.run, result))
    })?;
    Ok((run, result?))
}

fn is_rejection(result: &CheckResult) -> bool {
    !result.is_valid()
}

/// The first fault counts, since the other side's may be a mere reaction to it.
fn blame(dialogue: &Interaction, opinion: Result<CheckResult>) -> Result<CheckResult> {
    let objects = opinion.as_ref().map_or(true, is_rejection);
    match dialogue.run.failure() {
        _ if objects && dialogue.interactor_ended_independently => opinion,
        Some((verdict, _)) if dialogue.is_deadlock => Ok(CheckResult::new(verdict, DEADLOCK)),
        Some((verdict, why)) => Ok(CheckResult::new(verdict, why)),
        None => opinion,
    }
}
