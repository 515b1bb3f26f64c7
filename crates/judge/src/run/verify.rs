//! Runs a problem's own solutions, and compares their results with the expected ones.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use itertools::Itertools;
use judge_rules::Verdict;
use judge_rules::text::one_line;

use super::case_report::{CaseReport, rounded};
use super::points::Points;
use super::timing::{self, BuiltSolution};
use crate::parallel;
use crate::problem::{Case, Expectation, POINTS_TOLERANCE, Problem, Solution};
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
            "it is filed under no verdict that can be checked".into(),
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
    let matches_no_case =
        |rule: &&Expectation| !problem.cases.iter().any(|case| rule.is_about(case));
    if let Some(rule) = solution.expect.iter().find(matches_no_case) {
        let patterns = rule.cases.join(" or ");
        let why = format!("it is filed under a verdict on {patterns}, and there is no such case");
        return (Status::Differs, why);
    }
    let mut reports = Vec::new();
    for case in &problem.cases {
        let known = timed.iter().find(|report| report.name == case.name);
        let report = known
            .cloned()
            .unwrap_or_else(|| problem.judge(case, program));
        let mut rules = solution.expect.iter().filter(|it| it.is_about(case));
        if let Some(rule) = rules.find(|it| !it.permits(report.verdict)) {
            let (happened, message) = (on_case(&report), one_line(&report.message));
            let permitted = if rule.permitted.is_empty() {
                "no JE".into()
            } else {
                list(&rule.permitted)
            };
            let line = format!("{happened}, expected {permitted}: {message}");
            return (Status::Differs, line.trim_end_matches([':', ' ']).into());
        }
        reports.push(report);
        let is_decided = |rule: &Expectation| rule.is_decided(&problem.cases, &reports);
        if solution.expect.iter().all(is_decided) {
            break;
        }
    }
    let points = Points::add_up(problem, &mut reports);
    let unmet = |rule: &Expectation| rule.unmet(&problem.cases, &reports, points.as_ref());
    let summary = summary(&reports, points.as_ref());
    match solution.expect.iter().find_map(unmet) {
        Some(wanted) => (Status::Differs, format!("{summary}; expected {wanted}")),
        None => (Status::Agrees, summary),
    }
}

impl Expectation {
    /// The reports are for the first of the cases.
    fn own<'a>(
        &self,
        cases: &[Case],
        reports: &'a [CaseReport],
    ) -> impl Iterator<Item = &'a CaseReport> {
        let own = cases
            .iter()
            .zip(reports)
            .filter(|(case, _)| self.is_about(case));
        own.map(|(_, report)| report)
    }

    /// Whether it holds, and the cases that are left could not change that.
    fn is_decided(&self, cases: &[Case], reports: &[CaseReport]) -> bool {
        let permits_all = Self::FAILURES.iter().all(|verdict| self.permits(*verdict));
        let may_stop =
            self.points.is_none() && !self.partial && (self.stop_when_met || permits_all);
        may_stop && !self.required.is_empty() && self.unmet(cases, reports, None).is_none()
    }

    /// What it asks for and did not get.
    fn unmet(
        &self,
        cases: &[Case],
        reports: &[CaseReport],
        points: Option<&Points>,
    ) -> Option<String> {
        let place = if self.cases.is_empty() {
            "some case".into()
        } else {
            self.cases.join(" or ")
        };
        let is_required = |report: &CaseReport| self.required.contains(&report.verdict);
        if !self.required.is_empty() && !self.own(cases, reports).any(is_required) {
            return Some(format!("{} on {place}", list(&self.required)));
        }
        let says = |words: &String| {
            let mut messages = self
                .own(cases, reports)
                .map(|it| it.feedback.as_ref().unwrap_or(&it.message));
            messages.any(|message| message.contains(words))
        };
        if let Some(words) = self.message.as_ref().filter(|words| !says(words)) {
            return Some(format!("the message {words:?} on {place}"));
        }
        let totals = points.iter().flat_map(|points| &points.totals);
        let is_own = |name: &str| {
            if self.cases.is_empty() {
                name.is_empty()
            } else {
                self.is_group(name)
            }
        };
        let totals = totals.filter(|total| is_own(&total.name)).collect_vec();
        if let Some([min, max]) = self.points {
            let range = min - POINTS_TOLERANCE..=max + POINTS_TOLERANCE;
            if totals.is_empty() || totals.iter().any(|it| !range.contains(&it.earned.points)) {
                let range = [min, max].map(rounded).into_iter().dedup().join(" to ");
                return Some(
                    format!("{range} points {}", self.cases.join(", "))
                        .trim_end()
                        .into(),
                );
            }
        }
        let is_partial = totals
            .iter()
            .any(|it| it.earned.passed && it.earned.points < it.max_points - POINTS_TOLERANCE);
        (self.partial && !is_partial).then(|| "a pass with part of the points".into())
    }
}

/// The first of each kind of failure, the points, and the longest time.
fn summary(reports: &[CaseReport], points: Option<&Points>) -> String {
    let failures = reports
        .iter()
        .filter(|it| !it.is_accepted())
        .unique_by(|it| it.verdict);
    let verdicts = Some(failures.map(on_case).join(", ")).filter(|it| !it.is_empty());
    let slowest = reports.iter().map(|it| it.cpu_ms).fold(0.0, f64::max);
    let parts = [
        verdicts.or(Some("AC".into())),
        points.and_then(Points::total_text),
        Some(format!("at most {slowest:.0} ms")),
    ];
    parts.into_iter().flatten().join("; ")
}

fn on_case(report: &CaseReport) -> String {
    format!("{} on {}", report.verdict, report.name)
}

fn list(verdicts: &[Verdict]) -> String {
    verdicts.iter().unique().join(" or ")
}
