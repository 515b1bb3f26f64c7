//! Runs a problem's own solutions, and compares their results with the expected ones.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use itertools::Itertools;
use judge_rules::text::one_line;

use super::expectations::Verification;
use super::timing::{self, BuiltSolution};
use crate::parallel;
use crate::problem::{Problem, Solution};
use crate::source::Unavailable;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Status {
    Agrees,
    Differs,
    Skipped,
}

/// Prints a line for each solution, and tells whether all that could be run agree.
pub(crate) fn verify(problem: &mut Problem, jobs: usize) -> Result<bool> {
    let name = one_line(&problem.name);
    ensure!(
        !problem.solutions.is_empty(),
        "{name} has no solutions of its own to verify"
    );
    let is_derived = problem.timing.is_some();
    let all_built = timing::build_and_time(problem, jobs, |solution| !solution.expect.is_empty())?;
    let (seconds, memory_mb) = (problem.limits.time.as_secs_f64(), problem.limits.memory_mb);
    let how = if is_derived {
        " by its solutions' times"
    } else {
        ""
    };
    writeln!(io::stdout(), "{name} ({seconds} s{how}, {memory_mb} MB)")?;

    let names = problem
        .solutions
        .iter()
        .map(|it| one_line(&it.name))
        .collect_vec();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0);
    let (all, mut statuses) = (
        problem.solutions.iter().zip(all_built).collect_vec(),
        Vec::new(),
    );
    let examine = |(solution, built): &(&Solution, Option<BuiltSolution>)| {
        examine(problem, solution, built.as_ref())
    };
    parallel::in_order(&all, jobs, examine, |(status, how)| {
        let word = ["ok", "DIFFERS", "skipped"][status as usize];
        let how = how.lines().map(one_line).join("\n    ");
        writeln!(
            io::stdout(),
            "  {:width$}  {word:7}  {how}",
            names[statuses.len()]
        )?;
        statuses.push(status);
        Ok(true)
    })?;

    let count = |status| statuses.iter().filter(|it| **it == status).count();
    let (agree, skipped) = (count(Status::Agrees), count(Status::Skipped));
    let run = statuses.len() - skipped;
    ensure!(run > 0, "none of the solutions of {name} can be run here");
    let rest = if skipped > 0 {
        format!(", {skipped} skipped")
    } else {
        String::new()
    };
    writeln!(io::stdout(), "{name}: {agree} of {run} agree{rest}")?;
    Ok(agree == run)
}

fn examine(
    problem: &Problem,
    solution: &Solution,
    built: Option<&BuiltSolution>,
) -> (Status, String) {
    let Some(BuiltSolution {
        program,
        reports: timed,
        ..
    }) = built
    else {
        return (
            Status::Skipped,
            "it has no expected verdict that can be checked".into(),
        );
    };
    let program = match program {
        Ok(program) => program,
        Err(error) => {
            let status = if error.is::<Unavailable>() {
                Status::Skipped
            } else {
                Status::Differs
            };
            return (status, error.root_cause().to_string());
        }
    };
    match Verification::new(problem, solution, program, timed).run() {
        Ok(summary) => (Status::Agrees, summary),
        Err(why) => {
            let note = problem.builder.missing_preference(&solution.source());
            (Status::Differs, [why].into_iter().chain(note).join("\n"))
        }
    }
}
