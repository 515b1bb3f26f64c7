//! The JSON report.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use crate::problem::Total;
use crate::run::{CaseReport, Points, rounded};

const JSON_VERSION: u32 = 1;

pub(crate) fn write_json(
    to: &mut dyn Write,
    cases: &[CaseReport],
    points: &[Points],
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        version: u32,
        cases: &'a [CaseReport],
        #[serde(flatten)]
        points: Value,
    }
    let (version, points) = (JSON_VERSION, points_keys(points));
    serde_json::to_writer_pretty(
        &mut *to,
        &Report {
            version,
            cases,
            points,
        },
    )?;
    writeln!(to)
}

/// The keys that points add to the JSON report. An infinite number is written as `null`.
fn points_keys(all: &[Points]) -> Value {
    if all.is_empty() {
        return json!({});
    }
    let sum = |part: fn(&Total) -> f64| {
        let parts = all.iter().map(|points| points.total().map(part));
        parts.sum::<Option<f64>>().map(rounded)
    };
    let groups = all.iter().flat_map(|points| {
        points.groups().map(|total| {
            let (earned, max) = (rounded(total.earned.points), rounded(total.max_points));
            json!({"problem": points.problem, "name": total.name, "points": earned, "max_points": max})
        })
    });
    json!({
        "points": sum(|total| total.earned.points),
        "max_points": sum(|total| total.max_points),
        "groups": Vec::from_iter(groups),
    })
}
