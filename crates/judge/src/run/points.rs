//! A solution's points on a problem: for each group and in total.

use super::case_report::{CaseReport, rounded};
use crate::check::CasePoints;
use crate::problem::{Earned, POINTS_TOLERANCE, Problem, Total};
use crate::warning::warn;

pub(crate) struct Points {
    pub problem: String,
    /// The groups that the judged cases decide. The one without a name is the whole problem.
    pub totals: Vec<Total>,
}

impl Points {
    /// `None` if neither the problem nor its checker gives points. If only the checker does, all cases
    /// have the same weight, and this fills in the points of those for which it gave no number.
    pub fn add_up(problem: &Problem, reports: &mut [CaseReport]) -> Option<Self> {
        let totals = match &problem.groups {
            Some(groups) => groups.totals(
                &reports
                    .iter()
                    .map(|it| (&it.name[..], it.earned()))
                    .collect(),
            ),
            None => {
                let scales = reports.iter().filter_map(|it| Some(it.points?.max));
                let max = scales.reduce(|a, b| a.filter(|_| a == b))?;
                for report in reports.iter_mut().filter(|it| it.points.is_none()) {
                    let points = if report.is_accepted() { max } else { Some(0.0) };
                    report.points = points.map(|earned| CasePoints::new(earned, max));
                }
                let earned = Earned {
                    passed: reports.iter().all(CaseReport::is_valid),
                    points: reports.iter().map(|it| it.earned().points).sum(),
                };
                let max = max.unwrap_or(f64::INFINITY) * problem.cases.len() as f64;
                let total = Total {
                    name: String::new(),
                    earned,
                    max_points: max,
                };
                Vec::from_iter((reports.len() == problem.cases.len()).then_some(total))
            }
        };
        let is_too_much = |it: &&Total| it.earned.points > it.max_points + POINTS_TOLERANCE;
        if let Some(total) = totals.iter().rfind(is_too_much) {
            let (name, points) = (&problem.name, describe(total));
            let place = [name, &total.name].map(String::as_str).join("/");
            let place = place.trim_end_matches('/');
            warn(format!("the checker gives too much: {points} for {place}"));
        }
        Some(Self {
            problem: problem.name.clone(),
            totals,
        })
    }

    pub fn total(&self) -> Option<&Total> {
        self.totals.iter().find(|total| total.name.is_empty())
    }

    /// `40 of 100 points`
    pub fn total_text(&self) -> Option<String> {
        self.total().map(describe)
    }

    pub fn groups(&self) -> impl Iterator<Item = &Total> {
        self.totals.iter().filter(|total| !total.name.is_empty())
    }

    pub fn group_lines(&self) -> impl Iterator<Item = String> {
        (self.groups()).map(|total| format!("group {}: {}", total.name, describe(total)))
    }
}

impl CaseReport {
    pub(super) fn earned(&self) -> Earned {
        Earned {
            passed: self.is_valid(),
            points: self.points.map_or(0.0, |points| points.earned),
        }
    }
}

fn describe(total: &Total) -> String {
    format_points(total.earned.points, Some(total.max_points))
}

pub(crate) fn format_points(points: f64, max: Option<f64>) -> String {
    match max.filter(|max| max.is_finite()) {
        Some(max) => format!("{} of {} points", rounded(points), rounded(max)),
        None => format!("{} points", rounded(points)),
    }
}
