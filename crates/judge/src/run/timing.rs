//! Derives a time limit from the speed of a problem's own solutions on this machine.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use judge_rules::Verdict;
use judge_runner::Program;

use super::case_report::CaseReport;
use crate::parallel;
use crate::problem::{Case, Problem, Solution, Timing};
use crate::source::{Role, cache};
use crate::warning::warn;

const TIME_WHILE_MEASURING: Duration = Duration::from_secs(60);

/// One of a problem's own solutions, and how it did on the cases that it was timed on.
pub(super) struct BuiltSolution {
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

/// Sets the time limit if it has to be derived. The measurement is cached for later runs.
pub(crate) fn derive_time_limit(problem: &mut Problem) -> Result<()> {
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
            let all_built = build_and_time(problem, parallel::processors(), Solution::is_timed)?;
            slowest(&all_built).and_then(|seconds| entry.write("slowest", &seconds.to_string()));
        }
    }
    Ok(())
}

/// Builds each solution that `is_wanted`, and sets the time limit if it has to be derived.
pub(super) fn build_and_time(
    problem: &mut Problem,
    jobs: usize,
    is_wanted: fn(&Solution) -> bool,
) -> Result<Vec<Option<BuiltSolution>>> {
    let timing = problem.timing;
    let usual = problem.limits.time;
    if timing.is_some() {
        problem.limits.time = TIME_WHILE_MEASURING;
    }
    let build_and_time = |solution: &Solution| {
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
        BuiltSolution { program, reports }
    };
    let all_built = parallel::each_on(jobs, &problem.solutions, |it| {
        Ok(is_wanted(it).then(|| build_and_time(it)))
    })?;
    problem.limits.time = usual;
    if let Some(timing) = timing {
        set_limit(problem, timing, slowest(&all_built));
    }
    Ok(all_built)
}

/// In seconds.
fn slowest(all_built: &[Option<BuiltSolution>]) -> Option<f64> {
    let reports = all_built.iter().flatten().flat_map(|it| &it.reports);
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
