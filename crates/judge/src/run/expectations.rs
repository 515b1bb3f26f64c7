//! Judges one of a problem's own solutions, on just the cases that decide whether it meets its expectations.

use itertools::Itertools;
use judge_rules::Verdict;
use judge_rules::text::one_line;
use judge_runner::Program;

use super::case_report::{CaseReport, rounded};
use super::points::Points;
use crate::problem::{Case, Expectation, POINTS_TOLERANCE, Problem, Results, Solution};

pub(super) struct Verification<'a> {
    problem: &'a Problem,
    expectations: &'a [Expectation],
    program: &'a Program,
    /// The reports from deriving the time limit. Their cases need not be run again.
    timed: &'a [CaseReport],
    judged: Vec<(&'a Case, CaseReport)>,
    results: Results<'a>,
}

impl<'a> Verification<'a> {
    pub fn new(
        problem: &'a Problem,
        solution: &'a Solution,
        program: &'a Program,
        timed: &'a [CaseReport],
    ) -> Self {
        Self {
            problem,
            expectations: &solution.expect,
            program,
            timed,
            judged: Vec::new(),
            results: Results::new(),
        }
    }

    /// Returns a summary of the results, or the first expectation that they do not meet.
    pub fn run(mut self) -> Result<String, String> {
        let (cases, expectations) = (&self.problem.cases, self.expectations);
        let matches_no_case = |it: &&Expectation| !cases.iter().any(|case| it.is_about(case));
        if let Some(expectation) = expectations.iter().find(matches_no_case) {
            let patterns = expectation.cases.join(" or ");
            return Err(format!(
                "it has an expectation on {patterns}, and there is no such case"
            ));
        }
        for case in cases {
            if expectations.iter().any(|it| self.needs_verdict(it, case)) {
                self.judge(case)?;
            }
        }
        while let Some(case) = self.next_case_for_points() {
            self.judge(case)?;
        }

        let mut reports = self
            .judged
            .iter()
            .map(|(_, report)| report.clone())
            .collect_vec();
        let points = Points::add_up(self.problem, &mut reports);
        let summary = summary(&reports, points.as_ref(), cases.len());
        let unmet = |it| {
            self.not_yet_seen(it)
                .or_else(|| unmet_points(it, points.as_ref()))
        };
        match expectations.iter().find_map(unmet) {
            Some(wanted) => Err(format!("{summary}; expected {wanted}")),
            None => Ok(summary),
        }
    }

    /// Judges a case, and fails if its verdict is not permitted.
    fn judge(&mut self, case: &'a Case) -> Result<(), String> {
        let known = self.timed.iter().find(|it| it.name == case.name).cloned();
        let report = known.unwrap_or_else(|| self.problem.judge(case, self.program));
        let mut expectations = self.expectations.iter().filter(|it| it.is_about(case));
        if let Some(broken) = expectations.find(|it| !it.permits(report.verdict)) {
            let permitted = match &broken.permitted[..] {
                [] => "no JE".into(),
                verdicts => list(verdicts),
            };
            let (happened, message) = (on_case(&report), one_line(&report.message));
            let line = format!("{happened}, expected {permitted}: {message}");
            return Err(line.trim_end_matches([':', ' ']).into());
        }
        self.results.insert(&case.name, report.earned());
        self.judged.push((case, report));
        Ok(())
    }

    /// Whether the verdict of this case could still decide the expectation.
    fn needs_verdict(&self, expectation: &Expectation, case: &Case) -> bool {
        if !expectation.is_about(case) {
            return false;
        }
        if self.not_yet_seen(expectation).is_some() {
            return true;
        }
        let permits = |verdict: &Verdict| expectation.permits(*verdict);
        let valid = [Verdict::Accepted, Verdict::Partial];
        let permits_all = Expectation::FAILURES.iter().chain(&valid).all(permits);
        let has_stopped = expectation.stop_when_met && !expectation.required.is_empty();
        // A judge does not run a group whose requirements have failed, and counts its cases as not accepted.
        let is_blocked = || {
            let groups = self.problem.groups.as_ref();
            groups.is_some_and(|it| it.is_blocked(case, &self.results))
        };
        !(permits_all || has_stopped || Expectation::FAILURES.iter().any(permits) && is_blocked())
    }

    /// A case that could still change points which an expectation is about.
    fn next_case_for_points(&self) -> Option<&'a Case> {
        let on_points = || {
            self.expectations
                .iter()
                .filter(|it| it.points.is_some() || it.partial)
        };
        let mut cases = self.problem.cases.iter();
        let Some(groups) = &self.problem.groups else {
            on_points().next()?;
            return cases.find(|case| !self.results.contains_key(&case.name[..]));
        };
        let name = groups.next_case(&self.results, |name| {
            on_points().any(|it| it.is_about_total(name))
        })?;
        cases.find(|case| case.name == name)
    }

    /// The required verdict or message that no case has had so far.
    fn not_yet_seen(&self, expectation: &Expectation) -> Option<String> {
        let has = |is_wanted: &dyn Fn(&CaseReport) -> bool| {
            (self.judged.iter())
                .any(|(case, report)| is_wanted(report) && expectation.is_about(case))
        };
        let place = match &expectation.cases[..] {
            [] => "some case".into(),
            patterns => patterns.join(" or "),
        };
        let required = &expectation.required;
        if !required.is_empty() && !has(&|report| required.contains(&report.verdict)) {
            return Some(format!("{} on {place}", list(required)));
        }
        let text = expectation.message.as_ref()?;
        let says = |it: &CaseReport| it.feedback.as_ref().unwrap_or(&it.message).contains(text);
        (!has(&says)).then(|| format!("the message {text:?} on {place}"))
    }
}

/// The points that an expectation asks for, if the solution did not get them.
fn unmet_points(expectation: &Expectation, points: Option<&Points>) -> Option<String> {
    let totals = points.iter().flat_map(|points| &points.totals);
    let totals = totals
        .filter(|it| expectation.is_about_total(&it.name))
        .collect_vec();
    if let Some([min, max]) = expectation.points {
        let range = min - POINTS_TOLERANCE..=max + POINTS_TOLERANCE;
        if totals.is_empty() || totals.iter().any(|it| !range.contains(&it.earned.points)) {
            let range = [min, max].map(rounded).into_iter().dedup().join(" to ");
            let wanted = format!("{range} points {}", expectation.cases.join(", "));
            return Some(wanted.trim_end().into());
        }
    }
    let is_partial = (totals.iter())
        .any(|it| it.earned.passed && it.earned.points < it.max_points - POINTS_TOLERANCE);
    (expectation.partial && !is_partial).then(|| "a pass with part of the points".into())
}

/// The first of each kind of failure, the points, the longest time, and how many cases were needed.
fn summary(reports: &[CaseReport], points: Option<&Points>, case_count: usize) -> String {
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
        (reports.len() < case_count)
            .then(|| format!("ran {} of {case_count} cases", reports.len())),
    ];
    parts.into_iter().flatten().join("; ")
}

fn on_case(report: &CaseReport) -> String {
    format!("{} on {}", report.verdict, report.name)
}

fn list(verdicts: &[Verdict]) -> String {
    verdicts.iter().unique().join(" or ")
}
