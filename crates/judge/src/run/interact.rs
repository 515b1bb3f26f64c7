//! Interactive problems: a solution in dialogue with an interactor, and which of them is at fault.

use anyhow::{Result, anyhow};

use super::files::Files;
use crate::check::{Convention, Outside, Ruling, Test};
use crate::process::{self, Dialogue, Limits, Program, Run};
use crate::{Grade, Verdict};

const DEADLOCK: &str = "deadlock: both sides wait; does the solution flush its output?";

/// The solution's run, whose `stdout` is the transcript, and the ruling.
pub(super) fn interact(
    interactor: &Outside,
    test: &Test,
    (solution, files): (&Program, Files),
    limits: Limits,
) -> Result<(Run, Ruling)> {
    let (run, ruling) = Run::settled(|| {
        let scratch = process::scratch_folder()?;
        let partner = interactor.call(scratch.path(), test, b"")?;
        let opinion = |run: &Run| {
            let ruling = interactor.ruling(run, scratch.path(), b"");
            ruling.map_err(|why| {
                anyhow!(format!("{why:#}").replacen("the checker", "the interactor", 1))
            })
        };
        let goes_on = |run: &Run| opinion(run).is_ok_and(|it| !is_rejection(&it));
        let dialogue = files.with_folder(solution, |solution, _| {
            Ok(solution.talk_to(limits, (&partner, interactor.limits), goes_on)?)
        })?;
        let ruling = blame(&dialogue, opinion(&dialogue.partner)).and_then(|ruling| {
            match interactor.convention {
                // What a testlib interactor has written to its output file is for the checker.
                Convention::Testlib if ruling.grade.is_accepted() && test.has_checker() => {
                    test.check(&Outside::output_in(scratch.path())?, Some(solution))
                }
                _ => Ok(ruling),
            }
        });
        anyhow::Ok((dialogue.run, ruling))
    })?;
    Ok((run, ruling?))
}

fn is_rejection(ruling: &Ruling) -> bool {
    !matches!(ruling.grade.verdict, Verdict::Accepted | Verdict::Partial)
}

/// The first fault counts, since the other side's may be a mere reaction to it.
fn blame(dialogue: &Dialogue, opinion: Result<Ruling>) -> Result<Ruling> {
    let objects = opinion.as_ref().map_or(true, is_rejection);
    match dialogue.run.failure() {
        _ if objects && dialogue.partner_ended_unprompted => opinion,
        Some((verdict, _)) if dialogue.is_deadlock => Ok(Grade::new(verdict, DEADLOCK).into()),
        Some((verdict, why)) => Ok(Grade::new(verdict, why).into()),
        None => opinion,
    }
}
