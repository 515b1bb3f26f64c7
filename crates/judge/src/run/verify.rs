//! Runs a problem's own solutions, and holds each to what it is filed under.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::CaseReport;
use super::timing::{self, Entrant};
use crate::problem::{Case, Expectation, POINTS_TOLERANCE, Problem, Solution};
use crate::report::{Points, one_line, rounded};
use crate::source::Unavailable;
use crate::{Verdict, parallel};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Finding {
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
    let is_worked_out = problem.timing.is_some();
    let entrants = timing::enter(problem, jobs, |solution| !solution.expect.is_empty())?;
    let (seconds, memory_mb) = (problem.limits.time.as_secs_f64(), problem.limits.memory_mb);
    let how = if is_worked_out {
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
    let (all, mut findings) = (
        problem.solutions.iter().zip(entrants).collect_vec(),
        Vec::new(),
    );
    let examine = |(solution, entrant): &(&Solution, Option<Entrant>)| {
        examine(problem, solution, entrant.as_ref())
    };
    parallel::in_order(&all, jobs, examine, |(finding, how)| {
        let word = ["ok", "DIFFERS", "skipped"][finding as usize];
        let how = how.lines().map(one_line).join("\n    ");
        writeln!(
            io::stdout(),
            "  {:width$}  {word:7}  {how}",
            names[findings.len()]
        )?;
        findings.push(finding);
        Ok(true)
    })?;

    let count = |finding| findings.iter().filter(|it| **it == finding).count();
    let (agree, skipped) = (count(Finding::Agrees), count(Finding::Skipped));
    let run = findings.len() - skipped;
    ensure!(run > 0, "none of the solutions of {name} can be run here");
    let rest = if skipped > 0 {
        format!(", {skipped} skipped")
    } else {
        String::new()
    };
    writeln!(io::stdout(), "{name}: {agree} of {run} agree{rest}")?;
    Ok(agree == run)
}

fn examine(problem: &Problem, solution: &Solution, entrant: Option<&Entrant>) -> (Finding, String) {
    let Some(Entrant {
        program,
        reports: timed,
    }) = entrant
    else {
        return (
            Finding::Skipped,
            "it is filed under no verdict that can be checked".into(),
        );
    };
    let program = match program {
        Ok(program) => program,
        Err(error) => {
            let finding = if error.is::<Unavailable>() {
                Finding::Skipped
            } else {
                Finding::Differs
            };
            return (finding, error.root_cause().to_string());
        }
    };
    let is_idle = |rule: &&Expectation| !problem.cases.iter().any(|case| rule.is_about(case));
    if let Some(rule) = solution.expect.iter().find(is_idle) {
        let patterns = rule.cases.join(" or ");
        let why = format!("it is filed under a verdict on {patterns}, and there is no such case");
        return (Finding::Differs, why);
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
            return (Finding::Differs, line.trim_end_matches([':', ' ']).into());
        }
        reports.push(report);
        let is_settled = |rule: &Expectation| rule.is_settled(&problem.cases, &reports);
        if solution.expect.iter().all(is_settled) {
            break;
        }
    }
    let points = Points::add_up(problem, &mut reports);
    let unmet = |rule: &Expectation| rule.unmet(&problem.cases, &reports, points.as_ref());
    let summary = summary(&reports, points.as_ref());
    match solution.expect.iter().find_map(unmet) {
        Some(wanted) => (Finding::Differs, format!("{summary}; expected {wanted}")),
        None => (Finding::Agrees, summary),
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
    fn is_settled(&self, cases: &[Case], reports: &[CaseReport]) -> bool {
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
        if let Some([least, most]) = self.points {
            let range = least - POINTS_TOLERANCE..=most + POINTS_TOLERANCE;
            if totals.is_empty() || totals.iter().any(|it| !range.contains(&it.earned.points)) {
                let range = [least, most].map(rounded).into_iter().dedup().join(" to ");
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
        points.and_then(Points::whole),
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
