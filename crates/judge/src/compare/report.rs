//! The comparison as a table of text, as Markdown and as JSON.

use std::io::{self, Write};

use itertools::Itertools;
use judge_rules::text::{count, one_line};
use serde::Serialize;

use super::comparison::Comparison;
use super::measurement::{HeadToHead, Measurement, Metric, Pair, Part, Status};
use crate::problem::Objective;

const JSON_VERSION: u32 = 1;
const TITLES: [&str; 6] = ["problem", "metric", "base", "now", "change", "gate"];

type Row = [String; TITLES.len()];

#[derive(Serialize)]
pub(crate) struct Report {
    version: u32,
    base: String,
    now: String,
    pub passed: bool,
    problems: Vec<Comparison>,
}

impl Report {
    pub fn new([base, now]: [String; 2], problems: Vec<Comparison>) -> Self {
        let passed = problems.iter().all(Comparison::has_passed);
        Self {
            version: JSON_VERSION,
            base,
            now,
            passed,
            problems,
        }
    }

    pub fn write_json(&self, to: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *to, self)?;
        writeln!(to)
    }

    pub fn write_text(&self, to: &mut dyn Write) -> io::Result<()> {
        writeln!(
            to,
            "base: {}\nnow:  {}\n",
            one_line(&self.base),
            one_line(&self.now)
        )?;
        let rows = [TITLES.map(String::from)]
            .into_iter()
            .chain(self.rows())
            .collect_vec();
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let [first, second, third, fourth, fifth] = std::array::from_fn(width);
        for [problem, measurement, base, now, change, gate] in &rows {
            let line = format!(
                "{problem:first$}  {measurement:second$}  {base:>third$}  {now:>fourth$}  {change:>fifth$}  {gate}"
            );
            writeln!(to, "{}", line.trim_end())?;
        }
        writeln!(to, "\n{}", self.remarks().join("\n"))
    }

    pub fn write_markdown(&self, to: &mut dyn Write) -> io::Result<()> {
        writeln!(
            to,
            "- **base:** {}\n- **now:** {}\n",
            escape(&self.base),
            escape(&self.now)
        )?;
        writeln!(to, "| {} |\n|---|---|--:|--:|--:|---|", TITLES.join(" | "))?;
        for row in self.rows() {
            writeln!(
                to,
                "| {} |",
                row.iter().map(|cell| escape(cell)).join(" | ")
            )?;
        }
        self.remarks()
            .iter()
            .try_for_each(|remark| writeln!(to, "\n{}", escape(remark)))
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        self.problems.iter().flat_map(|problem| {
            let mut rows = Vec::new();
            if problem.new {
                rows.push(["", "new", "", "", "", "the base has no solver"].map(String::from));
            }
            for measurement in &problem.measurements {
                rows.push(measurement_row(measurement));
                if let Some(head_to_head) = &measurement.head_to_head {
                    rows.extend(head_to_head_rows(head_to_head, &measurement.cases));
                } else if needs_details(measurement, problem) {
                    let (metric, functions) = (measurement.metric, &measurement.functions);
                    rows.extend(part_rows(metric, "  in the case", &measurement.cases));
                    rows.extend(part_rows(metric, "  in the function", functions));
                }
            }
            let labels = [one_line(&problem.problem), count(problem.cases, "case")];
            for (row, label) in rows.iter_mut().zip(labels) {
                row[0] = label;
            }
            rows
        })
    }

    /// The lines under the table: notes, warnings and failures, and then the result.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for problem in &self.problems {
            let kinds = [
                ("", &problem.notes),
                ("warning: ", &problem.warnings),
                ("", &problem.failures),
            ];
            for (kind, texts) in kinds {
                let remark = |text| one_line(&format!("{}: {kind}{text}", problem.problem));
                remarks.extend(texts.iter().map(remark));
            }
        }
        let failed = self.problems.iter().filter(|problem| !problem.has_passed());
        let warnings = self.problems.iter().map(|it| it.warnings.len()).sum();
        remarks.push(match (self.passed, warnings) {
            (true, 0) => "Passed.".to_owned(),
            (true, _) => format!("Passed, with {}.", count(warnings, "warning")),
            (false, _) => format!(
                "FAILED: {}.",
                failed.map(|it| one_line(&it.problem)).join(", ")
            ),
        });
        remarks
    }
}

/// Whether to list where the measurement grew. After any failure, the instruction count shows where
/// the work changed.
fn needs_details(measurement: &Measurement, problem: &Comparison) -> bool {
    match measurement.metric {
        Metric::Instructions => !problem.has_passed(),
        Metric::CpuUs => measurement.grew_in_every_round() && !problem.warnings.is_empty(),
        _ => measurement.has_failed(),
    }
}

fn measurement_row(measurement: &Measurement) -> Row {
    let name = match measurement.metric {
        Metric::Instructions => "instructions",
        Metric::CpuUs => "CPU time, ms",
        Metric::MemoryKb => "peak memory, KB",
        Metric::Score => match measurement.objective {
            Objective::Minimize => "total score, to minimize",
            Objective::Maximize => "total score, to maximize",
        },
        Metric::BinaryBytes => "binary, bytes",
        Metric::BundleBytes => "minified bundle, bytes",
    };
    let gate = match (measurement.status, measurement.spread_percent) {
        (Status::Informational, Some([min, max])) => format!("(rounds: {min:+.1}% to {max:+.1}%)"),
        (Status::Informational, None) => measurement.reason.clone().unwrap_or_default(),
        (Status::Passed, _) => "ok".to_owned(),
        (Status::Accepted, _) => {
            format!(
                "accepted: {}",
                measurement.reason.as_deref().unwrap_or_default()
            )
        }
        (Status::Failed, _) => match measurement.metric.allowance().unwrap_or_default() {
            0.0 => "FAILED: may not get worse".to_owned(),
            allowed => format!("FAILED: may grow by {allowed}%"),
        },
    };
    let values = [measurement.base, measurement.now];
    row(
        measurement.metric,
        name,
        values,
        measurement.change_percent,
        &gate,
    )
}

/// There are no rows if every case has the same score on both sides.
fn head_to_head_rows(scores: &HeadToHead, worse_cases: &[Part]) -> Vec<Row> {
    let mut rows = Vec::new();
    if scores.better + scores.worse == 0 {
        return rows;
    }
    if let Some(shares) = scores.mean_relative_score {
        let [base, now] = shares.map(|share| format!("{:.3}%", 100.0 * share));
        rows.push(["", "  mean relative score", &base, &now, "", ""].map(String::from));
    }
    for (word, cases, parts) in [
        ("better", scores.better, &scores.improved_cases[..]),
        ("worse", scores.worse, worse_cases),
    ] {
        let (title, cases) = (format!("  cases {word}"), cases.to_string());
        rows.push(["", &title, "", &cases, "", ""].map(String::from));
        rows.extend(part_rows(Metric::Score, "    the case", parts));
    }
    rows
}

/// A name can be long, so it comes last.
fn part_rows(metric: Metric, kind: &str, parts: &[Part]) -> Vec<Row> {
    let row = |it: &Part| row(metric, kind, [it.base, it.now], it.change_percent, &it.name);
    parts.iter().map(row).collect()
}

fn row(metric: Metric, name: &str, values: Pair<f64>, change_percent: f64, last: &str) -> Row {
    let [base, now] = values.map(|value| match metric {
        Metric::CpuUs => format!("{:.1}", value / 1e3),
        _ if value == value as u64 as f64 => indicatif::HumanCount(value as u64).to_string(),
        _ if !(1e-9..1e19).contains(&value.abs()) => format!("{value:e}"),
        _ => value.to_string(),
    });
    let change = match change_percent.is_finite() {
        true => format!("{change_percent:+.2}%"),
        false => "new".to_owned(),
    };
    [
        String::new(),
        name.into(),
        base,
        now,
        change,
        one_line(last),
    ]
}

/// Text that Markdown shows as it is.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        if r"\`*_[]<>|&~$#!".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
