//! The comparison as a table of text, as Markdown and as JSON.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::figure::Status;
use super::{Comparison, Figure, Metric, Pair};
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
            let mut rows = Vec::new();
            if problem.new {
                rows.push(["", "new", "", "", "", "the base has no solver"].map(String::from));
            }
            for figure in &problem.figures {
                rows.push(figure_row(figure));
                if is_in_question(figure, problem) {
                    rows.extend(growth_rows(figure));
                }
            }
            let labels = [one_line(&problem.problem), count(problem.cases, "case")];
            for (row, label) in rows.iter_mut().zip(labels) {
                row[0] = label;
            }
            rows
        })
    }

    /// What the table cannot show, and last the verdict.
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

/// Whether the reader will ask where the figure grew. Whatever failed, the count shows where the work changed.
fn is_in_question(figure: &Figure, problem: &Comparison) -> bool {
    match figure.metric {
        Metric::Instructions => !problem.has_passed(),
        Metric::CpuUs => figure.has_grown_in_every_round() && !problem.warnings.is_empty(),
        _ => figure.has_failed(),
    }
}

fn figure_row(figure: &Figure) -> Row {
    let name = match figure.metric {
        Metric::Instructions => "instructions",
        Metric::CpuUs => "CPU time, ms",
        Metric::MemoryKb => "peak memory, KB",
        Metric::Score => "total moves or area",
        Metric::BinaryBytes => "binary, bytes",
        Metric::BundleBytes => "minified bundle, bytes",
    };
    let gate = match (figure.status, figure.spread_percent) {
        (Status::Informs, Some([least, most])) => format!("(rounds: {least:+.1}% to {most:+.1}%)"),
        (Status::Informs, None) => String::new(),
        (Status::Passed, _) => "ok".to_owned(),
        (Status::Accepted, _) => {
            format!("accepted: {}", figure.reason.as_deref().unwrap_or_default())
        }
        (Status::Failed, _) => match figure.metric.allowance().unwrap_or_default() {
            0.0 => "FAILED: may not grow".to_owned(),
            allowed => format!("FAILED: may grow by {allowed}%"),
        },
    };
    let values = [figure.base, figure.now];
    row(figure.metric, name, values, figure.change_percent, &gate)
}

/// A name can be long, so it comes last.
fn growth_rows(figure: &Figure) -> impl Iterator<Item = Row> {
    let cases = figure.cases.iter().map(|it| ("  in the case", it));
    let functions = figure.functions.iter().map(|it| ("  in the function", it));
    cases.chain(functions).map(|(kind, it)| {
        let values = [it.base, it.now];
        row(figure.metric, kind, values, it.change_percent, &it.name)
    })
}

fn row(metric: Metric, name: &str, values: Pair<u64>, change_percent: f64, last: &str) -> Row {
    let [base, now] = values.map(|value| match metric {
        Metric::CpuUs => format!("{:.1}", value as f64 / 1e3),
        _ => indicatif::HumanCount(value).to_string(),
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
