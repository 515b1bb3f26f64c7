//! Derives a time limit from the speed of a problem's own solutions on this machine.
//!
//! The limit is never cached. It depends on the load of the machine and on all that the solutions read
//! while they run, so there is no cheap way to know that an old measurement still holds.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use judge_runner::{Program, Verdict};

use super::case_report::CaseReport;
use crate::parallel;
use crate::problem::{Case, Problem, Solution, Timing};
use crate::source::Role;
use crate::warning::warn;

const TIME_WHILE_MEASURING: Duration = Duration::from_secs(60);

/// One of a problem's own solutions, and its results on the cases that it was timed on.
pub(super) struct BuiltSolution {
    pub program: Result<Program>,
    pub reports: Vec<CaseReport>,
    /// Whether the last of the reports is a failure. The times then say nothing about a right solution.
    has_failed: bool,
}

impl Solution {
    fn is_timed(&self) -> bool {
        self.expect.iter().any(|it| it.timed)
    }

    fn is_timed_on(&self, case: &Case) -> bool {
        self.expect.iter().any(|it| it.timed && it.is_about(case))
    }

    fn fails(&self, case: &Case, verdict: Verdict) -> bool {
        matches!(verdict, Verdict::TimeLimit | Verdict::JudgeError)
            || (self.expect.iter()).any(|it| it.is_about(case) && !it.permits(verdict))
    }
}

/// Sets the time limit if it has to be derived.
pub(crate) fn derive_time_limit(problem: &mut Problem) -> Result<()> {
    if problem.timing.is_none() {
        return Ok(());
    }
    if problem.solutions.iter().any(Solution::is_timed) {
        warn(
            "the package states no time limit, so its solutions are timed; --time-limit skips this",
        );
    }
    let all_built = build_and_time(problem, parallel::processors(), Solution::is_timed)?;
    for (solution, built) in problem.solutions.iter().zip(all_built) {
        let cause = match built.map(|it| (it.program, it.reports.last().cloned(), it.has_failed)) {
            Some((Err(_), ..)) => "it cannot be built".into(),
            Some((_, Some(last), true)) => format!("it is {} on {}", last.verdict, last.name),
            _ => continue,
        };
        warn(format!("{} sets no time limit: {cause}", solution.name));
    }
    Ok(())
}

/// Builds each solution that `is_wanted`, and sets the time limit if it has to be derived.
pub(super) fn build_and_time(
    problem: &mut Problem,
    jobs: usize,
    is_wanted: fn(&Solution) -> bool,
) -> Result<Vec<Option<BuiltSolution>>> {
    let (timing, default_time) = (problem.timing, problem.limits.time);
    if timing.is_some() {
        problem.limits.time = TIME_WHILE_MEASURING;
    }
    let all_built = parallel::each_on(jobs, &problem.solutions, |solution| {
        Ok(is_wanted(solution).then(|| build_and_time_one(problem, solution)))
    })?;
    problem.limits.time = default_time;
    if let Some(timing) = problem.timing.take() {
        let passed = all_built.iter().flatten().filter(|it| !it.has_failed);
        let times = passed.flat_map(|it| &it.reports).map(|it| it.cpu_ms / 1e3);
        set_limit(problem, timing, times.reduce(f64::max));
    }
    Ok(all_built)
}

fn build_and_time_one(problem: &Problem, solution: &Solution) -> BuiltSolution {
    let (source, memory_mb) = (solution.source(), problem.limits.memory_mb);
    let program = problem.builder.build(&source, Role::OwnSolution, memory_mb);
    let is_timed_on = |case: &&Case| problem.timing.is_some() && solution.is_timed_on(case);
    let (mut reports, mut has_failed) = (Vec::new(), false);
    for (program, case) in program
        .iter()
        .cartesian_product(problem.own_cases().filter(is_timed_on))
    {
        let report = problem.judge(case, program);
        has_failed = solution.fails(case, report.verdict);
        reports.push(report);
        if has_failed {
            break;
        }
    }
    BuiltSolution {
        program,
        reports,
        has_failed,
    }
}

fn set_limit(problem: &mut Problem, Timing { factor, step }: Timing, slowest_seconds: Option<f64>) {
    let Some(slowest) = slowest_seconds else {
        let seconds = problem.limits.time.as_secs_f64();
        return warn(format!(
            "no time limit is stated, and no solution here can be timed: it is {seconds} s"
        ));
    };
    let seconds = (slowest * factor / step).ceil().max(1.0) * step;
    problem.limits.time = Duration::from_millis((seconds.min(86_400.0) * 1e3).round() as u64);
}
