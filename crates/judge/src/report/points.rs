//! A solution's points on a problem: for each group, and in all.

use serde_json::{Value, json};

use crate::check::CasePoints;
use crate::problem::{Earned, POINTS_TOLERANCE, Problem, Total};
use crate::run::CaseReport;

pub(crate) struct Points {
    problem: String,
    /// Only those whose cases were all judged.
    pub totals: Vec<Total>,
}

impl Points {
    /// `None` if neither the problem nor its checker gives points. Where only the checker does, every
    /// case counts alike, and those that it gave no number get theirs here.
    pub fn add_up(problem: &Problem, reports: &mut [CaseReport]) -> Option<Self> {
        let earned = |report: &CaseReport| Earned {
            passed: report.is_right(),
            points: report.points.map_or(0.0, |points| points.earned),
        };
        let totals = match &problem.groups {
            Some(groups) => groups.totals(
                &reports
                    .iter()
                    .map(|it| (&it.name[..], earned(it)))
                    .collect(),
            ),
            None => {
                let scales = reports.iter().filter_map(|it| Some(it.points?.max));
                let out_of = scales.reduce(|a, b| a.filter(|_| a == b))?;
                for report in reports.iter_mut().filter(|it| it.points.is_none()) {
                    let points = if report.is_accepted() {
                        out_of
                    } else {
                        Some(0.0)
                    };
                    report.points = points.map(|earned| CasePoints::new(earned, out_of));
                }
                let earned = Earned {
                    passed: reports.iter().all(CaseReport::is_right),
                    points: reports.iter().map(|it| earned(it).points).sum(),
                };
                let most = out_of.unwrap_or(f64::INFINITY) * problem.cases.len() as f64;
                let whole = Total {
                    name: String::new(),
                    earned,
                    max_points: most,
                };
                Vec::from_iter((reports.len() == problem.cases.len()).then_some(whole))
            }
        };
        let is_too_much = |it: &&Total| it.earned.points > it.max_points + POINTS_TOLERANCE;
        if let Some(total) = totals.iter().rfind(is_too_much) {
            let (name, points) = (&problem.name, describe(total));
            let place = [name, &total.name].map(String::as_str).join("/");
            let place = place.trim_end_matches('/');
            crate::warning::warn(format!("the checker gives too much: {points} for {place}"));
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
    pub fn whole(&self) -> Option<String> {
        self.total().map(describe)
    }

    fn groups(&self) -> impl Iterator<Item = &Total> {
        self.totals.iter().filter(|total| !total.name.is_empty())
    }

    pub(super) fn group_lines(&self) -> impl Iterator<Item = String> {
        (self.groups()).map(|total| format!("group {}: {}", total.name, describe(total)))
    }
}

/// Without the noise that sums of fractions have.
pub(crate) fn rounded(points: f64) -> f64 {
    format!("{points:.6}").parse().unwrap_or(points) + 0.0
}

fn describe(total: &Total) -> String {
    out_of(total.earned.points, Some(total.max_points))
}

pub(super) fn out_of(points: f64, most: Option<f64>) -> String {
    match most.filter(|most| most.is_finite()) {
        Some(most) => format!("{} of {} points", rounded(points), rounded(most)),
        None => format!("{} points", rounded(points)),
    }
}

/// The keys that points add to the JSON report. An infinite number is written as `null`.
pub(super) fn to_json(all: &[Points]) -> Value {
    if all.is_empty() {
        return json!({});
    }
    let sum = |part: fn(&Total) -> f64| {
        let parts = all.iter().map(|points| points.total().map(part));
        parts.sum::<Option<f64>>().map(rounded)
    };
    let groups = all.iter().flat_map(|points| {
        points.groups().map(|total| {
            let (earned, most) = (rounded(total.earned.points), rounded(total.max_points));
            json!({"problem": points.problem, "name": total.name, "points": earned, "max_points": most})
        })
    });
    json!({
        "points": sum(|total| total.earned.points),
        "max_points": sum(|total| total.max_points),
        "groups": Vec::from_iter(groups),
    })
}
