//! Runs a solution with an interactor, and decides which of the two is at fault.

use anyhow::{Result, anyhow};
use judge_runner::{Interaction, Limits, Program, Run};

use crate::check::{CheckResult, PreparedCase};
use crate::problem::{Convention, External, Problem};

const DEADLOCK: &str = "deadlock: both sides wait; does the solution flush its output?";

impl Problem {
    /// The solution's run, whose `stdout` is the transcript, and the result.
    pub(super) fn interact(
        &self,
        interactor: &External,
        prepared: &PreparedCase,
        solution: &Program,
        limits: Limits,
    ) -> Result<(Run, CheckResult)> {
        let (run, result) = Run::with_retry(|| {
            let scratch = judge_runner::scratch_folder()?;
            let command = prepared.interactor_command(interactor, solution, scratch.path())?;
            let interpret = |run: &Run| {
                let result = interactor.result(prepared.case, run, scratch.path(), b"");
                result.map_err(|why| {
                    anyhow!(format!("{why:#}").replacen("the checker", "the interactor", 1))
                })
            };
            let accepts = |run: &Run| interpret(run).is_ok_and(|result| result.is_valid());
            let interaction = self.in_working_folder(prepared.case, solution, |solution| {
                Ok(solution.talk_to(limits, (&command, interactor.limits), accepts)?)
            })?;
            let result = first_failure(&interaction, interpret(&interaction.interactor));
            let result = result.and_then(|result| match interactor.convention {
                // What a testlib interactor has written to its output file is for the checker.
                Convention::Testlib if result.is_accepted() && prepared.has_checker() => {
                    prepared.check_output(&External::output_in(scratch.path())?, Some(solution))
                }
                _ => Ok(result),
            });
            anyhow::Ok((interaction.run, result))
        })?;
        Ok((run, result?))
    }
}

/// The first failure counts, since the other side's may be only a reaction to it.
fn first_failure(
    interaction: &Interaction,
    of_interactor: Result<CheckResult>,
) -> Result<CheckResult> {
    let is_rejected = !of_interactor.as_ref().is_ok_and(CheckResult::is_valid);
    match interaction.run.failure() {
        _ if is_rejected && interaction.interactor_ended_independently => of_interactor,
        Some((verdict, _)) if interaction.is_deadlock => Ok(CheckResult::new(verdict, DEADLOCK)),
        Some((verdict, why)) => Ok(CheckResult::new(verdict, why)),
        None => of_interactor,
    }
}
