//! Works out a time limit that a problem leaves to the speed of its own solutions on this machine.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::CaseReport;
use crate::problem::{Case, Problem, Solution, Timing};
use crate::process::Program;
use crate::source::{Role, cache};
use crate::warning::warn;
use crate::{Verdict, parallel};

/// What a solution is allowed while it is timed.
const ROOM: Duration = Duration::from_secs(60);

/// One of a problem's own solutions, and how it did on the cases that it was timed on.
pub(super) struct Entrant {
    pub program: Result<Program>,
    pub reports: Vec<CaseReport>,
}

impl Solution {
    fn is_timed(&self) -> bool {
        self.expect.iter().any(|it| it.timed)
    }

    fn is_timed_on(&self, case: &Case) -> bool {
        self.expect.iter().any(|it| it.timed && it.is_about(case))
    }
}

/// Sets the time limit if it is yet to be worked out. The measurement is kept for later runs.
pub(crate) fn settle(problem: &mut Problem) -> Result<()> {
    let Some(timing) = problem.timing else {
        return Ok(());
    };
    let timed = problem.solutions.iter().filter(|it| it.is_timed());
    let sources = timed.map(|it| it.source().stamp()).collect_vec();
    let inputs = (problem.own_cases())
        .map(|case| (cache::stamp(&case.input), &case.arguments))
        .sorted()
        .collect_vec();
    let entry = cache::Entry::new(cache::digest((&sources, inputs, problem.builder.stamp())));
    match entry.read("slowest").and_then(|text| text.parse().ok()) {
        Some(slowest) => set_limit(problem, timing, Some(slowest)),
        None => {
            if !sources.is_empty() {
                warn(
                    "the package states no time limit, so its solutions are timed, once; --time-limit spares this",
                );
            }
            let entrants = enter(problem, parallel::processors(), Solution::is_timed)?;
            slowest(&entrants).and_then(|seconds| entry.write("slowest", &seconds.to_string()));
        }
    }
    Ok(())
}

/// Builds each solution that `is_wanted`, and on the way settles the time limit if it is yet to be.
pub(super) fn enter(
    problem: &mut Problem,
    jobs: usize,
    is_wanted: fn(&Solution) -> bool,
) -> Result<Vec<Option<Entrant>>> {
    let timing = problem.timing;
    let usual = problem.limits.time;
    if timing.is_some() {
        problem.limits.time = ROOM;
    }
    let enter = |solution: &Solution| {
        let (source, memory_mb) = (solution.source(), problem.limits.memory_mb);
        let program = problem.builder.build(&source, Role::OwnSolution, memory_mb);
        let cases = problem.own_cases();
        let cases = cases.filter(|case| timing.is_some() && solution.is_timed_on(case));
        let reports = program
            .iter()
            .cartesian_product(cases)
            .map(|(it, case)| problem.judge(case, it));
        let reports = reports
            .take_while_inclusive(|it| it.verdict != Verdict::TimeLimit)
            .collect();
        Entrant { program, reports }
    };
    let entrants = parallel::each_on(jobs, &problem.solutions, |it| {
        Ok(is_wanted(it).then(|| enter(it)))
    })?;
    problem.limits.time = usual;
    if let Some(timing) = timing {
        set_limit(problem, timing, slowest(&entrants));
    }
    Ok(entrants)
}

/// In seconds.
fn slowest(entrants: &[Option<Entrant>]) -> Option<f64> {
    let reports = entrants.iter().flatten().flat_map(|it| &it.reports);
    let ended =
        reports.filter(|it| !matches!(it.verdict, Verdict::TimeLimit | Verdict::JudgeError));
    ended.map(|report| report.cpu_ms / 1e3).reduce(f64::max)
}

fn set_limit(problem: &mut Problem, Timing { factor, step }: Timing, slowest: Option<f64>) {
    problem.timing = None;
    let Some(slowest) = slowest else {
        let seconds = problem.limits.time.as_secs_f64();
        return warn(format!(
            "no time limit is stated, and no solution here can be timed: it is {seconds} s"
        ));
    };
    let seconds = (slowest * factor / step).ceil().max(1.0) * step;
    problem.limits.time = Duration::from_millis((seconds.min(86_400.0) * 1e3).round() as u64);
}
