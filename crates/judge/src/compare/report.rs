//! The comparison as a table of text, as Markdown and as JSON.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::figure::Status;
use super::{Comparison, Figure, Metric};
use crate::report::one_line;
use crate::text::count;

const JSON_VERSION: u32 = 1;
const TITLES: [&str; 6] = ["problem", "figure", "base", "now", "change", "gate"];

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
        for [problem, figure, base, now, change, gate] in &rows {
            let line = format!(
                "{problem:first$}  {figure:second$}  {base:>third$}  {now:>fourth$}  {change:>fifth$}  {gate}"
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
            let labels = [one_line(&problem.problem), count(problem.cases, "case")];
            let labels = labels.into_iter().chain(std::iter::repeat(String::new()));
            labels
                .zip(&problem.figures)
                .map(|(label, figure)| row(label, figure))
        })
    }

    /// What the table cannot show, and last the verdict.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for problem in &self.problems {
            let all = problem.notes.iter().chain(&problem.failures);
            remarks.extend(all.map(|remark| one_line(&format!("{}: {remark}", problem.problem))));
        }
        let failed = self.problems.iter().filter(|problem| !problem.has_passed());
        remarks.push(match self.passed {
            true => "Passed.".to_owned(),
            false => format!(
                "FAILED: {}.",
                failed.map(|it| one_line(&it.problem)).join(", ")
            ),
        });
        remarks
    }
}

fn row(label: String, figure: &Figure) -> Row {
    let name = match figure.metric {
        Metric::Instructions => "instructions",
        Metric::CpuUs => "CPU time, ms",
        Metric::MemoryKb => "peak memory, KB",
        Metric::Score => "total moves or area",
        Metric::BinaryBytes => "binary, bytes",
        Metric::BundleBytes => "minified bundle, bytes",
    };
    let [base, now] = [figure.base, figure.now].map(|value| match figure.metric {
        Metric::CpuUs => format!("{:.1}", value as f64 / 1e3),
        _ => indicatif::HumanCount(value).to_string(),
    });
    let gate = match (figure.status, figure.spread_percent) {
        (Status::Informs, Some([least, most])) => format!("(rounds: {least:+.1}% to {most:+.1}%)"),
        (Status::Informs, None) => String::new(),
        (Status::Passed, _) => "ok".to_owned(),
        (Status::Accepted, _) => format!(
            "accepted: {}",
            one_line(figure.reason.as_deref().unwrap_or_default())
        ),
        (Status::Failed, _) => match figure.metric.allowance().unwrap_or_default() {
            0.0 => "FAILED: may not grow".to_owned(),
            allowed => format!("FAILED: may grow by {allowed}%"),
        },
    };
    [
        label,
        name.to_owned(),
        base,
        now,
        format!("{:+.2}%", figure.change_percent),
        gate,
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
